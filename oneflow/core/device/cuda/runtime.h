// Wraps the CUDA runtime for code that is compiled without CUDA's headers. Each device has one
// memory pool, and work goes to the calling thread's current stream for that device (see
// streams.h). The driver is not initialized before the first call. In a build without CUDA, every
// call that needs a GPU fails with an error that says so.
#ifndef ONEFLOW_CORE_DEVICE_CUDA_RUNTIME_H_
#define ONEFLOW_CORE_DEVICE_CUDA_RUNTIME_H_

#include <cstdint>

#include "oneflow/core/common/maybe.h"
#include "oneflow/core/device/buffer.h"
#include "oneflow/core/device/device.h"
#include "oneflow/core/device/fault_record.h"

namespace oneflow::cuda {

// Returns whether this is a test build, in which the emulator replaces NVIDIA's libraries.
bool IsEmulated();

// Returns the number of GPUs, which is at least 1, or an error that says why CUDA is unavailable.
Maybe<int> DeviceCount();

// Returns whether this process has used the device. Requires a valid index.
bool WasUsed(int device);

Maybe<Buffer> Allocate(int device, int64_t size);

// Allocates pinned host memory, which a GPU can copy to and from asynchronously. Freed blocks are
// cached until EmptyCache is called.
Maybe<Buffer> AllocatePinned(int64_t size);
// Whether the address lies in a block from AllocatePinned.
bool IsPinned(const void* address);

// Returns the GPU whose memory contains the address. Fails for any other address.
Maybe<int> DeviceHolding(const void* address);

// Destroys the buffer after the device has finished all the work now queued on any stream,
// including other libraries' streams. It blocks only if much memory is already pending release.
void ReleaseAfterAllWork(int device, Buffer buffer) noexcept;

// Copies between two different devices. The host memory may be read or reused as soon as it
// returns. A copy to the host first finishes the deferred kernel checks.
Maybe<void> CopyBytes(void* target, Device target_device, const void* source, Device source_device,
                      int64_t size);
// Like CopyBytes to the host, but leaves the deferred checks pending. It is for data that the user
// does not get to see.
Maybe<void> Download(void* target, const void* source, Device source_device, int64_t size);
// Queues an asynchronous copy between a GPU and pinned memory. `host_owner` keeps the host memory
// alive, and is destroyed after the copy completes.
Maybe<void> QueueCopy(void* target, Device target_device, const void* source, Device source_device,
                      int64_t size, Buffer host_owner);

// Waits for the work on the current stream.
Maybe<void> SynchronizeStream(int device);

// Waits for all work on the device, including that of other libraries.
Maybe<void> SynchronizeDevice(int device);

// Records that work already queued on the device has failed, and has left its outputs undefined.
void ReportFailure(int device, Error error);
// Returns and clears the error from ReportFailure. A copy to the host calls it after synchronizing.
Maybe<void> TakeFailure(int device);

// The current stream, as a cudaStream_t.
Maybe<uintptr_t> StreamHandle(int device);

// Makes later work on `stream`, a cudaStream_t, wait for the work now on the current stream.
Maybe<void> OrderBefore(int device, uintptr_t stream);
// Makes later work on the current stream wait for the work now on `stream`, of the same device.
Maybe<void> OrderAfter(int device, uintptr_t stream);

// Takes an empty fault record from the device's pool, for the kernels of one op.
Maybe<FaultSink> TakeFaultSink(int device);
// Returns the sink to the pool. If a check has failed, first copies the fault to `record`. Requires
// that the kernels that report to the sink have finished.
Maybe<void> ReturnFaultSink(int device, FaultSink sink, FaultRecord& record);

struct MemoryUse {
  int64_t current;
  int64_t peak;
};

// Returns the current and the peak number of bytes allocated from the device's pool.
Maybe<MemoryUse> GetMemoryUse(int device);
Maybe<void> ResetPeakMemoryUse(int device);

// Returns the pools' idle memory, and idle pinned memory, to the driver.
Maybe<void> EmptyCache();

}  // namespace oneflow::cuda

#endif  // ONEFLOW_CORE_DEVICE_CUDA_RUNTIME_H_
