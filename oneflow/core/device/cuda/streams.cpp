// streams.h, and the part of runtime.h that orders work.
#include "oneflow/core/device/cuda/streams.h"

#include <cstdio>
#include <mutex>
#include <optional>

#include "oneflow/core/device/blocking_region.h"
#include "oneflow/core/device/cuda/check.h"
#include "oneflow/core/device/cuda/device_scope.h"
#include "oneflow/core/device/cuda/libraries.h"
#include "oneflow/core/device/cuda/pending_releases.h"
#include "oneflow/core/device/cuda/runtime.h"

namespace oneflow::cuda {
namespace {

// A GPU runs no more than this many streams side by side.
constexpr unsigned kSideStreams = 32;

struct StreamPool {
  cudaStream_t streams[kSideStreams];
  unsigned next;
};

std::mutex pools_mutex;
StreamPool pools[kMaxDevices][2];

std::mutex failures_mutex;
auto* const failures = new std::optional<Error>[kMaxDevices];

cudaStream_t Raw(Stream stream) { return reinterpret_cast<cudaStream_t>(stream.handle); }
cudaEvent_t Raw(const Event& event) { return reinterpret_cast<cudaEvent_t>(event.handle()); }

template <typename Wait>
Maybe<void> WaitOn(int device, const Wait& wait) {
  {
    const BlockingRegion region;
    const DeviceScope scope = JUST(DeviceScope::Enter(device));
    CHECK_CUDA_OR_RETURN(wait());
  }
  // CUDA writes the output of kernel printf to stdout, where it would stay buffered.
  std::fflush(stdout);
  ReleaseFinished(device);
  return Ok();
}

Maybe<bool> HasFinished(cudaError_t query) {
  if (query == cudaErrorNotReady) {
    cudaGetLastError();
    return false;
  }
  CHECK_CUDA_OR_RETURN(query);
  return true;
}

}  // namespace

Maybe<Stream> DefaultStream(int device) {
  const DeviceScope scope = JUST(DeviceScope::Enter(device));
  return Stream{device, reinterpret_cast<uintptr_t>(scope.resources().default_stream)};
}

Maybe<Stream> CurrentStream(int device) { return Stream{device, JUST(StreamHandle(device))}; }

Maybe<uintptr_t> StreamHandle(int device) {
  const DeviceScope scope = JUST(DeviceScope::Enter(device));
  return reinterpret_cast<uintptr_t>(scope.stream());
}

Maybe<Stream> SideStream(int device, bool has_high_priority) {
  const DeviceScope scope = JUST(DeviceScope::Enter(device));
  const std::lock_guard lock(pools_mutex);
  StreamPool& pool = pools[device][has_high_priority ? 1 : 0];
  cudaStream_t& stream = pool.streams[pool.next++ % kSideStreams];
  if (stream == nullptr) {
    cudaStream_t made = nullptr;
    CHECK_CUDA_OR_RETURN(
        cudaStreamCreateWithPriority(&made, cudaStreamNonBlocking, has_high_priority ? -1 : 0));
    stream = made;
  }
  return Stream{device, reinterpret_cast<uintptr_t>(stream)};
}

Maybe<void> Synchronize(Stream stream) {
  return WaitOn(stream.device, [&] { return cudaStreamSynchronize(Raw(stream)); });
}

Maybe<void> SynchronizeStream(int device) { return Synchronize(JUST(CurrentStream(device))); }

Maybe<void> SynchronizeDevice(int device) { return WaitOn(device, cudaDeviceSynchronize); }

Maybe<bool> IsIdle(Stream stream) {
  const DeviceScope scope = JUST(DeviceScope::Enter(stream.device));
  return HasFinished(cudaStreamQuery(Raw(stream)));
}

Maybe<void> Order(Stream first, Stream second) {
  if (first == second) return Ok();
  const Event event = JUST(Event::Create(first.device, {}));
  JUST(event.Record(first));
  return event.Precede(second);
}

Maybe<void> OrderBefore(int device, uintptr_t stream) {
  return Order(JUST(CurrentStream(device)), {device, stream});
}

Maybe<void> OrderAfter(int device, uintptr_t stream) {
  return Order({device, stream}, JUST(CurrentStream(device)));
}

Maybe<void> OrderAfterAllWork() {
  for (int device = 0; device < kMaxDevices; ++device) {
    if (!WasUsed(device)) continue;
    const Event event = JUST(Event::AfterAllWork(device));
    JUST(event.Precede(JUST(CurrentStream(device))));
  }
  return Ok();
}

Maybe<void> OrderBeforeAllWork() {
  for (int device = 0; device < kMaxDevices; ++device) {
    if (!WasUsed(device)) continue;
    const DeviceScope scope = JUST(DeviceScope::Enter(device));
    const Event event = JUST(Event::Create(device, {}));
    JUST(event.Record(JUST(CurrentStream(device))));
    const auto wait = JUST(LoadOnce<Driver>())->make_context_wait;
    JUST(wait != nullptr ? CheckDriverStatus(wait(scope.resources().context, Raw(event)))
                         : event.Synchronize());
  }
  return Ok();
}

Maybe<Event> Event::Create(int device, Options options) {
  const DeviceScope scope = JUST(DeviceScope::Enter(device));
  cudaEvent_t event = nullptr;
  CHECK_CUDA_OR_RETURN(
      cudaEventCreateWithFlags(&event, (options.is_timed ? 0 : cudaEventDisableTiming) |
                                           (options.blocks ? cudaEventBlockingSync : 0)));
  const auto destroy = [device](cudaEvent_t unused) {
    if (const Maybe<DeviceScope> there = DeviceScope::Enter(device); there.IsOk())
      cudaEventDestroy(unused);
  };
  return Event(device, {event, destroy});
}

Maybe<Event> Event::AfterAllWork(int device) {
  const DeviceScope scope = JUST(DeviceScope::Enter(device));
  Event event = JUST(Create(device, {}));
  const auto record = JUST(LoadOnce<Driver>())->record_context;
  if (record == nullptr) {
    const BlockingRegion region;
    CHECK_CUDA_OR_RETURN(cudaDeviceSynchronize());
    return event;
  }
  JUST(CheckDriverStatus(record(scope.resources().context, Raw(event))));
  return event;
}

Maybe<void> Event::Record(Stream stream) const {
  const DeviceScope scope = JUST(DeviceScope::Enter(device_));
  CHECK_CUDA_OR_RETURN(cudaEventRecord(Raw(*this), Raw(stream)));
  return Ok();
}

Maybe<void> Event::Precede(Stream stream) const {
  const DeviceScope scope = JUST(DeviceScope::Enter(stream.device));
  CHECK_CUDA_OR_RETURN(cudaStreamWaitEvent(Raw(stream), Raw(*this), 0));
  return Ok();
}

Maybe<bool> Event::IsDone() const {
  const DeviceScope scope = JUST(DeviceScope::Enter(device_));
  return HasFinished(cudaEventQuery(Raw(*this)));
}

Maybe<void> Event::Synchronize() const {
  return WaitOn(device_, [&] { return cudaEventSynchronize(Raw(*this)); });
}

Maybe<float> Event::MillisecondsUntil(const Event& end) const {
  const DeviceScope scope = JUST(DeviceScope::Enter(device_));
  float milliseconds = 0;
  CHECK_CUDA_OR_RETURN(cudaEventElapsedTime(&milliseconds, Raw(*this), Raw(end)));
  return milliseconds;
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

}  // namespace oneflow::cuda
