#include "functional/ops/arithmetic_grad.h"

#include "functional/autograd/formula_helpers.h"
#include "functional/functional.h"

namespace oneflow::functional {
namespace {

// In the dtype that the power was taken in, so that an integer operand cannot wrap.
Maybe<Tensor> AsTensorLike(const Operand& operand, const Tensor& model) {
  if (operand.tensor() != nullptr) return To(*operand.tensor(), model.device(), model.dtype());
  return NewFull(model, {}, *operand.number(),
                 operand.number()->Fits(model.dtype())
                     ? model.dtype()
                     : PromoteTypes(model.dtype(), DType::kFloat64));
}

}  // namespace

Maybe<Tensor> Direction(const Tensor& input) {
  if (!IsComplex(input.dtype())) return Sign(input);
  return DivOrZero(input, JUST(Abs(input)));
}

Maybe<Tensor> PowBaseGrad(const Tensor& grad, const Operand& base, const Operand& exponent) {
  if (const Scalar* const number = exponent.number()) {
    const auto [real, imag] = number->As<Complex<double>>();
    if (real == 0 && imag == 0) return ZerosLike(grad);
    const Scalar lower = number->category() == DTypeCategory::kComplex
                             ? Scalar(Complex<double>{real - 1, imag})
                             : Scalar(real - 1);
    return Mul(grad, JUST(Conj(JUST(Mul(JUST(Pow(base, lower)), exponent)))));
  }
  // 0 ** -1 is infinite, but the slope of x ** 0 is 0 everywhere.
  const Tensor power = JUST(AsTensorLike(exponent, grad));
  const Tensor is_pole = JUST(LogicalAnd(JUST(Equal(power, 0)), JUST(Equal(base, 0))));
  const Tensor slope =
      JUST(Mul(JUST(Pow(JUST(Where(is_pole, 1, base)), JUST(Sub(power, 1)))), power));
  return Mul(grad, JUST(Conj(slope)));
}

Maybe<Tensor> PowExponentGrad(const Tensor& grad, const Operand& base, const Operand& exponent,
                              const Tensor& result) {
  // As in PyTorch, 0 ** y is flat for y >= 0.
  const Tensor number = JUST(AsTensorLike(base, grad));
  const Tensor is_flat =
      JUST(LogicalAnd(JUST(Equal(number, 0)),
                      JUST(GreaterEqual(JUST(RealPart(JUST(AsTensorLike(exponent, grad)))), 0))));
  return Mul(grad, JUST(Conj(JUST(Mul(result, JUST(Log(JUST(Where(is_flat, 1, number)))))))));
}

Maybe<Tensor> ClampGrad(Clamped which, const Tensor& grad, const Tensor& input,
                        const std::optional<Operand>& min, const std::optional<Operand>& max) {
  Tensor passes = JUST(which == Clamped::kMin   ? Less(input, *min)
                       : which == Clamped::kMax ? Greater(input, *max)
                       : min.has_value()        ? GreaterEqual(input, *min)
                                                : LessEqual(input, *max));
  if (min.has_value() && max.has_value()) {
    passes = JUST(which == Clamped::kMin   ? LogicalAnd(passes, JUST(LessEqual(*min, *max)))
                  : which == Clamped::kMax ? LogicalOr(passes, JUST(Less(*max, *min)))
                                           : LogicalAnd(passes, JUST(LessEqual(input, *max))));
  }
  return Where(passes, grad, 0);
}

}  // namespace oneflow::functional
