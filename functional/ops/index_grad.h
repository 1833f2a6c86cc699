// The gradient formulas of ops that index or rearrange elements. If an element is written several
// times, only the last write takes effect, so the earlier ones get a zero gradient.
#ifndef FUNCTIONAL_OPS_INDEX_GRAD_H_
#define FUNCTIONAL_OPS_INDEX_GRAD_H_

#include "functional/types/signature_types.h"
#include "oneflow/core/global/tensor_spec.h"

namespace oneflow::functional {

Maybe<Tensor> GetItemGrad(const Tensor& grad, const TensorSpec& input, const TensorIndex& index);
// Returns the gradient of `x` in `x[index] = value`: `grad` with zeros at `index`.
Maybe<Tensor> OverwrittenGrad(const Tensor& grad, const TensorIndex& index);
Maybe<Tensor> WrittenGrad(const Tensor& grad, const TensorIndex& index);
Maybe<TensorIndex> AsSubscript(TensorSpan indices);

Maybe<Tensor> ScatteredGrad(const Tensor& grad, const TensorSpec& src, int32_t dim,
                            const Tensor& index, bool are_added);
Maybe<Tensor> TakeAlongDimGrad(const Tensor& grad, const TensorSpec& input, const Tensor& indices,
                               std::optional<int32_t> dim);
Maybe<Tensor> MaskedSelectGrad(const Tensor& grad, const Shape& shape, const Tensor& mask);
Maybe<Tensor> EmbeddingGrad(const Tensor& grad, const Tensor& indices, const TensorSpec& weight,
                            std::optional<int64_t> padding_idx, bool takes_means = false);

Maybe<Tensor> NarrowGrad(const Tensor& grad, const TensorSpec& input, int32_t dim, int64_t start,
                         int64_t length);
Maybe<Tensor> DiagonalGrad(const Tensor& grad, const TensorSpec& input, int64_t offset,
                           int32_t dim1, int32_t dim2);
Maybe<Tensor> DiagGrad(const Tensor& grad, const TensorSpec& input, int64_t diagonal);
Maybe<Tensor> PermuteGrad(const Tensor& grad, Int32List dims);
Maybe<Tensor> RepeatGrad(const Tensor& grad, const Shape& shape, Int64List repeats);
Maybe<TensorTuple> CatGrad(const Tensor& grad, const std::vector<TensorSpec>& tensors, int32_t dim);

Maybe<Tensor> UnfoldGrad(const Tensor& grad, const TensorSpec& input, int32_t dim, int64_t step);
Maybe<Tensor> RollBack(const Tensor& grad, Int64List shifts, OptionalInt32List dims);

}  // namespace oneflow::functional

#endif  // FUNCTIONAL_OPS_INDEX_GRAD_H_
