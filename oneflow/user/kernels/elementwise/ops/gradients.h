// The fused kernels of elementwise gradients. Each rounds once, and overflows only if its result
// does: float32 is computed in float64, and float64 in an order that is safe.
#ifndef ONEFLOW_USER_KERNELS_ELEMENTWISE_OPS_GRADIENTS_H_
#define ONEFLOW_USER_KERNELS_ELEMENTWISE_OPS_GRADIENTS_H_

#include <cmath>

#include "oneflow/user/kernels/elementwise/map.h"
#include "oneflow/user/kernels/elementwise/numbers.h"
#include "oneflow/user/kernels/simd/inline_math.h"

namespace oneflow::kernels::ops {

// Returns a * b / (c * d), with the exponents kept apart until the end.
inline OF_HOST_DEVICE_CALL double RatioOfExtremes(double a, double b, double c, double d) {
  int exponents[4] = {};
  const double ratio = std::frexp(a, &exponents[0]) * std::frexp(b, &exponents[1]) /
                       (std::frexp(c, &exponents[2]) * std::frexp(d, &exponents[3]));
  return std::isfinite(ratio)
             ? std::ldexp(ratio, exponents[0] + exponents[1] - exponents[2] - exponents[3])
             : ratio;
}

// Returns whether a product of two such numbers, and a ratio of two products, stay in range.
OF_HOST_DEVICE bool IsModerate(double x) {
  return (std::fabs(x) < 0x1p250) & ((std::fabs(x) > 0x1p-250) | (x == 0));
}

// Returns factor * base ^ exponent, even if the power alone is out of range.
OF_HOST_DEVICE double TimesPower(double factor, double base, double exponent) {
  const double power = std::pow(base, exponent);
  if (!(std::fabs(power) < 0x1p-1022 || std::fabs(power) == HUGE_VAL)) return factor * power;
  const double root = std::pow(std::fabs(base), exponent / 4);
  return factor * std::copysign(root, power) * root * root * root;
}

// grad * a * b * scale. Requires that `a` and `b` are both large or both small, or that one is 1.
struct ScaledProduct {
  template <Float T>
  OF_HOST_DEVICE static T Apply(T grad, T a, T b, T scale) {
    return static_cast<T>(static_cast<double>(grad) * a * b * scale);
  }
};

struct RsqrtGrad {
  template <Float T>
  OF_HOST_DEVICE static T Apply(T grad, T result) {
    return static_cast<T>(-0.5 * result * grad * result * result);
  }
};

struct DivisorGrad {
  template <Float T>
  OF_HOST_DEVICE static bool IsQuick(T grad, T dividend, T divisor) {
    return sizeof(T) == 4 || (IsModerate(grad) & IsModerate(dividend) & IsModerate(divisor));
  }
  template <Float T>
  OF_HOST_DEVICE static T Quick(T grad, T dividend, T divisor) {
    return static_cast<T>(-static_cast<double>(grad) * dividend /
                          (static_cast<double>(divisor) * divisor));
  }
  template <Float T>
  OF_HOST_DEVICE static T Apply(T grad, T dividend, T divisor) {
    if (IsQuick(grad, dividend, divisor)) return Quick(grad, dividend, divisor);
    return static_cast<T>(RatioOfExtremes(-grad, dividend, divisor, divisor));
  }
};

// The gradient of one nonzero factor of a product.
struct FactorGrad {
  template <Float T>
  OF_HOST_DEVICE static bool IsQuick(T factor, double grad, double product) {
    return sizeof(T) == 4 || (IsModerate(factor) & IsModerate(grad) & IsModerate(product));
  }
  template <Float T>
  OF_HOST_DEVICE static T Quick(T factor, double grad, double product) {
    return static_cast<T>(grad * product / factor);
  }
  template <Float T>
  OF_HOST_DEVICE static T Apply(T factor, double grad, double product) {
    if (IsQuick(factor, grad, product)) return Quick(factor, grad, product);
    return static_cast<T>(RatioOfExtremes(grad, product, factor, 1));
  }
};

// (x - center) / divisor * factor: the gradient of var, std and the 2-norm.
struct ScaledDeviation {
  template <Float T>
  OF_HOST_DEVICE static T Apply(T x, double center, double divisor, double factor) {
    if constexpr (sizeof(T) == 8) return (x - center) / divisor * factor;
    return static_cast<T>((x - center) * (factor / divisor));
  }
};

struct PowBaseGrad {
  static constexpr int64_t kWork = 128;

  template <std::same_as<double> T>
  OF_HOST_DEVICE static T Apply(T grad, T base, T exponent) {
    // 0 ** -1 is infinite, but the slope of x ** 0 is 0 everywhere.
    const T number = exponent == 0 ? 1 : base;
    const T product = std::fabs(grad * exponent);
    const bool is_late = product < 0x1p-1022 || product == HUGE_VAL;
    const T slope = TimesPower(is_late ? grad : grad * exponent, number, exponent - 1) *
                    (is_late ? exponent : 1);
    // A base far from 1 magnifies the rounding error of exponent - 1.
    const bool is_far = number > 0 && number < HUGE_VAL && (number < 0x1p-4 || number > 0x1p4);
    const T lost = exponent - (exponent - 1 + 1);
    return is_far && std::fabs(lost) > 0 && std::fabs(exponent) < 1 ? slope * std::pow(number, lost)
                                                                    : slope;
  }
};

struct PowExponentGrad {
  static constexpr int64_t kWork = 128;

  template <std::same_as<double> T>
  OF_HOST_DEVICE static T Apply(T grad, T base, T exponent) {
    // As in PyTorch, 0 ** y is flat for y >= 0.
    const T number = base == 0 && exponent >= 0 ? 1 : base;
    return TimesPower(grad * std::log(number), number, exponent);
  }
};

// The gradient of a norm of any finite order. It is 0 where x or the norm is.
struct NormGrad {
  static constexpr int64_t kWork = 128;

  template <std::same_as<double> T>
  OF_HOST_DEVICE static T Apply(T x, T grad, T norm, T order) {
    const bool is_flat = x == 0 || norm == 0;
    return TimesPower(is_flat ? 0
                      : x < 0 ? -grad
                              : grad,
                      is_flat ? 1 : std::fabs(x) / norm, order - 1);
  }
};

// The same for the orders 3, 4 and 5, and a norm that is not 0.
struct SmallNormGrad {
  template <Float T>
  OF_HOST_DEVICE static T Apply(T x, double grad, double norm, double order) {
    const double share = x / norm;
    const double size = std::fabs(share);
    return static_cast<T>(grad * share * size * (order > 3 ? size : 1) * (order > 4 ? size : 1));
  }
};

// The same for float32, and a norm that is finite and not 0.
struct NarrowNormGrad {
  static constexpr int64_t kWork = 32;

  template <std::same_as<float> T>
  OF_HOST_DEVICE static T Apply(T x, double grad, double norm, double order) {
    const double log = InlineLog(std::fabs(x) / norm);
    const double slope =
        std::copysign(1.0, x) * grad * InlineExp2((order - 1) * std::numbers::log2e * log);
    return x == 0 ? 0 : static_cast<T>(slope);
  }
};

// grad * rate * exp(rate * x), for an x that is narrower than float64.
struct ExponentialGrad {
  template <std::same_as<float> T>
  OF_HOST_DEVICE static T Apply(T grad, T x, double rate) {
    return static_cast<T>(grad * rate * InlineExp2(rate * std::numbers::log2e * x));
  }
};

struct AbsGrad {
  template <Float T>
  OF_HOST_DEVICE static T Apply(T grad, T x) {
    return grad * (x > 0 ? T{1} : x < 0 ? T{-1} : T{0});
  }
};

struct ReluGrad {
  template <Float T>
  OF_HOST_DEVICE static T Apply(T grad, T result) {
    return result <= 0 ? T{0} : grad;
  }
};

struct TanhGrad {
  template <Float T>
  OF_HOST_DEVICE static T Apply(T grad, T result) {
    return grad * ((1 - result) * (1 + result));
  }
};

struct SigmoidGrad {
  template <Float T>
  OF_HOST_DEVICE static T Apply(T grad, T result) {
    return grad * (result * (1 - result));
  }
};

// `total` is the sum of the line's gradients.
struct LogSoftmaxGrad {
  template <Float T>
  OF_HOST_DEVICE static T Apply(T grad, T result, T total) {
    return std::fma(-InlineExp(result), total, grad);
  }
};

// exp(x - peak), which is 1 at the peak even if that is infinite.
struct ExpBelowPeak {
  template <Float T>
  OF_HOST_DEVICE static T Apply(T x, T peak) {
    return InlineExp(x == peak ? T{0} : x - peak);
  }
};

}  // namespace oneflow::kernels::ops

#endif  // ONEFLOW_USER_KERNELS_ELEMENTWISE_OPS_GRADIENTS_H_
