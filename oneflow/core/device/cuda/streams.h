// Streams and events, for code that is compiled without CUDA's headers.
//
// A thread has a current stream for each device, which at first is the device's default stream.
// CUDA orders that one with its own stream 0, on which PyTorch and CuPy work by default. So tensors
// that are shared with them need no synchronization.
#ifndef ONEFLOW_CORE_DEVICE_CUDA_STREAMS_H_
#define ONEFLOW_CORE_DEVICE_CUDA_STREAMS_H_

#include <cstdint>
#include <memory>

#include "oneflow/core/common/maybe.h"

namespace oneflow::cuda {

// The handles of CUDA's own default streams. The handle 0 means the first of them too.
inline constexpr uintptr_t kLegacyStream = 1;
inline constexpr uintptr_t kPerThreadStream = 2;

// Names a cudaStream_t. Our own streams last until the process ends.
struct Stream {
  bool operator==(const Stream&) const = default;

  int device;
  uintptr_t handle;
};

// CUDA follows any handle but those of its default streams, so it must at least be an address.
bool MayBeAStream(int64_t handle);

Maybe<Stream> DefaultStream(int device);
Maybe<Stream> CurrentStream(int device);
Maybe<void> SetCurrentStream(Stream stream);
// Whether any of this thread's current streams is not a default stream.
bool UsesSideStream();

// A stream that is ordered with no other. Each device has 32 of each priority, which are handed out
// in turn.
Maybe<Stream> SideStream(int device, bool has_high_priority);

Maybe<void> Synchronize(Stream stream);
Maybe<bool> IsIdle(Stream stream);
// Makes later work on `second` wait for what is now on `first`.
Maybe<void> Order(Stream first, Stream second);
// Makes each current stream of this thread wait for all the work that is now on its device.
Maybe<void> OrderAfterAllWork();
// Makes all later work on each device wait for what is now on this thread's current stream there.
Maybe<void> OrderBeforeAllWork();

// A point in a device's work. Copies are the same event. It counts as done until it is recorded.
class Event {
 public:
  struct Options {
    bool is_timed = false;
    bool blocks = false;  // Whether a thread that waits for it sleeps, rather than spins.
  };

  static Maybe<Event> Create(int device, Options options);
  // An event that is done when all the work that is now on the device is.
  static Maybe<Event> AfterAllWork(int device);

  int device() const { return device_; }
  uintptr_t handle() const { return reinterpret_cast<uintptr_t>(handle_.get()); }

  // Requires a stream of the event's device.
  Maybe<void> Record(Stream stream) const;
  // Makes later work on the stream, of any device, wait for the event.
  Maybe<void> Precede(Stream stream) const;
  Maybe<bool> IsDone() const;
  Maybe<void> Synchronize() const;
  // Requires that both are timed and done.
  Maybe<float> MillisecondsUntil(const Event& end) const;

 private:
  Event(int device, std::shared_ptr<void> handle) : device_(device), handle_(std::move(handle)) {}

  int device_;
  std::shared_ptr<void> handle_;
};

}  // namespace oneflow::cuda

#endif  // ONEFLOW_CORE_DEVICE_CUDA_STREAMS_H_
