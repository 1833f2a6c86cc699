// Roots, powers and the other functions of a math library. On the CPU, most have a vector form in
// vector_forms-inl.h.
#ifndef ONEFLOW_USER_KERNELS_ELEMENTWISE_OPS_TRANSCENDENTAL_H_
#define ONEFLOW_USER_KERNELS_ELEMENTWISE_OPS_TRANSCENDENTAL_H_

#include "oneflow/user/kernels/elementwise/complex_math.h"
#include "oneflow/user/kernels/elementwise/map.h"
#include "oneflow/user/kernels/elementwise/numbers.h"

namespace oneflow::kernels {
namespace ops {

// complex64 is computed as complex128.
template <typename T>
concept Analytic = Float<T> || std::same_as<T, Complex<double>>;

struct Slow {
  static constexpr int64_t kWork = 32;
};

#define OF_FROM_LIBRARY(Name, function)   \
  struct Name : Slow {                    \
    template <Analytic T>                 \
    OF_HOST_DEVICE static T Apply(T a) {  \
      if constexpr (Float<T>) {           \
        return std::function(a);          \
      } else {                            \
        return complex_math::function(a); \
      }                                   \
    }                                     \
  };
OF_FROM_LIBRARY(Sqrt, sqrt)
OF_FROM_LIBRARY(Exp, exp)
OF_FROM_LIBRARY(Expm1, expm1)
OF_FROM_LIBRARY(Log, log)
OF_FROM_LIBRARY(Log1p, log1p)
OF_FROM_LIBRARY(Sin, sin)
OF_FROM_LIBRARY(Cos, cos)
OF_FROM_LIBRARY(Tanh, tanh)
#undef OF_FROM_LIBRARY

struct Erf : Slow {
  template <Float T>
  OF_HOST_DEVICE static T Apply(T a) {
    return std::erf(a);
  }
};

struct Rsqrt : Slow {
  template <Analytic T>
  OF_HOST_DEVICE static T Apply(T a) {
    return Over(ElementCast<T>(1), Sqrt::Apply(a));
  }
};

// The exponential never overflows.
struct Sigmoid : Slow {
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

  template <typename T>
    requires Integer<T> || Analytic<T>
  OF_HOST_DEVICE static T Apply(T base, T exponent) {
    if constexpr (Float<T>) {
      return std::pow(base, exponent);
    } else if constexpr (Integer<T>) {
      // A negative power is rounded towards 0.
      if (IsNegative(exponent))
        return MagnitudeOf(base) == 1 ? BySquaring(base, exponent & 1) : T{0};
      return BySquaring(base, exponent);
    } else {
      // Small whole powers are exact where they can be.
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

}  // namespace ops

#define OF_FOR_EACH_TRANSCENDENTAL_OP(X) \
  X(Sqrt) X(Rsqrt) X(Exp) X(Expm1) X(Log) X(Log1p) X(Sin) X(Cos) X(Tanh) X(Erf) X(Sigmoid) X(Pow)

namespace map {
OF_FOR_EACH_TRANSCENDENTAL_OP(OF_DECLARE_MAP_OP)
}  // namespace map
}  // namespace oneflow::kernels

#endif  // ONEFLOW_USER_KERNELS_ELEMENTWISE_OPS_TRANSCENDENTAL_H_
