// Helpers for the longer gradient formulas. Formulas are built only from ops, so that they are
// differentiable themselves and work on global tensors. Complex gradients follow PyTorch's
// convention, the conjugate Wirtinger derivative.
#ifndef FUNCTIONAL_AUTOGRAD_FORMULA_HELPERS_H_
#define FUNCTIONAL_AUTOGRAD_FORMULA_HELPERS_H_

#include "functional/types/signature_types.h"
#include "oneflow/core/global/tensor_spec.h"

namespace oneflow::functional {

std::vector<TensorSpec> SpecOf(TensorSpan tensors);
inline TensorSpec SpecOf(const Tensor& tensor) { return TensorSpec::Of(tensor); }

// Returns zeros that match `spec`. If its SBP is a partial sum, the zeros are broadcast instead.
Maybe<Tensor> ZerosOf(TensorSpec spec);
// Returns 0, 1, 2, ... in row-major order, with the device or placement of `model`.
Maybe<Tensor> Positions(const Shape& shape, const Tensor& model);
// Converts float16 and bfloat16 to float32, and leaves wider dtypes unchanged.
Maybe<Tensor> Widened(const Tensor& input);
// Converts to float64, or to complex128 if the input is complex.
Maybe<Tensor> InDoubles(const Tensor& input);

// Returns the complex numbers whose parts are along the last dimension, as a view if it can.
Maybe<Tensor> ComplexOfPairs(const Tensor& pairs);

Maybe<bool> IsAllTrue(const Tensor& tensor);
// A quick test that can show that every element is finite, but not the opposite.
Maybe<bool> HasFiniteSum(const Tensor& tensor);

Maybe<Operand> Conj(const Operand& value);
// Returns `grad * conj(factor)`.
Maybe<Tensor> Scaled(const Tensor& grad, const Scalar& factor);

// Returns `numerator / divisor`, or 0 where the divisor is 0. Its derivatives never divide by 0.
Maybe<Tensor> DivOrZero(const Tensor& numerator, const Tensor& divisor);

}  // namespace oneflow::functional

#endif  // FUNCTIONAL_AUTOGRAD_FORMULA_HELPERS_H_
