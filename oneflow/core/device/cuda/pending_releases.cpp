#include "oneflow/core/device/cuda/pending_releases.h"

#include <atomic>
#include <chrono>
#include <deque>
#include <memory>
#include <mutex>
#include <optional>
#include <thread>
#include <tuple>

#include "absl/cleanup/cleanup.h"
#include "oneflow/core/common/background_thread.h"
#include "oneflow/core/common/catch_exceptions.h"
#include "oneflow/core/device/blocking_region.h"
#include "oneflow/core/device/cuda/device_scope.h"
#include "oneflow/core/device/cuda/runtime.h"

namespace oneflow::cuda {
namespace {

// A host that runs ahead of its GPU could accumulate pending memory without bound. So when more
// than this is pending, not counting the newest buffer, the host waits for the oldest.
constexpr int64_t kMaxPendingBytes = 256 << 20;
constexpr auto kWatchingPause = std::chrono::milliseconds(10);
constexpr auto kTimeForReleasing = std::chrono::milliseconds(200);

struct Pending {
  Event event;
  Buffer buffer;
};

// A device's pending releases, oldest first. It is never destroyed.
struct Queue {
  std::mutex mutex;
  std::deque<Pending> entries;
  int64_t bytes = 0;
  bool is_watched = false;
  // Held while entries are destroyed, so that an empty queue implies that the memory is freed.
  std::recursive_timed_mutex releasing;
};

// Null until the device has had a pending release.
std::atomic<Queue*> queues[kMaxDevices];
thread_local int releasing_depth = 0;

Queue& QueueOf(int device) {
  Queue* queue = queues[device];
  if (queue != nullptr) return *queue;
  auto made = std::make_unique<Queue>();
  return queues[device].compare_exchange_strong(queue, made.get()) ? *made.release() : *queue;
}

// If CUDA fails, the context is gone, and nothing can still be using the memory.
bool IsOver(const Event& event) {
  const Maybe<bool> is_done = event.IsDone();
  return !is_done.IsOk() || is_done.value();
}

std::optional<Pending> TakeOldestIfOver(Queue& queue) {
  const std::lock_guard lock(queue.mutex);
  if (queue.entries.empty() || !IsOver(queue.entries.front().event)) return std::nullopt;
  std::optional<Pending> oldest = std::move(queue.entries.front());
  queue.entries.pop_front();
  queue.bytes -= oldest->buffer.size();
  return oldest;
}

// Waits for the oldest entries, and releases them, for as long as `must_wait(queue)`.
template <typename MustWait>
void WaitWhile(int device, const MustWait& must_wait) {
  for (Queue& queue = QueueOf(device);; ReleaseFinished(device)) {
    std::unique_lock lock(queue.mutex);
    if (queue.entries.empty() || !must_wait(queue)) return;
    const Event oldest = queue.entries.front().event;
    lock.unlock();
    std::ignore = oldest.Synchronize();
  }
}

// Polls in the background, since the program may never call this library again while another
// library needs the memory.
void Watch(int device) {
  for (Queue& queue = QueueOf(device);;) {
    std::this_thread::sleep_for(kWatchingPause);
    ReleaseFinished(device);
    const std::lock_guard lock(queue.mutex);
    queue.is_watched = !queue.entries.empty();
    if (!queue.is_watched) return;
  }
}

}  // namespace

void ReleaseAfter(Event event, Buffer&& buffer) {
  const int device = event.device();
  Queue& queue = QueueOf(device);
  {
    const std::lock_guard lock(queue.mutex);
    const int64_t size = buffer.size();
    queue.entries.emplace_back(Pending{std::move(event), {}}).buffer = std::move(buffer);
    queue.bytes += size;
  }
  // Destroying a buffer may release another. The outer loop then handles it, without recursion.
  if (releasing_depth == 0) {
    ReleaseFinished(device);
    WaitWhile(device, [](const Queue& held) {
      return held.bytes - held.entries.back().buffer.size() > kMaxPendingBytes;
    });
  }
  const std::lock_guard lock(queue.mutex);
  if (!queue.is_watched && !queue.entries.empty())
    queue.is_watched = StartBackgroundThread("oneflow-release", [device] { Watch(device); }).IsOk();
}

void ReleaseFinished(int device) {
  Queue* const queue = queues[device];
  if (queue == nullptr) return;
  // The lock's holder may be waiting for the GIL, and will wait forever if Python is exiting.
  std::unique_lock lock(queue->releasing, std::try_to_lock);
  if (!lock.owns_lock()) {
    const BlockingRegion region;
    if (!lock.try_lock_for(kTimeForReleasing)) return;
  }
  ++releasing_depth;
  const absl::Cleanup leave = [] { --releasing_depth; };
  while (TakeOldestIfOver(*queue).has_value()) {
  }
}

void ReleaseAllPending(int device) {
  WaitWhile(device, [](const Queue& /*held*/) { return true; });
}

void ReleaseAfterAllWork(int device, Buffer buffer) noexcept {
  if (buffer.data() == nullptr) return;
  const Maybe<void> queued = CatchExceptions([&]() -> Maybe<void> {
    Event event = JUST(Event::AfterAllWork(device));
    ReleaseAfter(std::move(event), std::move(buffer));
    return Ok();
  });
  if (!queued.IsOk()) std::ignore = CatchExceptions([&] { return SynchronizeDevice(device); });
}

}  // namespace oneflow::cuda
