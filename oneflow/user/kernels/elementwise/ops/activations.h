// The activation functions of neural networks, and their gradients.
#ifndef ONEFLOW_USER_KERNELS_ELEMENTWISE_OPS_ACTIVATIONS_H_
#define ONEFLOW_USER_KERNELS_ELEMENTWISE_OPS_ACTIVATIONS_H_

#include <cmath>
#include <numbers>

#include "oneflow/user/kernels/elementwise/map.h"
#include "oneflow/user/kernels/elementwise/math_function.h"
#include "oneflow/user/kernels/simd/inline_exp.h"

namespace oneflow::kernels::ops {

// A symmetric distribution at -|x|. GELU is x times the probability below x, so it follows from
// these without cancellation on either side.
template <Float T>
struct Tail {
  OF_HOST_DEVICE T Gelu(T x) const { return (x > 0 ? x : T{0}) - distance * probability; }
  OF_HOST_DEVICE T GeluSlope(T x) const {
    const T below = probability - distance * density;
    return x > 0 ? 1 - below : below;
  }

  T distance;  // |x|, capped where the other two are 0, so that an infinite x gives no NaN.
  T probability;
  T density;
};

inline constexpr double kMaxTailDistance = 40;

template <Float T>
OF_HOST_DEVICE T TailDistance(T x) {
  return std::fabs(x) > T{kMaxTailDistance} ? T{kMaxTailDistance} : std::fabs(x);
}

template <Float T>
OF_HOST_DEVICE Tail<T> NormalTail(T x) {
  const T a = TailDistance(x);
  // The exponential would magnify the rounding of the square, so that is corrected for.
  const T square = a * a;
  const T plain = InlineExp(T{-0.5} * square);
  const T bell = std::fma(std::fma(a, a, -square), T{-0.5} * plain, plain);
  const T density = bell * static_cast<T>(std::numbers::inv_sqrtpi / std::numbers::sqrt2);
  if constexpr (sizeof(T) == 8) {
    return {a, std::erfc(a * (1 / std::numbers::sqrt2)) / 2, density};
  } else {
    // A least-squares fit of probability / (bell * t), with a relative error of 1e-8 up to a
    // = 14.5.
    constexpr T kFit[] = {0.0997453612F,  0.0995404422F, 0.0951286977F, 0.073762232F,
                          0.0816646188F,  0.0218411952F, 0.0176372788F, 0.0596335149F,
                          -0.0661429277F, 0.0171895915F};
    const T t = 4 / (4 + a);
    T fit = kFit[9];
    OF_UNROLL
    for (int k = 8; k >= 0; --k) fit = std::fma(fit, t, kFit[k]);
    return {a, bell * (t * fit), density};
  }
}

// In the approximation by tanh, the probability is the sigmoid of a cubic with these coefficients.
inline constexpr double kGeluLinear = 2 * std::numbers::sqrt2 * std::numbers::inv_sqrtpi;
inline constexpr double kGeluCubic = kGeluLinear * 0.044715;

template <Float T>
OF_HOST_DEVICE Tail<T> TanhTail(T x) {
  const T a = TailDistance(x);
  const T odds =
      InlineExp(-a * std::fma(a * a, static_cast<T>(kGeluCubic), static_cast<T>(kGeluLinear)));
  const T above = 1 / (1 + odds);
  const T steepness = std::fma(a * a, static_cast<T>(3 * kGeluCubic), static_cast<T>(kGeluLinear));
  return {a, odds * above, odds * above * above * steepness};
}

struct Gelu : MathFunction {
  template <Float T>
  OF_HOST_DEVICE static T Apply(T x) {
    return NormalTail(x).Gelu(x);
  }
};

struct GeluGrad : MathFunction {
  template <Float T>
  OF_HOST_DEVICE static T Apply(T grad, T x) {
    return grad * NormalTail(x).GeluSlope(x);
  }
};

struct GeluTanh : MathFunction {
  template <Float T>
  OF_HOST_DEVICE static T Apply(T x) {
    return TanhTail(x).Gelu(x);
  }
};

struct GeluTanhGrad : MathFunction {
  template <Float T>
  OF_HOST_DEVICE static T Apply(T grad, T x) {
    return grad * TanhTail(x).GeluSlope(x);
  }
};

}  // namespace oneflow::kernels::ops

#endif  // ONEFLOW_USER_KERNELS_ELEMENTWISE_OPS_ACTIVATIONS_H_
