// The gradient formulas of elementwise ops that are too long to write in the YAML.

#ifndef FUNCTIONAL_OPS_ARITHMETIC_GRAD_H_
#define FUNCTIONAL_OPS_ARITHMETIC_GRAD_H_

#include "functional/types/signature_types.h"

namespace oneflow::functional {

// Returns `input / abs(input)`, or 0 where the input is 0.
Maybe<Tensor> Direction(const Tensor& input);

Maybe<Tensor> PowBaseGrad(const Tensor& grad, const Operand& base, const Operand& exponent);
Maybe<Tensor> FusedPowBaseGrad(const Tensor& grad, const Operand& base, const Operand& exponent);
Maybe<Tensor> FusedPowExponentGrad(const Tensor& grad, const Operand& base,
                                   const Operand& exponent);
Maybe<Tensor> PowExponentGrad(const Tensor& grad, const Operand& base, const Operand& exponent,
                              const Tensor& result);

Maybe<Tensor> XLogYFactorGrad(const Tensor& grad, const Operand& factor, const Operand& other);
// Returns zeros like `grad` that take no memory.
Maybe<Tensor> ExpandedZero(const Tensor& grad);
Maybe<Tensor> AngleGrad(const Tensor& grad, const Tensor& input);
// Returns exp(rate * own) / (exp(rate * own) + exp(rate * other)), in float64.
Maybe<Tensor> ShareOfSum(const Tensor& own, const Tensor& other, double rate);

// Selects the operand of `clamp` to compute the gradient for.
enum class Clamped { kInput, kMin, kMax };
Maybe<Tensor> ClampGrad(Clamped which, const Tensor& grad, const Tensor& input,
                        const std::optional<Operand>& min, const std::optional<Operand>& max);

inline Maybe<Tensor> ClampInputGrad(const Tensor& grad, const Tensor& input,
                                    const std::optional<Operand>& min,
                                    const std::optional<Operand>& max) {
  return ClampGrad(Clamped::kInput, grad, input, min, max);
}
inline Maybe<Tensor> ClampMinGrad(const Tensor& grad, const Tensor& input,
                                  const std::optional<Operand>& min,
                                  const std::optional<Operand>& max) {
  return ClampGrad(Clamped::kMin, grad, input, min, max);
}
inline Maybe<Tensor> ClampMaxGrad(const Tensor& grad, const Tensor& input,
                                  const std::optional<Operand>& min,
                                  const std::optional<Operand>& max) {
  return ClampGrad(Clamped::kMax, grad, input, min, max);
}

}  // namespace oneflow::functional

#endif  // FUNCTIONAL_OPS_ARITHMETIC_GRAD_H_
