#include "functional/common/checks.h"
#include "functional/convert.yaml.h"
#include "functional/create.yaml.h"
#include "functional/manipulation.yaml.h"
#include "functional/subscript.yaml.h"
#include "functional/view.yaml.h"
#include "oneflow/user/kernels/copy/copy.h"

namespace oneflow::functional::impl {
namespace {

// PyTorch lets an empty vector join tensors of any shape.
bool IsPlaceholder(const Tensor& tensor) { return tensor.ndim() == 1 && tensor.numel() == 0; }

Maybe<void> CheckSome(TensorSpan tensors) {
  CHECK_OR_RETURN(!tensors.empty())
      << Error::ValueError() << Named("tensors") << " must hold at least one tensor";
  return Ok();
}

}  // namespace

Maybe<Tensor> Cat(TensorSpan tensors, int32_t dim) {
  JUST(CheckSome(tensors));
  const Tensor* model = tensors.data();
  DType dtype = model->dtype();
  for (const Tensor& tensor : tensors) {
    CHECK_GT_OR_RETURN(tensor.ndim(), 0)
        << "tensor " << &tensor - tensors.data()
        << " is 0-d, and so cannot be concatenated; use stack()" << AboutShape(tensor.shape());
    JUST(CheckSameDevice(tensors[0], tensor, "one of tensors"));
    dtype = PromoteTypes(dtype, tensor.dtype());
    if (IsPlaceholder(*model)) model = &tensor;
  }
  const int d = JUST(WrapDim(dim, model->ndim()));
  Shape shape = model->shape();
  shape[d] = 0;
  for (const Tensor& tensor : tensors) {
    if (IsPlaceholder(tensor)) continue;
    bool fits = tensor.ndim() == model->ndim();
    for (int i = 0; fits && i < tensor.ndim(); ++i) fits = i == d || tensor.shape()[i] == shape[i];
    CHECK_OR_RETURN(fits) << "Sizes of " << Named("tensors") << " must match except in dimension "
                          << d << ", but tensor " << model - tensors.data() << " has shape "
                          << ToString(model->shape()) << " and tensor " << &tensor - tensors.data()
                          << " has " << ToString(tensor.shape());
    CHECK_OR_RETURN(!__builtin_add_overflow(shape[d], tensor.shape()[d], &shape[d]))
        << "the sizes in dimension " << d << " add up to more than int64 holds" << About(tensor);
  }
  Tensor output = JUST(Tensor::Empty(std::move(shape), dtype, model->device()));
  int64_t filled = 0;
  for (const Tensor& tensor : tensors) {
    if (tensor.numel() == 0) continue;
    JUST(kernels::Copy(
        tensor, JUST(output.View(tensor.shape(), output.strides(), filled * output.strides()[d]))));
    filled += tensor.shape()[d];
  }
  return output;
}

Maybe<Tensor> Stack(TensorSpan tensors, int32_t dim) {
  JUST(CheckSome(tensors));
  TensorTuple layers;
  for (const Tensor& tensor : tensors) {
    CHECK_OR_RETURN(tensor.shape() == tensors[0].shape())
        << "stack expects each tensor to be equal size, but got " << ToString(tensors[0].shape())
        << " at entry 0 and " << ToString(tensor.shape()) << " at entry " << layers.size()
        << About(tensor);
    layers.push_back(JUST(functional::Unsqueeze(tensor, dim)));
  }
  return JUST(functional::Cat(layers, dim));
}

Maybe<Tensor> Flip(const Tensor& input, Int32List dims) {
  const DimSet flipped =
      dims.empty() ? DimSet() : JUST_MSG(WrapDims(dims, input.ndim()), AboutParameter("dims"));
  TensorIndex index;
  for (int d = 0; d < input.ndim(); ++d) index.push_back(Slice{.step = flipped[d] ? -1 : 1});
  return JUST(functional::Clone(JUST(functional::GetItem(input, index))));
}

Maybe<Tensor> Repeat(const Tensor& input, Int64List repeats) {
  CHECK_GE_OR_RETURN(repeats.size(), input.ndim())
      << Named("repeats") << " must have at least the input's " << input.ndim()
      << " dimensions, but got " << ToString(repeats);
  // The output, with each dimension as two: the copies, and the input's own.
  Shape shape(repeats.size());
  Shape tiled;
  Strides strides;
  const auto add = [&](int64_t size, int64_t stride) {
    if (size == 1) return;
    tiled.push_back(size);
    strides.push_back(stride);
  };
  const auto added = std::ssize(repeats) - input.ndim();
  for (int64_t d = 0; d < std::ssize(repeats); ++d) {
    const int64_t size = d < added ? 1 : input.shape()[d - added];
    CHECK_GE_OR_RETURN(repeats[d], 0)
        << Named("repeats") << " must be at least 0, but got " << ToString(repeats);
    CHECK_OR_RETURN(!__builtin_mul_overflow(size, repeats[d], &shape[d]))
        << Named("repeats") << " " << ToString(repeats) << " make a size that overflows int64";
    add(repeats[d], 0);
    if (d >= added) add(size, input.strides()[d - added]);
  }
  JUST_MSG(CountElements(shape), AboutParameter("repeats"));
  Tensor output = JUST(Tensor::Empty(std::move(shape), input.dtype(), input.device()));
  if (output.numel() == 0) return output;
  const Tensor source = JUST(input.View(tiled, strides));
  JUST(kernels::Copy(source, JUST(output.View(tiled, ContiguousStrides(tiled)))));
  return output;
}

Maybe<Tensor> Diag(const Tensor& input, int64_t diagonal) {
  if (input.ndim() == 2)
    return JUST(functional::Clone(JUST(functional::Diagonal(input, diagonal))));
  CHECK_EQ_OR_RETURN(input.ndim(), 1) << Named("input") << " must be a vector or a matrix, but has "
                                      << input.ndim() << " dimensions";
  int64_t size = 0;
  CHECK_OR_RETURN(!(diagonal < 0 ? __builtin_sub_overflow(input.numel(), diagonal, &size)
                                 : __builtin_add_overflow(input.numel(), diagonal, &size)))
      << Named("diagonal") << " " << diagonal << " makes a size that overflows int64";
  JUST_MSG(CountElements({size, size}), AboutParameter("diagonal"));
  Tensor output = JUST(functional::Zeros({size, size}, input.dtype(), input.device()));
  JUST(kernels::Copy(input, JUST(functional::Diagonal(output, diagonal))));
  return output;
}

}  // namespace oneflow::functional::impl
