// Elementwise ops on the signs, fractions and special values of floating-point numbers.
#ifndef ONEFLOW_USER_KERNELS_ELEMENTWISE_OPS_FLOATING_H_
#define ONEFLOW_USER_KERNELS_ELEMENTWISE_OPS_FLOATING_H_

#include "oneflow/user/kernels/elementwise/map.h"
#include "oneflow/user/kernels/elementwise/numbers.h"

namespace oneflow::kernels::ops {

struct CopySign {
  template <Float T>
  OF_HOST_DEVICE static T Apply(T a, T b) {
    return std::copysign(a, b);
  }
};

struct CopySignGrad {
  template <Float T>
  OF_HOST_DEVICE static T Apply(T grad, T a, T b) {
    return grad * (a == 0 ? T{0} : std::copysign(T{1}, a) * std::copysign(T{1}, b));
  }
};

struct SignBit {
  template <Float T>
  OF_HOST_DEVICE static Bool Apply(T a) {
    return {std::copysign(T{1}, a) < 0};
  }
};

struct Frac {
  template <Float T>
  OF_HOST_DEVICE static T Apply(T a) {
    return a - std::trunc(a);
  }
};

struct NanToNum {
  template <Float T>
  OF_HOST_DEVICE static T Apply(T a, T nan, T highest, T lowest) {
    const T number = oneflow::IsNan(a) ? nan : a;
    return std::fabs(a) == HUGE_VALF ? (a > 0 ? highest : lowest) : number;
  }
};

struct FMax {
  template <Float T>
  OF_HOST_DEVICE static T Apply(T a, T b) {
    return oneflow::IsNan(b) | (a >= b) ? a : b;
  }
};

struct FMin {
  template <Float T>
  OF_HOST_DEVICE static T Apply(T a, T b) {
    return oneflow::IsNan(b) | (a <= b) ? a : b;
  }
};

}  // namespace oneflow::kernels::ops

#endif  // ONEFLOW_USER_KERNELS_ELEMENTWISE_OPS_FLOATING_H_
