// Streams and events, for code that is compiled without CUDA's headers.
//
// Each thread has a current stream for each device, initially the device's default stream. That is
// a blocking stream, so CUDA synchronizes it with the legacy stream 0, which PyTorch and CuPy use
// by default. Tensors shared with those libraries therefore need no explicit synchronization.
#ifndef ONEFLOW_CORE_DEVICE_CUDA_STREAMS_H_
#define ONEFLOW_CORE_DEVICE_CUDA_STREAMS_H_

#include <cstdint>
#include <memory>
#include <optional>

#include "oneflow/core/common/maybe.h"

namespace oneflow::cuda {

// The values of cudaStreamLegacy and cudaStreamPerThread. The handle 0 is the legacy stream too.
inline constexpr uintptr_t kLegacyStream = 1;
inline constexpr uintptr_t kPerThreadStream = 2;

// A non-owning reference to a cudaStream_t. This library's streams live until the process ends.
struct Stream {
  bool operator==(const Stream&) const = default;

  int device;
  uintptr_t handle;
};

// A sanity check of a handle from the user. CUDA dereferences any handle other than those of its
// default streams, so the handle must at least be a mapped address.
bool MayBeAStream(int64_t handle);

Maybe<Stream> DefaultStream(int device);
Maybe<Stream> CurrentStream(int device);
Maybe<void> SetCurrentStream(Stream stream);
// Makes a non-default stream this thread's current one for a scope.
class StreamScope {
 public:
  explicit StreamScope(Stream stream);
  StreamScope(const StreamScope&) = delete;
  ~StreamScope();

 private:
  int device_;
  std::optional<uintptr_t> previous_;  // It is unset for the default stream.
};

// Returns whether this thread's current stream on any device is a non-default ("side") stream.
bool UsesSideStream();

// Returns a non-blocking stream from a pool. Each device has 32 streams of each priority, which are
// handed out round-robin.
Maybe<Stream> SideStream(int device, bool has_high_priority);

Maybe<void> Synchronize(Stream stream);
Maybe<bool> IsIdle(Stream stream);
// Makes later work on `second` wait for the work now queued on `first`.
Maybe<void> Order(Stream first, Stream second);
// On each device, makes this thread's current stream wait for the work now queued on all streams.
Maybe<void> OrderAfterAllWork();
// On each device, makes later work on all streams wait for this thread's current stream.
Maybe<void> OrderBeforeAllWork();

// A CUDA event. Copies refer to the same event. An event that was never recorded counts as done.
class Event {
 public:
  struct Options {
    bool is_timed = false;
    bool blocks = false;  // Whether a waiting thread sleeps instead of spinning.
  };

  static Maybe<Event> Create(int device, Options options);
  // Returns an event that completes when all the work now queued on the device has finished.
  static Maybe<Event> AfterAllWork(int device);

  int device() const { return device_; }
  uintptr_t handle() const { return reinterpret_cast<uintptr_t>(handle_.get()); }

  // Requires a stream of the event's device.
  Maybe<void> Record(Stream stream) const;
  // Makes later work on the stream, of any device, wait for the event.
  Maybe<void> Precede(Stream stream) const;
  Maybe<bool> IsDone() const;
  Maybe<void> Synchronize() const;
  // Requires that both events were created with is_timed, and have completed.
  Maybe<float> MillisecondsUntil(const Event& end) const;

 private:
  Event(int device, std::shared_ptr<void> handle) : device_(device), handle_(std::move(handle)) {}

  int device_;
  std::shared_ptr<void> handle_;
};

}  // namespace oneflow::cuda

#endif  // ONEFLOW_CORE_DEVICE_CUDA_STREAMS_H_
