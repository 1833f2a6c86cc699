#include "oneflow/core/comm/stream_order.h"

#include "oneflow/core/comm/control/coordinator.h"
#include "oneflow/core/comm/group_resources.h"
#include "oneflow/core/common/config.h"

namespace oneflow::comm {

Maybe<std::shared_ptr<const cuda::Stream>> StreamOf(Group group, int device) {
  std::unique_lock lock(JUST(Coordinator::Get())->mutex());
  std::shared_ptr<const cuda::Stream>& stream = group.resources().stream;
  if (stream != nullptr && stream->device == device) return stream;
  // A CUDA call can block, and the NCCL watchdog needs the mutex to end that.
  lock.unlock();
  std::shared_ptr<const cuda::Stream> taken;
  if constexpr (kWithCuda) taken = JUST(TakeCommunicationStream(device));
  lock.lock();
  JUST(group.CheckNotDestroyed());
  if (stream == nullptr || stream->device != device) stream = std::move(taken);
  return stream;
}

Maybe<StreamOrder> StreamOrder::AfterQueuedWork(Group group, int device) {
  cuda::Event event = JUST(cuda::Event::Create(device, {}));
  JUST(event.Record(JUST(cuda::CurrentStream(device))));
  std::shared_ptr<const cuda::Stream> stream = JUST(StreamOf(group, device));
  return StreamOrder(std::move(stream), std::move(event));
}

Maybe<void> StreamOrder::Run(absl::FunctionRef<Maybe<void>()> queue) {
  JUST(event_.Precede(*stream_));
  const cuda::StreamScope scope(*stream_);
  Maybe<void> queued = queue();
  Maybe<void> recorded = DrainOnFailure(event_.Record(*stream_));
  return queued.IsOk() ? recorded : queued;
}

Maybe<void> StreamOrder::Join() const {
  const Maybe<cuda::Stream> current = cuda::CurrentStream(stream_->device);
  return DrainOnFailure(current.IsOk() ? event_.Precede(current.value()) : current.error());
}

Maybe<void> StreamOrder::DrainOnFailure(Maybe<void> ordered) const {
  if (!ordered.IsOk()) std::ignore = cuda::Synchronize(*stream_);
  return ordered;
}

Maybe<bool> StreamOrder::IsDone() const { return event_.IsDone(); }

}  // namespace oneflow::comm
