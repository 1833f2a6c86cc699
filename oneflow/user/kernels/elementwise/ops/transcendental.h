// Elementwise roots, powers, exponentials and the other functions of a math library.
#ifndef ONEFLOW_USER_KERNELS_ELEMENTWISE_OPS_TRANSCENDENTAL_H_
#define ONEFLOW_USER_KERNELS_ELEMENTWISE_OPS_TRANSCENDENTAL_H_

#include <numbers>

#include "oneflow/user/kernels/elementwise/libmvec.h"
#include "oneflow/user/kernels/elementwise/map.h"
#include "oneflow/user/kernels/elementwise/math_function.h"

namespace oneflow::kernels::ops {

struct Sqrt : MathFunction {
  OF_APPLY_MATH_FUNCTION(sqrt)
};

struct Exp : MathFunction {
  OF_APPLY_MATH_FUNCTION(exp)
};

struct Expm1 : MathFunction {
  OF_APPLY_MATH_FUNCTION(expm1)
  OF_LIBMVEC_UNARY(expm1)
};

struct Log : MathFunction {
  OF_APPLY_MATH_FUNCTION(log)
  OF_LIBMVEC_UNARY(log)
};

struct Log1p : MathFunction {
  OF_APPLY_MATH_FUNCTION(log1p)
  OF_LIBMVEC_UNARY(log1p)
};

struct Log2 : MathFunction {
  template <Analytic T>
  OF_HOST_DEVICE static T Apply(T a) {
    if constexpr (Float<T>) {
      return std::log2(a);
    } else {
      const T natural = Log::Apply(a);
      return {natural.real / std::numbers::ln2, natural.imag / std::numbers::ln2};
    }
  }
  OF_LIBMVEC_UNARY(log2)
};

struct Sin : MathFunction {
  OF_APPLY_MATH_FUNCTION(sin)
  OF_LIBMVEC_UNARY(sin)
};

struct Cos : MathFunction {
  OF_APPLY_MATH_FUNCTION(cos)
  OF_LIBMVEC_UNARY(cos)
};

struct Tanh : MathFunction {
  OF_APPLY_MATH_FUNCTION(tanh)
  OF_LIBMVEC_UNARY(tanh)
};

struct Erf : MathFunction {
  template <Float T>
  OF_HOST_DEVICE static T Apply(T a) {
    return std::erf(a);
  }
  OF_LIBMVEC_UNARY(erf)
};

struct Erfc : MathFunction {
  template <Float T>
  OF_HOST_DEVICE static T Apply(T a) {
    return std::erfc(a);
  }
  OF_LIBMVEC_UNARY(erfc)
};

struct Rsqrt : MathFunction {
  template <Analytic T>
  OF_HOST_DEVICE static T Apply(T a) {
    return Over(ElementCast<T>(1), Sqrt::Apply(a));
  }
};

// It takes the exponential only of a non-positive real part, which cannot overflow.
struct Sigmoid : MathFunction {
  template <Analytic T>
  OF_HOST_DEVICE static T Apply(T a) {
    const T one = ElementCast<T>(1);
    const bool is_left = ElementCast<PartOf<T>>(a) < 0;
    const T small = Exp::Apply(is_left ? a : Negated(a));
    return Over(is_left ? small : one, Plus(one, small));
  }
};

struct Pow {
  static constexpr int64_t kWork = 128;
  OF_LIBMVEC_BINARY(pow)

  template <typename T>
    requires Integer<T> || Analytic<T>
  OF_HOST_DEVICE static T Apply(T base, T exponent) {
    if constexpr (Float<T>) {
      return std::pow(base, exponent);
    } else if constexpr (Integer<T>) {
      // A negative power is rounded toward 0.
      if (IsNegative(exponent))
        return MagnitudeOf(base) == 1 ? BySquaring(base, exponent & 1) : T{0};
      return BySquaring(base, exponent);
    } else {
      // Small integer powers use repeated squaring, which is exact where possible.
      const double steps = std::fabs(exponent.real);
      if (exponent.imag == 0 && steps <= 64 && steps == std::trunc(steps)) {
        const T power = BySquaring(base, static_cast<uint64_t>(steps));
        return exponent.real < 0 ? Over(T{1, 0}, power) : power;
      }
      if (Same(base, T{0, 0}) && exponent.real > 0) return base;
      return complex_math::exp(Times(exponent, complex_math::log(base)));
    }
  }

  template <typename T>
  OF_HOST_DEVICE static T BySquaring(T base, uint64_t exponent) {
    T power = (exponent & 1) != 0 ? base : ElementCast<T>(1);
    while ((exponent >>= 1) != 0) {
      base = Times(base, base);
      if ((exponent & 1) != 0) power = Times(power, base);
    }
    return power;
  }
};

// For an exponent that a float would round, and so make even.
struct PowInteger {
  static constexpr int64_t kWork = 512;

  template <typename T>
    requires std::same_as<T, double> || std::same_as<T, Complex<double>>
  OF_HOST_DEVICE static T Apply(T base, int64_t exponent) {
    if constexpr (Float<T>) {
      const T size = std::pow(std::fabs(base), static_cast<T>(exponent));
      return (exponent & 1) != 0 ? std::copysign(size, base) : size;
    } else {
      return Pow::BySquaring(exponent < 0 ? Over(T{1, 0}, base) : base, MagnitudeOf(exponent));
    }
  }
};

}  // namespace oneflow::kernels::ops

#endif  // ONEFLOW_USER_KERNELS_ELEMENTWISE_OPS_TRANSCENDENTAL_H_
