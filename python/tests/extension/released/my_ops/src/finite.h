#ifndef FINITE_H_
#define FINITE_H_

#include "oneflow/user/kernels/layout/positions.h"

namespace oneflow::kernels {

// A kernel for both devices. A failed assertion becomes an exception, and a GPU stays usable.
struct AssertFinite {
  OF_HOST_DEVICE void operator()(int64_t i, const KernelContext& context) const {
    OF_KERNEL_ASSERT(values[i] * 0 == 0, "element %d is %f", i, values[i]);
  }

  const double* values;
};

}  // namespace oneflow::kernels

#endif  // FINITE_H_
