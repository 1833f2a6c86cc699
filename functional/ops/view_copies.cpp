#include "functional/functional.h"

namespace oneflow::functional::impl {
namespace {

Maybe<Tensor> ContiguousCopy(const Tensor& view) {
  return view.is_contiguous() || view.is_global()
             ? functional::Contiguous(JUST(functional::Clone(view)))
             : functional::Contiguous(view);
}

Maybe<TensorTuple> ContiguousCopies(TensorTuple views) {
  for (Tensor& view : views) view = JUST(ContiguousCopy(view));
  return views;
}

}  // namespace

Maybe<Tensor> AliasCopy(const Tensor& input) { return JUST(ContiguousCopy(input)); }

Maybe<Tensor> AsStridedCopy(const Tensor& input, Int64List size, Int64List stride,
                            std::optional<int64_t> storage_offset) {
  return JUST(ContiguousCopy(JUST(functional::AsStrided(input, size, stride, storage_offset))));
}

Maybe<Tensor> DiagonalCopy(const Tensor& input, int64_t offset, int32_t dim1, int32_t dim2) {
  return JUST(ContiguousCopy(JUST(functional::Diagonal(input, offset, dim1, dim2))));
}

Maybe<Tensor> ExpandCopy(const Tensor& input, Int64List size) {
  return JUST(ContiguousCopy(JUST(functional::Expand(input, size))));
}

Maybe<Tensor> NarrowCopy(const Tensor& input, int32_t dim, int64_t start, int64_t length) {
  return JUST(ContiguousCopy(JUST(functional::Narrow(input, dim, start, length))));
}

Maybe<Tensor> PermuteCopy(const Tensor& input, Int32List dims) {
  return JUST(ContiguousCopy(JUST(functional::Permute(input, dims))));
}

Maybe<Tensor> SqueezeCopy(const Tensor& input, OptionalInt32List dim) {
  return JUST(ContiguousCopy(JUST(functional::Squeeze(input, dim))));
}

Maybe<Tensor> TransposeMatrixCopy(const Tensor& input) {
  return JUST(ContiguousCopy(JUST(functional::TransposeMatrix(input))));
}

Maybe<Tensor> TransposeCopy(const Tensor& input, int32_t dim0, int32_t dim1) {
  return JUST(ContiguousCopy(JUST(functional::Transpose(input, dim0, dim1))));
}

Maybe<Tensor> UnfoldCopy(const Tensor& input, int32_t dimension, int64_t size, int64_t step) {
  return JUST(ContiguousCopy(JUST(functional::Unfold(input, dimension, size, step))));
}

Maybe<Tensor> UnsqueezeCopy(const Tensor& input, int32_t dim) {
  return JUST(ContiguousCopy(JUST(functional::Unsqueeze(input, dim))));
}

Maybe<Tensor> ReshapeCopy(const Tensor& input, Int64List size) {
  return JUST(ContiguousCopy(JUST(functional::Reshape(input, size))));
}

Maybe<TensorTuple> SplitWithSizesCopy(const Tensor& input, Int64List split_sizes, int32_t dim) {
  return JUST(ContiguousCopies(JUST(functional::SplitWithSizes(input, split_sizes, dim))));
}

Maybe<TensorTuple> UnbindCopy(const Tensor& input, int32_t dim) {
  return JUST(ContiguousCopies(JUST(functional::Unbind(input, dim))));
}

}  // namespace oneflow::functional::impl
