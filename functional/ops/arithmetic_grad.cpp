#include "functional/ops/arithmetic_grad.h"

#include "functional/autograd/formula_helpers.h"
#include "functional/common/fused_map.h"
#include "functional/functional.h"
#include "oneflow/user/kernels/elementwise/numbers.h"

namespace oneflow::functional {
namespace {

// Returns the operand as a tensor of the model's kind, in float64 or complex128.
Maybe<Tensor> InDoublesLike(const Operand& operand, const Tensor& model) {
  const DType dtype = WidestLike(model.dtype());
  if (operand.tensor() != nullptr) return To(*operand.tensor(), model.device(), dtype);
  return NewFull(model, {}, *operand.number(), dtype);
}

// An integer stays one, so that it keeps its parity.
Maybe<Operand> LessOne(const Operand& exponent, const Tensor& model) {
  const bool is_integer = IsIntegerOrBool(exponent.dtype());
  if (exponent.tensor() != nullptr)
    return JUST(
        Sub(JUST(is_integer ? ToInt64(*exponent.tensor()) : InDoublesLike(exponent, model)), 1));
  if (is_integer) return kernels::ops::Minus(exponent.number()->As<int64_t>(), int64_t{1});
  const auto [real, imag] = exponent.number()->As<Complex<double>>();
  return imag != 0 ? Scalar(Complex<double>{real - 1, imag}) : Scalar(real - 1);
}

}  // namespace

Maybe<Tensor> Direction(const Tensor& input) {
  if (!IsComplex(input.dtype())) return Sign(input);
  return DivOrZero(input, JUST(Abs(input)));
}

Maybe<Tensor> PowBaseGrad(const Tensor& grad, const Operand& base, const Operand& exponent) {
  Tensor number = JUST(InDoublesLike(base, grad));
  if (exponent.number() != nullptr) {
    const auto [real, imag] = exponent.number()->As<Complex<double>>();
    if (real == 0 && imag == 0) return ZerosLike(grad);
  } else {
    // 0 ** -1 is infinite, but the slope of x ** 0 is 0 everywhere.
    number =
        JUST(Where(JUST(LogicalAnd(JUST(Equal(exponent, 0)), JUST(Equal(base, 0)))), 1, number));
  }
  const Tensor slope = JUST(Mul(JUST(Pow(number, JUST(LessOne(exponent, grad)))), exponent));
  return Mul(JUST(InDoubles(grad)), JUST(Conj(slope)));
}

Maybe<Tensor> FusedPowBaseGrad(const Tensor& grad, const Operand& base, const Operand& exponent) {
  const double power = exponent.number() != nullptr ? exponent.number()->As<double>() : NAN;
  if (power == 0) return ZerosLike(grad);
  if (power == 1) return grad;
  if (power == 2) return OF_FUSED_MAP(ScaledProduct, grad, base, 1, 2);
  if (power == 3) return OF_FUSED_MAP(ScaledProduct, grad, base, base, 3);
  if (power == -1) return OF_FUSED_MAP(DivisorGrad, grad, 1, base);
  if (power == 0.5) return Div(grad, JUST(Mul(JUST(Sqrt(JUST(Widened(*base.tensor())))), 2)));
  if (power == -0.5)
    return OF_FUSED_MAP(RsqrtGrad, JUST(Widened(grad)), JUST(Rsqrt(JUST(Widened(*base.tensor())))));
  // The kernel takes the exponent as a float64.
  if (exponent.dtype() == DType::kInt64 && !(std::fabs(power) < 0x1p53))
    return PowBaseGrad(grad, base, exponent);
  return OF_FUSED_MAP(PowBaseGrad, grad, base, exponent);
}

Maybe<Tensor> FusedPowExponentGrad(const Tensor& grad, const Operand& base,
                                   const Operand& exponent) {
  const double rate = base.number() != nullptr ? std::log(base.number()->As<double>()) : NAN;
  if (std::isnormal(rate) && grad.dtype() != DType::kFloat64 && exponent.dtype() != DType::kFloat64)
    return OF_FUSED_MAP(ExponentialGrad, grad, exponent, rate);
  return OF_FUSED_MAP(PowExponentGrad, grad, base, exponent);
}

Maybe<Tensor> PowExponentGrad(const Tensor& grad, const Operand& base, const Operand& exponent,
                              const Tensor& result) {
  // As in PyTorch, 0 ** y is flat for y >= 0.
  const Tensor number = JUST(InDoublesLike(base, grad));
  const Tensor power = JUST(InDoublesLike(exponent, grad));
  const Tensor is_flat =
      JUST(LogicalAnd(JUST(Equal(number, 0)), JUST(GreaterEqual(JUST(RealPart(power)), 0))));
  const Tensor value = result.dtype() == number.dtype() ? result : JUST(Pow(number, power));
  return Mul(JUST(InDoubles(grad)),
             JUST(Conj(JUST(Mul(value, JUST(Log(JUST(Where(is_flat, 1, number)))))))));
}

Maybe<Tensor> XLogYFactorGrad(const Tensor& grad, const Operand& factor, const Operand& other) {
  const Tensor number =
      JUST(other.tensor() != nullptr
               ? ToDType(*other.tensor(),
                         PromoteTypes(other.dtype(), PromoteTypes(grad.dtype(), DType::kFloat32)))
               : InDoublesLike(other, grad));
  const Tensor is_flat = JUST(LogicalAnd(JUST(Equal(factor, 0)), JUST(LessEqual(number, 0))));
  return Mul(JUST(Widened(grad)), JUST(Log(JUST(Where(is_flat, 1, number)))));
}

Maybe<Tensor> ExpandedZero(const Tensor& grad) {
  return Expand(JUST(NewZeros(grad, {})), grad.shape());
}

Maybe<Tensor> AngleGrad(const Tensor& grad, const Tensor& input) {
  if (!IsComplex(input.dtype())) return ZerosLike(grad);
  return DivOrZero(JUST(Mul(grad, Scalar(Complex<double>{0, 1}))), JUST(Conj(input)));
}

Maybe<Tensor> ShareOfSum(const Tensor& own, const Tensor& other, double rate) {
  const Tensor are_tied = JUST(LogicalAnd(JUST(IsInf(own)), JUST(Equal(own, other))));
  const Tensor lead = JUST(Where(are_tied, 0, JUST(Sub(JUST(InDoubles(own)), other))));
  return Sigmoid(JUST(Mul(lead, rate)));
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
