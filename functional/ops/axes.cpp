#include "functional/common/checks.h"
#include "functional/functional.h"

namespace oneflow::functional::impl {
namespace {

Maybe<TensorTuple> ApplyToEach(absl::FunctionRef<Maybe<Tensor>(const Tensor&)> op,
                               TensorSpan tensors) {
  TensorTuple results;
  for (const Tensor& tensor : tensors) results.push_back(JUST(op(tensor)));
  return results;
}

}  // namespace

Maybe<Tensor> TransposeMatrices(const Tensor& input) {
  if (input.ndim() == 0) return input;
  JUST(CheckRank(input, "input", 2));
  return JUST(functional::Transpose(input, -2, -1));
}

Maybe<Tensor> AdjointMatrices(const Tensor& input) {
  return JUST(functional::Conj(JUST(functional::TransposeMatrices(input))));
}

Maybe<Tensor> AdjointMatrix(const Tensor& input) {
  if (input.ndim() > 0) JUST(CheckRank(input, "input", 2, 2));
  return JUST(functional::AdjointMatrices(input));
}

Maybe<Tensor> Adjoint(const Tensor& input) { return JUST(functional::AdjointMatrices(input)); }

Maybe<Tensor> SwapAxes(const Tensor& input, int32_t axis0, int32_t axis1) {
  JUST_MSG(WrapDim(axis0, input.ndim()), AboutParameter("axis0"));
  JUST_MSG(WrapDim(axis1, input.ndim()), AboutParameter("axis1"));
  return JUST(functional::Transpose(input, axis0, axis1));
}

Maybe<Tensor> Ravel(const Tensor& input) {
  return JUST(functional::Reshape(JUST(functional::Contiguous(input)), {-1}));
}

Maybe<Tensor> Unflatten(const Tensor& input, int32_t dim, Int64List sizes) {
  JUST(CheckRank(input, "input", 1));
  const int d = JUST(WrapDim(dim, input.ndim()));
  CHECK_OR_RETURN(!sizes.empty()) << Named("sizes") << " must not be empty";
  const Shape parts = JUST_MSG(InferShape(sizes, input.shape()[d]),
                               Named("sizes") << " must multiply to the size of dimension " << d);
  Shape shape = input.shape();
  shape.insert(shape.erase(shape.begin() + d), parts.begin(), parts.end());
  return JUST(functional::Reshape(input, shape));
}

Maybe<Tensor> AtLeast1d(const Tensor& input) {
  return input.ndim() >= 1 ? input : JUST(functional::Unsqueeze(input, 0));
}

Maybe<Tensor> AtLeast2d(const Tensor& input) {
  return input.ndim() >= 2 ? input
                           : JUST(functional::Unsqueeze(JUST(functional::AtLeast1d(input)), 0));
}

Maybe<Tensor> AtLeast3d(const Tensor& input) {
  return input.ndim() >= 3 ? input
                           : JUST(functional::Unsqueeze(JUST(functional::AtLeast2d(input)), 2));
}

Maybe<TensorTuple> EachAtLeast1d(TensorSpan tensors) {
  return JUST(ApplyToEach(functional::AtLeast1d, tensors));
}

Maybe<TensorTuple> EachAtLeast2d(TensorSpan tensors) {
  return JUST(ApplyToEach(functional::AtLeast2d, tensors));
}

Maybe<TensorTuple> EachAtLeast3d(TensorSpan tensors) {
  return JUST(ApplyToEach(functional::AtLeast3d, tensors));
}

Maybe<TensorTuple> BroadcastTensors(TensorSpan tensors) {
  Shape shape;
  for (const Tensor& tensor : tensors)
    shape = JUST_MSG(BroadcastShapes(shape, tensor.shape()), AboutParameter("tensors"));
  return JUST(ApplyToEach([&](const Tensor& tensor) { return functional::Expand(tensor, shape); },
                          tensors));
}

Maybe<TensorTuple> MeshGrid(TensorSpan tensors, std::optional<std::string_view> indexing) {
  CHECK_OR_RETURN(indexing.value_or("ij") == "ij" || indexing == "xy")
      << Named("indexing") << " must be 'ij' or 'xy', but got '" << *indexing << "'";
  CHECK_OR_RETURN(!tensors.empty() && tensors.size() <= kMaxDims)
      << Named("tensors") << " must hold 1 to " << kMaxDims << " tensors, but holds "
      << tensors.size();
  const auto axis_of = [&](size_t i) {
    return indexing == "xy" && tensors.size() > 1 && i < 2 ? 1 - i : i;
  };
  Shape shape(tensors.size());
  for (size_t i = 0; i < tensors.size(); ++i) {
    JUST(CheckRank(tensors[i], "tensors", 0, 1));
    JUST(CheckSameDType(tensors[0], tensors[i], "one of tensors"));
    JUST(CheckSameDevice(tensors[0], tensors[i], "one of tensors"));
    shape[axis_of(i)] = tensors[i].numel();
  }
  TensorTuple grids;
  for (size_t i = 0; i < tensors.size(); ++i) {
    Shape line(tensors.size(), 1);
    line[axis_of(i)] = tensors[i].numel();
    grids.push_back(JUST(functional::Expand(JUST(functional::Reshape(tensors[i], line)), shape)));
  }
  return grids;
}

Maybe<TensorTuple> DSplitInto(const Tensor& input, int64_t sections) {
  JUST(CheckRank(input, "input", 3));
  CHECK_OR_RETURN(sections > 0 && input.shape()[2] % sections == 0)
      << Named("sections") << " must be positive and divide the size " << input.shape()[2]
      << ", but got " << sections;
  return JUST(functional::SplitInto(input, sections, 2));
}

Maybe<TensorTuple> DSplitAt(const Tensor& input, Int64List indices) {
  JUST(CheckRank(input, "input", 3));
  return JUST(functional::SplitAt(input, indices, 2));
}

Maybe<TensorTuple> SplitWithSizes(const Tensor& input, Int64List split_sizes, int32_t dim) {
  return JUST(functional::SplitBySizes(input, split_sizes, dim));
}

Maybe<Tensor> Unfold(const Tensor& input, int32_t dimension, int64_t size, int64_t step) {
  const int d = JUST_MSG(WrapDim(dimension, input.ndim()), AboutParameter("dimension"));
  const int64_t length = input.ndim() > 0 ? input.shape()[d] : 1;
  CHECK_OR_RETURN(0 <= size && size <= length)
      << Named("size") << " must be from 0 to " << length << ", the size of dimension " << d
      << ", but got " << size;
  CHECK_GT_OR_RETURN(step, 0) << Named("step") << " must be positive, but got " << step;
  Shape shape = input.shape();
  Strides strides = input.strides();
  shape.push_back(size);
  strides.push_back(input.ndim() > 0 ? strides[d] : 1);
  if (input.ndim() > 0) {
    CHECK_OR_RETURN(!__builtin_add_overflow((length - size) / step, 1, &shape[d]))
        << Named("size") << " makes more windows than int64 can count";
    if (shape[d] > 1 && input.numel() > 0) strides[d] *= step;
  }
  return JUST(input.View(std::move(shape), std::move(strides)));
}

Maybe<Tensor> SumToSize(const Tensor& input, Int64List size) {
  const Shape shape(size.begin(), size.end());
  JUST_MSG(CheckBroadcastsTo(shape, input.shape()), AboutParameter("size"));
  const auto added = input.ndim() - static_cast<int>(shape.size());
  PerDim<int32_t> dims;
  for (int d = 0; d < input.ndim(); ++d) {
    if (d < added || shape[d - added] != input.shape()[d]) dims.push_back(d);
  }
  if (dims.empty()) return input;
  return JUST(functional::Reshape(
      JUST(functional::ReduceSum(input, Int32List(dims), /*keepdim=*/true)), shape));
}

}  // namespace oneflow::functional::impl
