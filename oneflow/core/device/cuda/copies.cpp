// The part of runtime.h that moves bytes between devices.
#include "oneflow/core/device/blocking_region.h"
#include "oneflow/core/device/cuda/check.h"
#include "oneflow/core/device/cuda/device_scope.h"
#include "oneflow/core/device/cuda/pending_releases.h"
#include "oneflow/core/device/cuda/runtime.h"
#include "oneflow/core/device/cuda/streams.h"
#include "oneflow/core/device/kernel_checks.h"

namespace oneflow::cuda {
namespace {

Maybe<void> CopyBetweenGpus(void* target, int target_device, const void* source, int source_device,
                            size_t size) {
  const Stream from = JUST(CurrentStream(source_device));
  const Stream to = JUST(CurrentStream(target_device));
  // The copy runs on the target's stream: after the source is written, and before it is reused.
  JUST(Order(from, to));
  const DeviceScope scope = JUST(DeviceScope::Enter(target_device));
  CHECK_CUDA_OR_RETURN(
      cudaMemcpyPeerAsync(target, target_device, source, source_device, size, scope.stream()));
  return Order(to, from);
}

// Returns the stream that the copy is on.
Maybe<Stream> QueueWithHost(void* target, Device target_device, const void* source,
                            Device source_device, int64_t size) {
  const bool upload = target_device.is_cuda();
  const int device = (upload ? target_device : source_device).index();
  // With memory that is not pinned, CUDA may wait for the stream.
  const BlockingRegion region;
  const DeviceScope scope = JUST(DeviceScope::Enter(device));
  CHECK_CUDA_OR_RETURN(cudaMemcpyAsync(target, source, static_cast<size_t>(size),
                                       upload ? cudaMemcpyHostToDevice : cudaMemcpyDeviceToHost,
                                       scope.stream()));
  return Stream{device, reinterpret_cast<uintptr_t>(scope.stream())};
}

Maybe<Event> EventAtEndOf(Stream stream) {
  Event event = JUST(Event::Create(stream.device, {}));
  JUST(event.Record(stream));
  return event;
}

}  // namespace

Maybe<void> CopyBytes(void* target, Device target_device, const void* source, Device source_device,
                      int64_t size) {
  if (size == 0) return Ok();
  if (target_device.is_cuda() && source_device.is_cuda()) {
    return CopyBetweenGpus(target, target_device.index(), source, source_device.index(),
                           static_cast<size_t>(size));
  }
  if (target_device.is_cpu()) {
    JUST(FinishDeferredChecks());
    return Download(target, source, source_device, size);
  }
  const BlockingRegion region;
  // An upload synchronizes too: borrowed host memory may be pinned, and CUDA would then read it
  // after this call returns.
  return Synchronize(JUST(QueueWithHost(target, target_device, source, source_device, size)));
}

Maybe<void> Download(void* target, const void* source, Device source_device, int64_t size) {
  const BlockingRegion region;
  JUST(Synchronize(JUST(QueueWithHost(target, Device::Cpu(), source, source_device, size))));
  return TakeFailure(source_device.index());
}

Maybe<void> QueueCopy(void* target, Device target_device, const void* source, Device source_device,
                      int64_t size, Buffer host_owner) {
  if (target_device.is_cpu()) JUST(FinishDeferredChecks());
  const Stream stream = JUST(QueueWithHost(target, target_device, source, source_device, size));
  Maybe<Event> event = EventAtEndOf(stream);
  if (!event.IsOk()) return Synchronize(stream);
  ReleaseAfter(std::move(event).value(), std::move(host_owner));
  return Ok();
}

}  // namespace oneflow::cuda
