// The runtime of a build without CUDA.

#include "oneflow/core/device/cuda/runtime.h"

namespace oneflow::cuda {

Maybe<int> DeviceCount() {
  RETURN_ERROR() << "CUDA is not available: this build of oneflow has no CUDA support; build it "
                    "again with nvcc on PATH";
}

bool WasUsed(int) { return false; }
Maybe<Buffer> Allocate(int, int64_t) { return DeviceCount().error(); }
Maybe<void> CopyBytes(void*, Device, const void*, Device, int64_t) { return DeviceCount().error(); }
Maybe<void> SynchronizeStream(int) { return DeviceCount().error(); }
Maybe<void> SynchronizeDevice(int) { return DeviceCount().error(); }
Maybe<void> TakeFailure(int) { return Ok(); }
Maybe<uintptr_t> StreamHandle(int) { return DeviceCount().error(); }
Maybe<void> OrderBefore(int, uintptr_t) { return DeviceCount().error(); }
Maybe<FaultSink> TakeFaultSink(int) { return DeviceCount().error(); }
Maybe<void> ReturnFaultSink(int, FaultSink, FaultRecord&) { return DeviceCount().error(); }
Maybe<MemoryUse> GetMemoryUse(int) { return DeviceCount().error(); }
Maybe<void> ResetPeakMemoryUse(int) { return DeviceCount().error(); }
Maybe<void> EmptyCache() { return Ok(); }

}  // namespace oneflow::cuda
