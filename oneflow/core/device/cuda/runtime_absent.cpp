// The runtime of a build without CUDA.

#include "oneflow/core/device/cuda/runtime.h"
#include "oneflow/core/device/cuda/streams.h"

namespace oneflow::cuda {

Maybe<int> DeviceCount() {
  RETURN_ERROR() << "CUDA is not available: this build of oneflow has no CUDA support; build it "
                    "again with nvcc on PATH";
}

bool IsEmulated() { return false; }
bool WasUsed(int) { return false; }
Maybe<Buffer> Allocate(int, int64_t) { return DeviceCount().error(); }
Maybe<Buffer> AllocatePinned(int64_t) { return DeviceCount().error(); }
bool IsPinned(const void*) { return false; }
Maybe<int> DeviceHolding(const void*) { return DeviceCount().error(); }
void ReleaseAfterAllWork(int, Buffer) noexcept {}
Maybe<void> QueueCopy(void*, Device, const void*, Device, int64_t, Buffer) {
  return DeviceCount().error();
}
Maybe<void> CopyBytes(void*, Device, const void*, Device, int64_t) { return DeviceCount().error(); }
Maybe<void> Download(void*, const void*, Device, int64_t) { return DeviceCount().error(); }
Maybe<void> SynchronizeStream(int) { return DeviceCount().error(); }
Maybe<void> SynchronizeDevice(int) { return DeviceCount().error(); }
Maybe<void> TakeFailure(int) { return Ok(); }
Maybe<uintptr_t> StreamHandle(int) { return DeviceCount().error(); }
Maybe<void> OrderBefore(int, uintptr_t) { return DeviceCount().error(); }
Maybe<void> OrderAfter(int, uintptr_t) { return DeviceCount().error(); }
Maybe<FaultSink> TakeFaultSink(int) { return DeviceCount().error(); }
Maybe<void> ReturnFaultSink(int, FaultSink, FaultRecord&) { return DeviceCount().error(); }
Maybe<MemoryUse> GetMemoryUse(int) { return DeviceCount().error(); }
Maybe<void> ResetPeakMemoryUse(int) { return DeviceCount().error(); }
Maybe<void> EmptyCache() { return Ok(); }

Maybe<Stream> DefaultStream(int) { return DeviceCount().error(); }
Maybe<Stream> CurrentStream(int) { return DeviceCount().error(); }
Maybe<void> SetCurrentStream(Stream) { return DeviceCount().error(); }
StreamScope::StreamScope(Stream stream) : device_(stream.device) {}
StreamScope::~StreamScope() = default;
bool UsesSideStream() { return false; }
Maybe<Stream> SideStream(int, bool) { return DeviceCount().error(); }
Maybe<void> Synchronize(Stream) { return DeviceCount().error(); }
Maybe<bool> IsIdle(Stream) { return DeviceCount().error(); }
Maybe<void> Order(Stream, Stream) { return DeviceCount().error(); }
Maybe<void> OrderAfterAllWork() { return Ok(); }
Maybe<void> OrderBeforeAllWork() { return Ok(); }
Maybe<Event> Event::Create(int, Options) { return DeviceCount().error(); }
Maybe<void> Event::Record(Stream) const { return DeviceCount().error(); }
Maybe<void> Event::Precede(Stream) const { return DeviceCount().error(); }
Maybe<bool> Event::IsDone() const { return DeviceCount().error(); }
Maybe<void> Event::Synchronize() const { return DeviceCount().error(); }
Maybe<float> Event::MillisecondsUntil(const Event&) const { return DeviceCount().error(); }

}  // namespace oneflow::cuda
