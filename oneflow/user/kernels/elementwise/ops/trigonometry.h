// Elementwise trigonometric and hyperbolic functions, their inverses, and their gradients.
#ifndef ONEFLOW_USER_KERNELS_ELEMENTWISE_OPS_TRIGONOMETRY_H_
#define ONEFLOW_USER_KERNELS_ELEMENTWISE_OPS_TRIGONOMETRY_H_

#include <numbers>

#include "oneflow/user/kernels/elementwise/libmvec.h"
#include "oneflow/user/kernels/elementwise/map.h"
#include "oneflow/user/kernels/elementwise/math_function.h"

namespace oneflow::kernels::ops {

struct Tan : MathFunction {
  OF_APPLY_MATH_FUNCTION(tan)
  OF_LIBMVEC_UNARY(tan)
};

struct Asin : MathFunction {
  OF_APPLY_MATH_FUNCTION(asin)
  OF_LIBMVEC_UNARY(asin)
};

struct Acos : MathFunction {
  OF_APPLY_MATH_FUNCTION(acos)
  OF_LIBMVEC_UNARY(acos)
};

struct Atan : MathFunction {
  OF_APPLY_MATH_FUNCTION(atan)
  OF_LIBMVEC_UNARY(atan)
};

struct Sinh : MathFunction {
  OF_APPLY_MATH_FUNCTION(sinh)
  OF_LIBMVEC_UNARY(sinh)
};

struct Cosh : MathFunction {
  OF_APPLY_MATH_FUNCTION(cosh)
  OF_LIBMVEC_UNARY(cosh)
};

struct Asinh : MathFunction {
  OF_APPLY_MATH_FUNCTION(asinh)
  OF_LIBMVEC_UNARY(asinh)
};

struct Acosh : MathFunction {
  OF_APPLY_MATH_FUNCTION(acosh)
  OF_LIBMVEC_UNARY(acosh)
};

struct Atanh : MathFunction {
  OF_APPLY_MATH_FUNCTION(atanh)
  OF_LIBMVEC_UNARY(atanh)
};

struct Atan2 : MathFunction {
  template <Float T>
  OF_HOST_DEVICE static T Apply(T y, T x) {
    return std::atan2(y, x);
  }
  OF_LIBMVEC_BINARY(atan2)
};

struct Hypot : MathFunction {
  template <Float T>
  OF_HOST_DEVICE static T Apply(T a, T b) {
    return std::hypot(a, b);
  }
  OF_LIBMVEC_BINARY(hypot)
};

struct Angle {
  template <Float T>
  OF_HOST_DEVICE static T Apply(T a) {
    return oneflow::IsNan(a) ? a : a < 0 ? std::numbers::pi_v<T> : T{0};
  }
};

struct ToRadians {
  template <Float T>
  OF_HOST_DEVICE static T Apply(T a) {
    return a * static_cast<T>(std::numbers::pi / 180);
  }
};

struct ToDegrees {
  template <Float T>
  OF_HOST_DEVICE static T Apply(T a) {
    return a * static_cast<T>(180 / std::numbers::pi);
  }
};

// grad / sqrt(a + b * x^2), where a and b are 1 or -1.
struct OverRoot {
  template <Float T>
  OF_HOST_DEVICE static T Apply(T grad, T x, T a, T b) {
    // Past this size, 1 is nothing beside the square, which might overflow.
    constexpr T kLarge = 0x1p60;
    const T root = std::sqrt(std::fma(b * x, x, a));
    return grad / (b > 0 && std::fabs(x) > kLarge ? std::fabs(x) : root);
  }
};

// grad / (1 + sign * x^2)
struct OverQuadratic {
  template <Float T>
  OF_HOST_DEVICE static T Apply(T grad, T x, T sign) {
    const bool is_large = std::fabs(x) > T{0x1p60};
    return grad / (is_large ? sign * x : std::fma(sign * x, x, T{1})) / (is_large ? x : T{1});
  }
};

// The point (a, b), scaled so that the larger coordinate has size 1. Then no square overflows.
template <typename T>
struct ScaledPoint {
  OF_HOST_DEVICE ScaledPoint(T a, T b) {
    const T larger = std::fabs(a) < std::fabs(b) ? std::fabs(b) : std::fabs(a);
    scale = larger == 0 ? 1 : larger;
    first = std::fabs(a) == larger && larger != 0 ? std::copysign(T{1}, a) : a / scale;
    const T second = std::fabs(b) == larger ? 1 : b / scale;
    squares = first * first + second * second;
  }

  T scale;
  T first;
  T squares;
};

// grad * a / (a^2 + b^2)
struct Atan2Grad {
  template <Float T>
  OF_HOST_DEVICE static T Apply(T grad, T a, T b) {
    const ScaledPoint point(a, b);
    return grad * (point.first / point.squares) / point.scale;
  }
};

// grad * a / hypot(a, b)
struct HypotGrad {
  template <Float T>
  OF_HOST_DEVICE static T Apply(T grad, T a, T b) {
    const ScaledPoint point(a, b);
    return grad * (point.first / std::sqrt(point.squares));
  }
};

}  // namespace oneflow::kernels::ops

#endif  // ONEFLOW_USER_KERNELS_ELEMENTWISE_OPS_TRIGONOMETRY_H_
