// Runs a call's GPU work on its group's own stream.
//
// That stream waits only for the work that was queued before the call was issued, which is before
// the agreement. So no two calls can wait for each other on different ranks, even if threads that
// share a stream make them in different groups.
#ifndef ONEFLOW_CORE_COMM_STREAM_ORDER_H_
#define ONEFLOW_CORE_COMM_STREAM_ORDER_H_

#include <memory>

#include "absl/functional/function_ref.h"
#include "oneflow/core/comm/group.h"
#include "oneflow/core/device/cuda/streams.h"

namespace oneflow::comm {

class StreamOrder {
 public:
  // Marks the end of the work on this thread's current stream.
  static Maybe<StreamOrder> AfterQueuedWork(Group group, int device);

  // Runs `queue` with the group's stream as the current one. Any thread may call it, once.
  Maybe<void> Run(absl::FunctionRef<Maybe<void>()> queue);
  // Makes later work on this thread's current stream wait for what Run has queued.
  Maybe<void> Join() const;
  Maybe<bool> IsDone() const;

 private:
  StreamOrder(std::shared_ptr<const cuda::Stream> stream, cuda::Event event)
      : stream_(std::move(stream)), event_(std::move(event)) {}

  // If no stream could be made to wait for the work, this thread does, or the caller would free the
  // tensors under it.
  Maybe<void> DrainOnFailure(Maybe<void> ordered) const;

  std::shared_ptr<const cuda::Stream> stream_;
  cuda::Event event_;  // It marks the start of the call's work, and after Run its end.
};

// Returns the group's stream on the device.
Maybe<std::shared_ptr<const cuda::Stream>> StreamOf(Group group, int device);

}  // namespace oneflow::comm

#endif  // ONEFLOW_CORE_COMM_STREAM_ORDER_H_
