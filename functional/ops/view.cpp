#include <algorithm>

#include "functional/convert.yaml.h"
#include "functional/subscript.yaml.h"
#include "functional/view.yaml.h"

namespace oneflow::functional::impl {
namespace {

// Part 0 is the real one.
Maybe<Tensor> ComplexPart(const Tensor& input, int part) {
  Strides strides = input.strides();
  for (int64_t& stride : strides) stride *= input.numel() > 0 ? 2 : 1;
  return input.View(input.shape(), std::move(strides), RealDType(input.dtype()), part);
}

}  // namespace

Maybe<Tensor> Reshape(const Tensor& input, Int64List shape) {
  const Shape new_shape = JUST(InferShape(shape, input.numel()));
  if (auto strides = ReshapedStrides(input.shape(), input.strides(), new_shape)) {
    return JUST(input.View(new_shape, *std::move(strides)));
  }
  const Tensor copy = JUST(functional::Contiguous(input));
  return JUST(copy.View(new_shape, ContiguousStrides(new_shape)));
}

Maybe<Tensor> View(const Tensor& input, Int64List size) {
  const Shape shape = JUST(InferShape(size, input.numel()));
  const std::optional<Strides> strides = ReshapedStrides(input.shape(), input.strides(), shape);
  CHECK_OR_RETURN(strides.has_value())
      << "shape " << GivenShape(input.shape()) << " with strides " << ToString(input.strides())
      << " cannot be viewed as " << ToString(shape)
      << "; use reshape(), which copies where it must";
  return JUST(input.View(shape, *strides));
}

Maybe<Tensor> ViewAsDType(const Tensor& input, DType dtype) {
  const int64_t old_size = SizeOf(input.dtype());
  const int64_t new_size = SizeOf(dtype);
  Shape shape = input.shape();
  Strides strides = input.strides();
  if (old_size != new_size) {
    CHECK_OR_RETURN(input.ndim() > 0 && (strides.back() == 1 || shape.back() <= 1))
        << "viewing " << input.dtype() << " as " << dtype
        << " needs a last dimension of stride 1, but got strides " << ToString(strides)
        << About(dtype);
    // The last size and the other strides are counted again, in the new elements.
    for (int d = 0; d < input.ndim(); ++d) {
      int64_t& count = d + 1 == input.ndim() ? shape[d] : strides[d];
      CHECK_OR_RETURN(!__builtin_mul_overflow(count, old_size, &count) && count % new_size == 0)
          << "dimension " << d << " of " << input << " does not divide into elements of "
          << Given(dtype);
      count /= new_size;
    }
    strides.back() = 1;
  }
  return JUST_MSG(input.View(std::move(shape), std::move(strides), dtype), AboutParameter("dtype"));
}

Maybe<Tensor> Permute(const Tensor& input, Int32List dims) {
  CHECK_EQ_OR_RETURN(dims.size(), input.ndim())
      << Named("dims") << " must name each of the " << input.ndim() << " dimensions, but has "
      << dims.size();
  JUST_MSG(WrapDims(dims, input.ndim()), AboutParameter("dims"));
  Shape shape;
  Strides strides;
  for (const int32_t dim : dims) {
    const int d = JUST(WrapDim(dim, input.ndim()));
    shape.push_back(input.shape()[d]);
    strides.push_back(input.strides()[d]);
  }
  return JUST(input.View(std::move(shape), std::move(strides)));
}

Maybe<Tensor> Transpose(const Tensor& input, int32_t dim0, int32_t dim1) {
  const int a = JUST(WrapDim(dim0, input.ndim()));
  const int b = JUST(WrapDim(dim1, input.ndim()));
  Shape shape = input.shape();
  Strides strides = input.strides();
  if (a != b) {
    std::swap(shape[a], shape[b]);
    std::swap(strides[a], strides[b]);
  }
  return JUST(input.View(std::move(shape), std::move(strides)));
}

Maybe<Tensor> ReverseDims(const Tensor& input) {
  return JUST(input.View(Shape(input.shape().rbegin(), input.shape().rend()),
                         Strides(input.strides().rbegin(), input.strides().rend())));
}

Maybe<Tensor> Expand(const Tensor& input, Int64List size) {
  CHECK_GE_OR_RETURN(size.size(), input.ndim())
      << Named("size") << " must have at least the input's " << input.ndim()
      << " dimensions, but got " << GivenShape(size);
  Shape shape(size.begin(), size.end());
  Strides strides(size.size(), 0);
  const size_t added = size.size() - input.ndim();
  for (size_t d = added; d < size.size(); ++d) {
    const int64_t existing = input.shape()[d - added];
    if (shape[d] == -1) shape[d] = existing;
    CHECK_OR_RETURN(shape[d] == existing || existing == 1)
        << "The expanded size of the tensor (" << shape[d] << ") must match the existing size ("
        << existing << ") at non-singleton dimension " << d << About(input) << AboutShape(size);
    if (shape[d] == existing) strides[d] = input.strides()[d - added];
  }
  return JUST(input.View(std::move(shape), std::move(strides)));
}

Maybe<Tensor> Squeeze(const Tensor& input, OptionalInt32List dim) {
  const DimSet dims =
      dim.has_value() && dim->empty() ? DimSet() : JUST(WrapDims(dim, input.ndim()));
  Shape shape;
  Strides strides;
  for (int d = 0; d < input.ndim(); ++d) {
    if (dims[d] && input.shape()[d] == 1) continue;
    shape.push_back(input.shape()[d]);
    strides.push_back(input.strides()[d]);
  }
  return JUST(input.View(std::move(shape), std::move(strides)));
}

Maybe<Tensor> Unsqueeze(const Tensor& input, int32_t dim) {
  const int d = JUST(WrapDim(dim, input.ndim() + 1));
  Shape shape = input.shape();
  Strides strides = input.strides();
  const int64_t stride = d < input.ndim() && input.numel() > 0 ? shape[d] * strides[d] : 1;
  shape.insert(shape.begin() + d, 1);
  strides.insert(strides.begin() + d, stride);
  return JUST_MSG(input.View(std::move(shape), std::move(strides)), About(input));
}

Maybe<Tensor> Narrow(const Tensor& input, int32_t dim, int64_t start, int64_t length) {
  CHECK_GT_OR_RETURN(input.ndim(), 0) << "a 0-d " << Named("input") << " cannot be narrowed";
  const int d = JUST(WrapDim(dim, input.ndim()));
  const int64_t size = input.shape()[d];
  CHECK_OR_RETURN(-size <= start && start <= size)
      << Error::IndexError() << Named("start") << " out of range (expected to be in range of ["
      << -size << ", " << size << "], but got " << start << ")";
  if (start < 0) start += size;
  CHECK_OR_RETURN(0 <= length && length <= size - start)
      << Named("length") << " must be in [0, " << size - start << "] from start " << start
      << " in a dimension of size " << size << ", but got " << length;
  Shape shape = input.shape();
  shape[d] = length;
  return JUST(input.View(std::move(shape), input.strides(),
                         input.numel() > 0 ? start * input.strides()[d] : 0));
}

Maybe<Tensor> Select(const Tensor& input, int32_t dim, int64_t index) {
  CHECK_GT_OR_RETURN(input.ndim(), 0)
      << Error::IndexError() << "a 0-d " << Named("input") << " has no slices to select";
  TensorIndex items(JUST(WrapDim(dim, input.ndim())), Slice());
  items.emplace_back(index);
  return JUST(functional::GetItem(input, items));
}

Maybe<Tensor> Flatten(const Tensor& input, int32_t start_dim, int32_t end_dim) {
  const int first = JUST(WrapDim(start_dim, input.ndim()));
  const int last = JUST(WrapDim(end_dim, input.ndim()));
  CHECK_LE_OR_RETURN(first, last) << Named("start_dim") << " cannot come after " << Named("end_dim")
                                  << ", but got " << start_dim << " and " << end_dim;
  if (input.ndim() == 0) return JUST(functional::Reshape(input, {1}));
  if (first == last) return input;
  Shape shape = input.shape();
  for (int d = first + 1; d <= last; ++d) shape[first] *= shape[d];
  shape.erase(shape.begin() + first + 1, shape.begin() + last + 1);
  return JUST(functional::Reshape(input, shape));
}

Maybe<Tensor> MoveDim(const Tensor& input, Int32List source, Int32List destination) {
  CHECK_EQ_OR_RETURN(source.size(), destination.size())
      << Named("source") << " and " << Named("destination")
      << " must name as many dimensions, but name " << source.size() << " and "
      << destination.size();
  if (source.empty()) return input;
  const DimSet moved = JUST_MSG(WrapDims(source, input.ndim()), AboutParameter("source"));
  const DimSet taken = JUST_MSG(WrapDims(destination, input.ndim()), AboutParameter("destination"));
  if (input.ndim() == 0) return input;
  PerDim<int32_t> order(input.ndim());
  for (size_t i = 0; i < source.size(); ++i)
    order[JUST(WrapDim(destination[i], input.ndim()))] = source[i];
  for (int from = 0, to = 0; from < input.ndim(); ++from) {
    if (moved[from]) continue;
    while (taken[to]) ++to;
    order[to++] = from;
  }
  return JUST(functional::Permute(input, order));
}

Maybe<Tensor> TransposeMatrix(const Tensor& input) {
  CHECK_LE_OR_RETURN(input.ndim(), 2) << "t() takes at most 2 dimensions, but got " << input.ndim()
                                      << "; use transpose()" << About(input);
  return JUST(functional::ReverseDims(input));
}

Maybe<Tensor> BroadcastTo(const Tensor& input, Int64List size) {
  return JUST(functional::Expand(input, size));
}

Maybe<Tensor> ExpandAs(const Tensor& input, const Tensor& other) {
  return JUST(functional::Expand(input, other.shape()));
}

Maybe<Tensor> ViewAs(const Tensor& input, const Tensor& other) {
  return JUST(functional::View(input, other.shape()));
}

Maybe<Tensor> ReshapeAs(const Tensor& input, const Tensor& other) {
  return JUST(functional::Reshape(input, other.shape()));
}

Maybe<Tensor> Diagonal(const Tensor& input, int64_t offset, int32_t dim1, int32_t dim2) {
  const int down = JUST(WrapDim(dim1, input.ndim()));
  const int across = JUST(WrapDim(dim2, input.ndim()));
  CHECK_NE_OR_RETURN(down, across)
      << Named("dim1") << " and " << Named("dim2") << " must be different dimensions, but got "
      << dim1 << " and " << dim2;
  Shape shape;
  Strides strides;
  for (int d = 0; d < input.ndim(); ++d) {
    if (d == down || d == across) continue;
    shape.push_back(input.shape()[d]);
    strides.push_back(input.strides()[d]);
  }
  offset = std::clamp(offset, -input.shape()[down], input.shape()[across]);
  const int64_t row = std::max<int64_t>(-offset, 0);
  const int64_t column = std::max<int64_t>(offset, 0);
  const int64_t length = std::min(input.shape()[down] - row, input.shape()[across] - column);
  shape.push_back(length);
  strides.push_back(length > 1 ? input.strides()[down] + input.strides()[across] : 1);
  return JUST(
      input.View(std::move(shape), std::move(strides),
                 length > 0 ? row * input.strides()[down] + column * input.strides()[across] : 0));
}

Maybe<Tensor> RealPart(const Tensor& input) {
  if (!IsComplex(input.dtype())) return input;
  return JUST(ComplexPart(input, 0));
}

Maybe<Tensor> ImaginaryPart(const Tensor& input) {
  CHECK_OR_RETURN(IsComplex(input.dtype()))
      << "only a complex tensor has imaginary parts, but got " << Given(input.dtype());
  return JUST(ComplexPart(input, 1));
}

}  // namespace oneflow::functional::impl
