// The part of runtime.h that lends fault records to kernels.
#include <algorithm>
#include <mutex>
#include <vector>

#include "oneflow/core/device/blocking_region.h"
#include "oneflow/core/device/cuda/check.h"
#include "oneflow/core/device/cuda/device_scope.h"
#include "oneflow/core/device/cuda/runtime.h"

namespace oneflow::cuda {
namespace {

constexpr int kSinksAtOnce = 64;

// A device's pool of unused sinks, whose records are empty. They are never freed.
struct IdleSinks {
  std::mutex mutex;
  std::vector<FaultSink> sinks;
};

IdleSinks& IdleOn(int device) {
  static auto* const idle = new IdleSinks[kMaxDevices];
  return idle[device];
}

Maybe<void> Grow(const DeviceScope& scope, std::vector<FaultSink>& sinks) {
  const BlockingRegion region;
  void* memory = nullptr;
  CHECK_CUDA_OR_RETURN(cudaMalloc(&memory, kSinksAtOnce * sizeof(FaultRecord)));
  std::unique_ptr<FaultRecord, decltype(&cudaFree)> records(static_cast<FaultRecord*>(memory),
                                                            cudaFree);
  CHECK_CUDA_OR_RETURN(
      cudaMemsetAsync(records.get(), 0, kSinksAtOnce * sizeof(FaultRecord), scope.stream()));
  // A record may be lent to the kernels of any stream.
  CHECK_CUDA_OR_RETURN(cudaStreamSynchronize(scope.stream()));
  // With unified addressing, which 64-bit Linux always has, a GPU uses the host's own pointer.
  CHECK_CUDA_OR_RETURN(cudaHostAlloc(&memory, kSinksAtOnce * sizeof(int), cudaHostAllocMapped));
  auto* const flags = static_cast<int*>(memory);
  std::fill_n(flags, kSinksAtOnce, 0);
  FaultRecord* const first = records.release();
  for (int i = 0; i < kSinksAtOnce; ++i) sinks.push_back({first + i, flags + i});
  return Ok();
}

}  // namespace

Maybe<FaultSink> TakeFaultSink(int device) {
  const DeviceScope scope = JUST(DeviceScope::Enter(device));
  IdleSinks& idle = IdleOn(device);
  std::unique_lock lock(idle.mutex);
  if (idle.sinks.empty()) {
    lock.unlock();
    std::vector<FaultSink> more;
    JUST(Grow(scope, more));
    lock.lock();
    idle.sinks.insert(idle.sinks.end(), more.begin(), more.end());
  }
  const FaultSink sink = idle.sinks.back();
  idle.sinks.pop_back();
  return sink;
}

Maybe<void> ReturnFaultSink(int device, FaultSink sink, FaultRecord& record) {
  if (*sink.raised != 0) {
    const DeviceScope scope = JUST(DeviceScope::Enter(device));
    CHECK_CUDA_OR_RETURN(cudaMemcpyAsync(&record, sink.record, sizeof(record),
                                         cudaMemcpyDeviceToHost, scope.stream()));
    const cudaError_t cleared = cudaMemsetAsync(sink.record, 0, sizeof(record), scope.stream());
    JUST(SynchronizeStream(device));
    CHECK_CUDA_OR_RETURN(cleared);
    *sink.raised = 0;
  }
  IdleSinks& idle = IdleOn(device);
  const std::lock_guard lock(idle.mutex);
  idle.sinks.push_back(sink);
  return Ok();
}

}  // namespace oneflow::cuda
