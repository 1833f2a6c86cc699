// The CUDA runtime, for code that is compiled without CUDA's headers. Each device has one memory
// pool, and work goes to the calling thread's current stream for that device (see streams.h).
// Nothing touches the driver before the first call. In a build without CUDA every call that needs a
// GPU fails, and says so.
#ifndef ONEFLOW_CORE_DEVICE_CUDA_RUNTIME_H_
#define ONEFLOW_CORE_DEVICE_CUDA_RUNTIME_H_

#include <cstdint>

#include "oneflow/core/common/maybe.h"
#include "oneflow/core/device/buffer.h"
#include "oneflow/core/device/device.h"
#include "oneflow/core/device/fault_record.h"

namespace oneflow::cuda {

// Whether this is a test build, in which the emulator stands in for NVIDIA's libraries.
bool IsEmulated();

// At least 1; otherwise the error says why CUDA cannot be used.
Maybe<int> DeviceCount();

// Whether this process has worked on the device, whose index is valid.
bool WasUsed(int device);

Maybe<Buffer> Allocate(int device, int64_t size);

// Host memory that a GPU can copy to and from while the host goes on. Freed blocks are kept for
// later requests until EmptyCache.
Maybe<Buffer> AllocatePinned(int64_t size);
// Whether the address lies in a block from AllocatePinned.
bool IsPinned(const void* address);

// The GPU whose memory holds the address. Fails for any other address.
Maybe<int> DeviceHolding(const void* address);

// Destroys the buffer once the device has done all the work that is now queued, on any stream of
// any library. It waits only if much memory is already held back in this way.
void ReleaseAfterAllWork(int device, Buffer buffer) noexcept;

// Copies between two different devices. Host memory is free to be read or reused on return. A copy
// to the host first finishes the deferred checks.
Maybe<void> CopyBytes(void* target, Device target_device, const void* source, Device source_device,
                      int64_t size);
// Only queues a copy between a GPU and pinned memory. `host_owner` is destroyed once that is done.
Maybe<void> QueueCopy(void* target, Device target_device, const void* source, Device source_device,
                      int64_t size, Buffer host_owner);

// Waits for the work on the current stream.
Maybe<void> SynchronizeStream(int device);

// Waits for all work on the device, other libraries' too.
Maybe<void> SynchronizeDevice(int device);

// Work that was already queued on the device has failed, and has left arbitrary values.
void ReportFailure(int device, Error error);
// Returns that error, once. A copy to the host calls it after its wait.
Maybe<void> TakeFailure(int device);

// The current stream, as a cudaStream_t.
Maybe<uintptr_t> StreamHandle(int device);

// Makes later work on `stream`, a cudaStream_t, wait for what is now on the current stream.
Maybe<void> OrderBefore(int device, uintptr_t stream);
// The other way round, for a stream of the same device.
Maybe<void> OrderAfter(int device, uintptr_t stream);

// A clear record on the device, for the kernels of one op.
Maybe<FaultSink> TakeFaultSink(int device);
// Copies its record to `record` if it has failed. Requires that those kernels have finished.
Maybe<void> ReturnFaultSink(int device, FaultSink sink, FaultRecord& record);

struct MemoryUse {
  int64_t current;
  int64_t peak;
};

// Bytes taken from the pool.
Maybe<MemoryUse> GetMemoryUse(int device);
Maybe<void> ResetPeakMemoryUse(int device);

// Returns the pools' idle memory, and idle pinned memory, to the driver.
Maybe<void> EmptyCache();

}  // namespace oneflow::cuda

#endif  // ONEFLOW_CORE_DEVICE_CUDA_RUNTIME_H_
