#include "oneflow/core/comm/work_queue.h"

#include "oneflow/core/comm/background_call.h"
#include "oneflow/core/comm/group_resources.h"
#include "oneflow/core/common/background_thread.h"
#include "oneflow/core/common/catch_exceptions.h"

namespace oneflow::comm {
namespace {

// A thread ends after this long without work, so that idle groups and pairs hold none.
constexpr auto kIdleTime = std::chrono::seconds(2);

}  // namespace

Maybe<Work> StartCall(Group group, const Descriptor& descriptor,
                      std::function<Maybe<void>(Call&)> body, Device device,
                      absl::Span<const Tensor> read, absl::Span<const Tensor> written) {
  if (group.size() == 1) {
    JUST(Call::Run(group, descriptor, body));
    return Work();
  }
  Coordinator& coordinator = *JUST(Coordinator::Get());
  std::optional<StreamOrder> order;
  if (device.is_cuda()) order = JUST(StreamOrder::AfterQueuedWork(group, device.index()));
  const auto call =
      std::make_shared<BackgroundCall>(group, descriptor, std::move(body), std::move(order));
  call->Guard(std::make_unique<PendingAccess>(call, read, written));
  Maybe<void> pushed = CatchExceptions([&]() -> Maybe<void> {
    const std::lock_guard lock(coordinator.mutex());
    JUST(group.CheckNotDestroyed());
    std::shared_ptr<WorkQueue>& queue = group.resources().queue;
    if (queue == nullptr) queue = std::make_shared<WorkQueue>(coordinator);
    return queue->Push(call);
  });
  if (pushed.IsOk()) return Work(call);
  call->Finish(pushed);
  call->Release();
  return std::move(pushed).error();
}

Maybe<void> WorkQueue::Push(const std::shared_ptr<BackgroundCall>& call) {
  if (!has_thread_)
    JUST(StartBackgroundThread("oneflow-work", [self = shared_from_this()] { self->Run(); }));
  has_thread_ = true;
  calls_.push_back(call);
  Maybe<void> issued = CatchExceptions([&] { return call->Issue(coordinator_); });
  if (!issued.IsOk()) calls_.pop_back();
  changed_.notify_one();
  return issued;
}

void WorkQueue::Close() {
  is_closed_ = true;
  changed_.notify_one();
}

void WorkQueue::Run() {
  MarkAsBackgroundThread();
  // The program may never wait for a call on a GPU, so this thread sees when its work has finished.
  std::deque<std::shared_ptr<BackgroundCall>> on_gpu;
  std::unique_lock lock(coordinator_.mutex());
  while (true) {
    changed_.wait_for(lock, on_gpu.empty() ? kIdleTime : Clock::duration(kTick),
                      [&] { return !calls_.empty() || (is_closed_ && on_gpu.empty()); });
    if (calls_.empty() && on_gpu.empty()) break;
    std::shared_ptr<BackgroundCall> call;
    Maybe<void> outcome;
    if (!calls_.empty()) {
      call = std::move(calls_.front());
      calls_.pop_front();
      outcome = CatchExceptions([&] { return call->RunIssued(coordinator_, lock); });
    }
    // Freeing a tensor may need the GIL, whose holder may be waiting for the mutex.
    lock.unlock();
    std::ignore = CatchExceptions([&] {
      if (call != nullptr) {
        call->Finish(std::move(outcome));
        on_gpu.push_back(std::move(call));
      }
      while (!on_gpu.empty() && on_gpu.front()->ReleaseIfFinished()) on_gpu.pop_front();
      return Ok();
    });
    call = nullptr;
    lock.lock();
  }
  has_thread_ = false;
}

}  // namespace oneflow::comm
