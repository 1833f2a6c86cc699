#include "functional/ops/special_grad.h"

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <initializer_list>
#include <limits>
#include <numbers>
#include <ranges>

#include "absl/functional/function_ref.h"
#include "functional/autograd/formula_helpers.h"
#include "functional/common/fused_map.h"
#include "functional/common/line_batches.h"
#include "functional/functional.h"

namespace oneflow::functional {
namespace {

using RealFunction = absl::FunctionRef<Maybe<Tensor>(const Tensor&)>;

// The coefficients start with the constant one.
Maybe<Tensor> Polynomial(const Tensor& x, std::initializer_list<double> coefficients) {
  Operand sum = 0;
  for (const double coefficient : std::views::reverse(coefficients))
    sum = JUST(Add(JUST(Mul(x, sum)), coefficient));
  return *sum.tensor();
}

// Each function gets `harmless` in place of the elements that are not its own, so that it cannot
// put a NaN into a second derivative.
Maybe<Tensor> Piecewise(const Tensor& x, const Tensor& condition, double harmless, RealFunction yes,
                        RealFunction no) {
  const Tensor chosen = JUST(yes(JUST(Where(condition, x, harmless))));
  return Where(condition, chosen, JUST(no(JUST(Where(condition, harmless, x)))));
}

// From here on, the slopes of the scaled Bessel functions come from their asymptotic series.
constexpr double kLargeBesselArgument = 1000;

// The slope at |x| of (c0 + c1 / x + ...) / sqrt(2 pi x), given -(k + 1/2) ck for each k.
Maybe<Tensor> BesselTailSlope(const Tensor& x, std::initializer_list<double> coefficients) {
  const Tensor t = JUST(Reciprocal(JUST(Abs(x))));
  const Tensor size = JUST(Mul(t, JUST(Sqrt(JUST(Div(t, 2 * std::numbers::pi))))));
  return Mul(size, JUST(Polynomial(t, coefficients)));
}

// I0(x) - I1(x) / x, given both functions, which may be scaled.
Maybe<Tensor> I1SlopeFrom(const Tensor& x, RealFunction i0, RealFunction i1) {
  return Piecewise(
      x, JUST(Equal(x, 0)), 1, [](const Tensor& zero) { return FullLike(zero, 0.5); },
      [&](const Tensor& x) -> Maybe<Tensor> {
        return Sub(JUST(i0(x)), JUST(Div(JUST(i1(x)), x)));
      });
}

}  // namespace

Maybe<Tensor> ErfcxSlope(const Tensor& input) {
  constexpr double kLarge = 26;
  const Tensor x = JUST(InDoubles(input));
  return Piecewise(
      x, JUST(Greater(x, kLarge)), kLarge,
      [](const Tensor& x) -> Maybe<Tensor> {
        const Tensor t = JUST(Div(JUST(Div(0.5, x)), x));
        return Mul(JUST(Polynomial(t, {0, -1, 3, -15, 105, -945, 10395, -135135})),
                   2 * std::numbers::inv_sqrtpi);
      },
      [](const Tensor& x) -> Maybe<Tensor> {
        return Mul(JUST(Sub(JUST(Mul(x, JUST(Erfcx(x)))), std::numbers::inv_sqrtpi)), 2);
      });
}

Maybe<Tensor> LogNdtrSlope(const Tensor& input) {
  return Div(std::numbers::sqrt2 * std::numbers::inv_sqrtpi,
             JUST(Erfcx(JUST(Div(JUST(InDoubles(input)), -std::numbers::sqrt2)))));
}

Maybe<Tensor> SincSlope(const Tensor& input) {
  constexpr double kSmall = 0.03;
  const Tensor x = JUST(InDoubles(input));
  return Piecewise(
      x, JUST(Less(JUST(Abs(x)), kSmall)), kSmall,
      [](const Tensor& x) -> Maybe<Tensor> {
        const Tensor angle = JUST(Mul(x, std::numbers::pi));
        const Tensor series = JUST(Polynomial(
            JUST(Square(angle)), {-1.0 / 3, 1.0 / 30, -1.0 / 840, 1.0 / 45360, -1.0 / 3991680}));
        return Mul(JUST(Mul(angle, std::numbers::pi)), series);
      },
      [](const Tensor& x) -> Maybe<Tensor> {
        const Tensor cosine = JUST(Cos(JUST(Mul(JUST(Fmod(x, 2)), std::numbers::pi))));
        return Div(JUST(Sub(cosine, JUST(Sinc(x)))), x);
      });
}

Maybe<Tensor> I0eSlope(const Tensor& input) {
  const Tensor x = JUST(InDoubles(input));
  return Piecewise(
      x, JUST(Greater(JUST(Abs(x)), kLargeBesselArgument)), 1,
      [](const Tensor& x) -> Maybe<Tensor> {
        return Mul(JUST(Sign(x)),
                   JUST(BesselTailSlope(x, {-0.5, -3.0 / 16, -45.0 / 256, -525.0 / 2048})));
      },
      [](const Tensor& x) -> Maybe<Tensor> {
        return Sub(JUST(I1e(x)), JUST(Mul(JUST(Sign(x)), JUST(I0e(x)))));
      });
}

Maybe<Tensor> I1Slope(const Tensor& input) {
  const Tensor x = JUST(InDoubles(input));
  const Tensor slope = JUST(I1SlopeFrom(x, I0, I1));
  // Where both terms overflow, so does the slope.
  return Where(JUST(Greater(JUST(Abs(x)), std::log(DBL_MAX) + 4)), HUGE_VAL, slope);
}

Maybe<Tensor> I1eSlope(const Tensor& input) {
  const Tensor x = JUST(InDoubles(input));
  return Piecewise(
      x, JUST(Greater(JUST(Abs(x)), kLargeBesselArgument)), 1,
      [](const Tensor& x) {
        return BesselTailSlope(x, {-0.5, 9.0 / 16, 75.0 / 256, 735.0 / 2048});
      },
      [](const Tensor& x) -> Maybe<Tensor> {
        return Sub(JUST(I1SlopeFrom(x, I0e, I1e)), JUST(Abs(JUST(I1e(x)))));
      });
}

Maybe<Tensor> LogitSlope(const Tensor& input, std::optional<double> eps) {
  const Tensor x = JUST(InDoubles(input));
  const bool clamps = eps.value_or(-1) >= 0;
  const double low = clamps ? *eps : 0;
  const Tensor is_outside = JUST(LogicalOr(JUST(Less(x, low)), JUST(Greater(x, 1 - low))));
  const Tensor p = JUST(Where(is_outside, 0.5, x));
  return Where(is_outside, clamps ? 0 : std::numeric_limits<double>::quiet_NaN(),
               JUST(Reciprocal(JUST(Mul(p, JUST(Sub(1, p)))))));
}

Maybe<Tensor> FusedLdexpExponentGrad(const Tensor& grad, const Tensor& input, const Tensor& other) {
  if (grad.dtype() != DType::kFloat64) return OF_FUSED_MAP(LdexpExponentGrad, grad, input, other);
  return Mul(JUST(Mul(grad, JUST(Ldexp(JUST(InDoubles(input)), other)))), std::numbers::ln2);
}

Maybe<Tensor> FusedLogitGrad(const Tensor& grad, const Tensor& input, std::optional<double> eps) {
  if (input.dtype() == DType::kFloat64) return Mul(grad, JUST(LogitSlope(input, eps)));
  if (!(eps.value_or(-1) >= 0)) return OF_FUSED_MAP(LogitGrad, grad, input, -HUGE_VAL, HUGE_VAL);
  // The float32 bounds are rounded inward, so that they admit the same elements.
  const auto at_least = [](double bound) -> double {
    const auto near = static_cast<float>(std::clamp(bound, -2.0, 2.0));
    return near < bound ? std::nextafter(near, HUGE_VALF) : near;
  };
  return OF_FUSED_MAP(LogitGrad, grad, input, at_least(*eps), -at_least(*eps - 1));
}

Maybe<Tensor> MultiLogGammaGrad(const Tensor& grad, const Tensor& input, int64_t p) {
  return JUST(InBatches({input, grad}, kNoDim, [p](TensorSpan parts) -> Maybe<TensorTuple> {
    const Tensor x = JUST(InDoubles(parts[0]));
    Tensor total = JUST(Digamma(x));
    for (int64_t k = 1; k < p; ++k)
      total = JUST(Add(total, JUST(Digamma(JUST(Sub(x, static_cast<double>(k) / 2))))));
    return TensorTuple{JUST(ToDType(JUST(Mul(total, parts[1])), parts[0].dtype()))};
  }))[0];
}

Maybe<Tensor> XLog1pYFactorGrad(const Tensor& grad, const Operand& factor, const Operand& other) {
  const Tensor y = other.tensor() != nullptr && other.dtype() == grad.dtype()
                       ? *other.tensor()
                       : JUST(Add(JUST(ZerosLike(grad, DType::kFloat64)), other));
  const Tensor is_flat = JUST(LogicalAnd(JUST(Equal(factor, 0)), JUST(LessEqual(y, -1))));
  return XLog1pY(grad, JUST(Where(is_flat, 0, y)));
}

Maybe<Tensor> XLog1pYOtherGrad(const Tensor& grad, const Operand& factor, const Operand& other) {
  return Div(JUST(Mul(JUST(InDoubles(grad)), factor)),
             JUST(Add(JUST(InDoubles(*other.tensor())), 1)));
}

}  // namespace oneflow::functional
