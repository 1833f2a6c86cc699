// The part of runtime.h that orders work and moves bytes.

#include <cstdio>
#include <memory>
#include <mutex>
#include <optional>
#include <type_traits>

#include "oneflow/core/device/blocking_region.h"
#include "oneflow/core/device/cuda/check.h"
#include "oneflow/core/device/cuda/device_scope.h"
#include "oneflow/core/device/cuda/runtime.h"
#include "oneflow/core/device/kernel_checks.h"

namespace oneflow::cuda {
namespace {

using Event = std::unique_ptr<std::remove_pointer_t<cudaEvent_t>, decltype(&cudaEventDestroy)>;

std::mutex failures_mutex;
auto* const failures = new std::optional<Error>[kMaxDevices];

// Requires that `first` is of the current device.
Maybe<void> Order(cudaStream_t first, cudaStream_t second) {
  if (first == second) return Ok();
  cudaEvent_t created = nullptr;
  CHECK_CUDA_OR_RETURN(cudaEventCreateWithFlags(&created, cudaEventDisableTiming));
  const Event event(created, cudaEventDestroy);
  CHECK_CUDA_OR_RETURN(cudaEventRecord(event.get(), first));
  CHECK_CUDA_OR_RETURN(cudaStreamWaitEvent(second, event.get(), 0));
  return Ok();
}

Maybe<void> CopyBetweenGpus(void* target, int target_device, const void* source, int source_device,
                            size_t size) {
  // The copy runs on the target's stream: after the source is written, and before it is reused.
  JUST(OrderBefore(source_device, JUST(StreamHandle(target_device))));
  const DeviceScope scope = JUST(DeviceScope::Enter(target_device));
  CHECK_CUDA_OR_RETURN(
      cudaMemcpyPeerAsync(target, target_device, source, source_device, size, scope.stream()));
  return OrderBefore(target_device, JUST(StreamHandle(source_device)));
}

}  // namespace

Maybe<void> CopyBytes(void* target, Device target_device, const void* source, Device source_device,
                      int64_t size) {
  if (size == 0) return Ok();
  const auto bytes = static_cast<size_t>(size);
  if (target_device.is_cuda() && source_device.is_cuda()) {
    return CopyBetweenGpus(target, target_device.index(), source, source_device.index(), bytes);
  }
  const bool upload = target_device.is_cuda();
  if (!upload) JUST(FinishDeferredChecks());
  const DeviceScope scope =
      JUST(DeviceScope::Enter((upload ? target_device : source_device).index()));
  const BlockingRegion region;
  CHECK_CUDA_OR_RETURN(cudaMemcpyAsync(target, source, bytes,
                                       upload ? cudaMemcpyHostToDevice : cudaMemcpyDeviceToHost,
                                       scope.stream()));
  // An upload waits too: shared host memory may be pinned, and is then read after the call returns.
  CHECK_CUDA_OR_RETURN(cudaStreamSynchronize(scope.stream()));
  return upload ? Ok() : TakeFailure(source_device.index());
}

void ReportFailure(int device, Error error) {
  const std::lock_guard lock(failures_mutex);
  if (!failures[device].has_value()) failures[device] = std::move(error);
}

Maybe<void> TakeFailure(int device) {
  const std::lock_guard lock(failures_mutex);
  if (failures[device].has_value()) return *std::exchange(failures[device], std::nullopt);
  return Ok();
}

Maybe<void> SynchronizeStream(int device) {
  const DeviceScope scope = JUST(DeviceScope::Enter(device));
  const BlockingRegion region;
  CHECK_CUDA_OR_RETURN(cudaStreamSynchronize(scope.stream()));
  // CUDA hands what kernels have printed to the C library, which would buffer it.
  std::fflush(stdout);
  return Ok();
}

Maybe<void> SynchronizeDevice(int device) {
  const DeviceScope scope = JUST(DeviceScope::Enter(device));
  const BlockingRegion region;
  CHECK_CUDA_OR_RETURN(cudaDeviceSynchronize());
  std::fflush(stdout);
  return Ok();
}

Maybe<uintptr_t> StreamHandle(int device) {
  const DeviceScope scope = JUST(DeviceScope::Enter(device));
  return reinterpret_cast<uintptr_t>(scope.stream());
}

Maybe<void> OrderBefore(int device, uintptr_t stream) {
  const DeviceScope scope = JUST(DeviceScope::Enter(device));
  return Order(scope.stream(), reinterpret_cast<cudaStream_t>(stream));
}

Maybe<void> OrderAfter(int device, uintptr_t stream) {
  const DeviceScope scope = JUST(DeviceScope::Enter(device));
  return Order(reinterpret_cast<cudaStream_t>(stream), scope.stream());
}

}  // namespace oneflow::cuda
