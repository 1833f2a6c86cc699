// Runs one small body, written once for every device, at each of a number of positions.
#ifndef ONEFLOW_USER_KERNELS_ITERATION_POSITIONS_H_
#define ONEFLOW_USER_KERNELS_ITERATION_POSITIONS_H_

#include <cstdint>

#include "oneflow/core/common/config.h"
#include "oneflow/core/common/maybe.h"
#include "oneflow/core/device/cpu/thread_pool.h"
#include "oneflow/core/device/cuda/block.h"
#include "oneflow/core/device/device.h"
#include "oneflow/core/device/kernel_assert.h"

namespace oneflow::kernels {

// Defined in positions.cuh. A .cu file instantiates it with OF_INSTANTIATE_ON_CUDA(Body).
template <typename Body>
Maybe<void> ForEachPositionOnCuda(int device, int64_t count, const Body& body, FaultSink sink);

// For an extension that was built without nvcc, and is given a CUDA tensor.
inline Error NoDeviceCode() {
  return Error::NotImplementedError()
         << "this op was built without CUDA; build it again with nvcc on PATH";
}

// A body that works out its own addresses takes about as long as reading this many bytes.
inline constexpr int64_t kPositionWork = 64;

// On the CPU, a fault names the block and the thread that would have had its position on a GPU.
template <typename Body>
void ForEachPositionOnCpu(int64_t count, const Body& body, FaultSink sink = {},
                          int64_t work_each = kPositionWork) {
  cpu::ParallelForRanges(count, work_each, [&](int64_t begin, int64_t end) {
    for (int64_t position = begin; position < end; ++position) {
      body(position, KernelContext{sink,
                                   {position, position / cuda::kBlockSize,
                                    static_cast<int>(position % cuda::kBlockSize)}});
    }
  });
}

// Calls `body(position, context)` for each position in [0, count), in any order and in parallel.
template <typename Body>
Maybe<void> ForEachPosition(Device device, int64_t count, const Body& body, FaultSink sink = {}) {
  if constexpr (kWithCuda) {
#ifdef ONEFLOW_NO_DEVICE_CODE
    CHECK_OR_RETURN(device.is_cpu()) << NoDeviceCode();
#else
    if (device.is_cuda()) return ForEachPositionOnCuda(device.index(), count, body, sink);
#endif
  }
  ForEachPositionOnCpu(count, body, sink);
  return Ok();
}

}  // namespace oneflow::kernels

#endif  // ONEFLOW_USER_KERNELS_ITERATION_POSITIONS_H_
