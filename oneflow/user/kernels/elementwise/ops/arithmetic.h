// The elementwise ops of basic arithmetic. elementwise/map.h describes how an op is written.

#ifndef ONEFLOW_USER_KERNELS_ELEMENTWISE_OPS_ARITHMETIC_H_
#define ONEFLOW_USER_KERNELS_ELEMENTWISE_OPS_ARITHMETIC_H_

#include "oneflow/user/kernels/elementwise/map.h"
#include "oneflow/user/kernels/elementwise/numbers.h"

namespace oneflow::kernels::ops {

struct Add {
  template <Number T>
  OF_HOST_DEVICE static T Apply(T a, T b) {
    return Plus(a, b);
  }
};

struct AddScaled {
  template <Number T>
  OF_HOST_DEVICE static T Apply(T a, T b, T alpha) {
    if constexpr (Float<T>) return std::fma(alpha, b, a);
    return Plus(a, Times(alpha, b));
  }
};

struct Sub {
  template <Number T>
  OF_HOST_DEVICE static T Apply(T a, T b) {
    return Minus(a, b);
  }
};

struct Mul {
  template <Number T>
  OF_HOST_DEVICE static T Apply(T a, T b) {
    return Times(a, b);
  }
};

struct Div {
  template <Inexact T>
  OF_HOST_DEVICE static T Apply(T a, T b) {
    return Over(a, b);
  }
};

struct Neg {
  template <Number T>
  OF_HOST_DEVICE static T Apply(T a) {
    return Negated(a);
  }
};

struct Abs {
  template <Number T>
  OF_HOST_DEVICE static PartOf<T> Apply(T a) {
    return MagnitudeOf(a);
  }
};

// A NaN gives 0.
struct Sign {
  template <Real T>
  OF_HOST_DEVICE static T Apply(T a) {
    if constexpr (Float<T>) {
      return a > 0 ? T{1} : a < 0 ? T{-1} : T{0};
    } else {
      return static_cast<T>((a > 0) - IsNegative(a));
    }
  }
};

struct Conj {
  template <ComplexElement T>
  OF_HOST_DEVICE static T Apply(T a) {
    return {a.real, -a.imag};
  }
};

// x ** 0, even for NaN.
struct One {
  template <Float T>
  OF_HOST_DEVICE static T Apply(T /*a*/) {
    return 1;
  }
};

struct Cube {
  template <Float T>
  OF_HOST_DEVICE static T Apply(T a) {
    return a * a * a;
  }
};

}  // namespace oneflow::kernels::ops

#endif  // ONEFLOW_USER_KERNELS_ELEMENTWISE_OPS_ARITHMETIC_H_
