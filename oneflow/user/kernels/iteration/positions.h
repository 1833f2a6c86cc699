// ForEachPosition, a parallel for loop whose body is written once and runs on the CPU or a GPU. A
// "position" is the index of one iteration.
// This header is public: see docs/reference/cpp-api.md.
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

// Returns the error for a CUDA tensor given to an extension that was built without nvcc.
inline Error NoDeviceCode() {
  return Error::NotImplementedError()
         << "this op was built without CUDA; build it again with nvcc on PATH";
}

// The default work for each position (see cpu/thread_pool.h), typical of a body that computes its
// own addresses.
inline constexpr int64_t kPositionWork = 64;

// The CPU implementation. A failed check reports the block and the thread that would have run its
// position on a GPU.
template <typename Body>
void ForEachPositionOnCpu(int64_t count, const Body& body, FaultSink sink = {},
                          int64_t work_each = kPositionWork,
                          cpu::Interruption* interruption = nullptr) {
  cpu::ParallelForRanges(
      count, work_each,
      [&](int64_t begin, int64_t end) {
        for (int64_t position = begin; position < end; ++position) {
          body(position, KernelContext{sink,
                                       {position, position / cuda::kBlockSize,
                                        static_cast<int>(position % cuda::kBlockSize)}});
        }
      },
      interruption);
}

// Calls `body(position, context)` for each position in [0, count), in any order and in parallel.
// `work_each` is the cost of one call on the CPU.
template <typename Body>
Maybe<void> ForEachPosition(Device device, int64_t count, const Body& body, FaultSink sink = {},
                            int64_t work_each = kPositionWork) {
  if constexpr (kWithCuda) {
#ifdef ONEFLOW_NO_DEVICE_CODE
    CHECK_OR_RETURN(device.is_cpu()) << NoDeviceCode();
#else
    if (device.is_cuda()) return ForEachPositionOnCuda(device.index(), count, body, sink);
#endif
  }
  cpu::Interruption interruption;
  ForEachPositionOnCpu(count, body, sink, work_each, &interruption);
  return std::move(interruption).Outcome();
}

}  // namespace oneflow::kernels

#endif  // ONEFLOW_USER_KERNELS_ITERATION_POSITIONS_H_
