// The kernel that reports an integer division by zero.

#ifndef ONEFLOW_USER_KERNELS_ELEMENTWISE_DIVISOR_H_
#define ONEFLOW_USER_KERNELS_ELEMENTWISE_DIVISOR_H_

#include "oneflow/core/device/kernel_assert.h"

namespace oneflow::kernels {

// A body for ForEachPosition, run at a single position. It fails unless `all_nonzero`, the result
// of a reduction over the divisors, is true.
struct CheckDivisors {
  OF_HOST_DEVICE void operator()(int64_t /*position*/, const KernelContext& context) const {
    static_cast<void>(
        OF_KERNEL_CHECK(ErrorKind::kDivisionByZero, *all_nonzero != 0, "integer division by zero"));
  }

  const uint8_t* all_nonzero;
};

}  // namespace oneflow::kernels

#endif  // ONEFLOW_USER_KERNELS_ELEMENTWISE_DIVISOR_H_
