// An example of a kernel that asserts and prints. examples/kernel_assertion.py runs it.
#ifndef ONEFLOW_USER_KERNELS_EXAMPLE_GATHER_H_
#define ONEFLOW_USER_KERNELS_EXAMPLE_GATHER_H_

#include <cinttypes>
#include <cstdint>

#include "oneflow/core/device/kernel_assert.h"

namespace oneflow::kernels {

// output[i] = input[index[i]], on the CPU and on CUDA.
struct ExampleGather {
  OF_HOST_DEVICE float Read(int64_t at, const KernelContext& context) const {
    if (!OF_KERNEL_ASSERT(0 <= at && at < size, "at is %d, and size is %d", at, size)) return 0;
    return input[at];
  }

  OF_HOST_DEVICE void operator()(int64_t i, const KernelContext& context) const {
    if (i == 0) OF_KERNEL_PRINTF("gathering from %" PRId64 " elements\n", size);
    output[i] = Read(index[i], context);
  }

  const float* input;
  int64_t size;
  const int64_t* index;
  float* output;
};

}  // namespace oneflow::kernels

#endif  // ONEFLOW_USER_KERNELS_EXAMPLE_GATHER_H_
