// Elementwise ops on the divisors of integers.
#ifndef ONEFLOW_USER_KERNELS_ELEMENTWISE_OPS_DIVISIBILITY_H_
#define ONEFLOW_USER_KERNELS_ELEMENTWISE_OPS_DIVISIBILITY_H_

#include "oneflow/user/kernels/elementwise/map.h"
#include "oneflow/user/kernels/elementwise/numbers.h"

namespace oneflow::kernels::ops {

OF_HOST_DEVICE uint64_t CommonDivisor(uint64_t a, uint64_t b) {
  while (b != 0) {
    const uint64_t rest = a % b;
    a = b;
    b = rest;
  }
  return a;
}

struct Gcd {
  template <Integer T>
    requires(sizeof(T) == 8)
  OF_HOST_DEVICE static T Apply(T a, T b) {
    return static_cast<T>(CommonDivisor(MagnitudeOf(a), MagnitudeOf(b)));
  }

  static constexpr int64_t kWork = 256;
};

struct Lcm {
  template <Integer T>
    requires(sizeof(T) == 8)
  OF_HOST_DEVICE static T Apply(T a, T b) {
    const uint64_t first = MagnitudeOf(a);
    const uint64_t second = MagnitudeOf(b);
    return first == 0 ? 0 : static_cast<T>(first / CommonDivisor(first, second) * second);
  }

  static constexpr int64_t kWork = 256;
};

}  // namespace oneflow::kernels::ops

#endif  // ONEFLOW_USER_KERNELS_ELEMENTWISE_OPS_DIVISIBILITY_H_
