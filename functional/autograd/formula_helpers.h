// What the longer gradient formulas share. Those use ops alone, so that they have gradients of
// their own and work on global tensors. The gradient of a complex tensor is PyTorch's: the
// conjugate one.
#ifndef FUNCTIONAL_AUTOGRAD_FORMULA_HELPERS_H_
#define FUNCTIONAL_AUTOGRAD_FORMULA_HELPERS_H_

#include "functional/types/signature_types.h"
#include "oneflow/core/global/tensor_spec.h"

namespace oneflow::functional {

std::vector<TensorSpec> SpecOf(TensorSpan tensors);
inline TensorSpec SpecOf(const Tensor& tensor) { return TensorSpec::Of(tensor); }

// Those of a partial sum are broadcast.
Maybe<Tensor> ZerosOf(TensorSpec spec);
// 0, 1, 2, ... in row-major order, placed as `model` is.
Maybe<Tensor> Positions(const Shape& shape, const Tensor& model);
// Halves as float32.
Maybe<Tensor> Widened(const Tensor& input);

Maybe<Operand> Conj(const Operand& value);
// `grad * conj(factor)`
Maybe<Tensor> Scaled(const Tensor& grad, const Scalar& factor);

// `numerator / divisor`, and 0 where the divisor is. No derivative of it divides by 0.
Maybe<Tensor> DivOrZero(const Tensor& numerator, const Tensor& divisor);

}  // namespace oneflow::functional

#endif  // FUNCTIONAL_AUTOGRAD_FORMULA_HELPERS_H_
