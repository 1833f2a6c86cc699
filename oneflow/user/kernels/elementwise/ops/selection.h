// Elementwise ops whose result is one of their inputs. Maximum, Minimum and Clamp propagate NaNs.
#ifndef ONEFLOW_USER_KERNELS_ELEMENTWISE_OPS_SELECTION_H_
#define ONEFLOW_USER_KERNELS_ELEMENTWISE_OPS_SELECTION_H_

#include "oneflow/user/kernels/elementwise/map.h"
#include "oneflow/user/kernels/elementwise/numbers.h"

namespace oneflow::kernels::ops {

struct Maximum {
  template <Real T>
  OF_HOST_DEVICE static T Apply(T a, T b) {
    return oneflow::IsNan(a) | (a >= b) ? a : b;
  }
};

struct Minimum {
  template <Real T>
  OF_HOST_DEVICE static T Apply(T a, T b) {
    return oneflow::IsNan(a) | (a <= b) ? a : b;
  }
};

struct Clamp {
  template <Real T>
  OF_HOST_DEVICE static T Apply(T a, T low, T high) {
    return Minimum::Apply(Maximum::Apply(a, low), high);
  }
};

struct Where {
  template <Number T>
  OF_HOST_DEVICE static T Apply(Bool condition, T a, T b) {
    return condition.byte != 0 ? a : b;
  }
};

}  // namespace oneflow::kernels::ops

#endif  // ONEFLOW_USER_KERNELS_ELEMENTWISE_OPS_SELECTION_H_
