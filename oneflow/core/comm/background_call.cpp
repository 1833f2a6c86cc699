#include "oneflow/core/comm/background_call.h"

#include "absl/cleanup/cleanup.h"
#include "oneflow/core/comm/work.h"
#include "oneflow/core/device/blocking_region.h"

namespace oneflow::comm {

Maybe<void> Work::Wait(std::optional<double> seconds) const {
  return call_ != nullptr ? call_->Wait(seconds) : Ok();
}

Maybe<bool> Work::IsCompleted() const { return call_ != nullptr ? call_->IsCompleted() : true; }

Maybe<void> BackgroundCall::Issue(Coordinator& coordinator) {
  id_ = JUST(Call::Issue(group_, coordinator));
  return Ok();
}

Maybe<void> BackgroundCall::RunIssued(Coordinator& coordinator,
                                      std::unique_lock<std::mutex>& lock) {
  const absl::Cleanup leave = [this] { has_left_ = true; };
  return Call::RunIssued(group_, coordinator, id_, lock, descriptor_, [this](Call& call) {
    has_agreed_ = true;
    if (!order_.has_value()) return body_(call);
    return order_->Run([&] {
      // Its staging memory is freed while the group's stream is current, and so after the work.
      return std::exchange(body_, nullptr)(call);
    });
  });
}

void BackgroundCall::SetOutcome(Maybe<void> outcome) {
  const std::lock_guard lock(mutex_);
  if (has_outcome_) return;
  outcome_ = std::move(outcome);
  has_outcome_ = true;
  changed_.notify_all();
}

// After a failure the tensors stay guarded, so that the error reaches whoever uses them first. On a
// GPU they stay guarded until the work has finished, since any stream may be the next to use them.
void BackgroundCall::Finish(Maybe<void> outcome) {
  const bool is_over = outcome.IsOk() && !order_.has_value();
  body_ = nullptr;
  SetOutcome(std::move(outcome));
  std::vector<Tensor> dropped;  // They are freed after the unlock.
  std::unique_lock lock(mutex_);
  const bool is_abandoned = is_abandoned_ && !outcome_.IsOk() && !has_agreed_;
  if (!outcome_.IsOk() && access_ != nullptr) dropped = access_->Weaken();
  lock.unlock();
  if (is_over || is_abandoned) Release();
}

void BackgroundCall::Release() {
  std::unique_ptr<PendingAccess> released;  // It is destroyed after the unlock.
  const std::lock_guard lock(mutex_);
  released = std::move(access_);
}

bool BackgroundCall::ReleaseIfFinished() {
  if (!has_outcome_) return false;
  if (!outcome_.IsOk() || !order_.has_value()) return true;
  const Maybe<bool> is_done = order_->IsDone();
  if (is_done.IsOk() && is_done.value()) Release();
  return !is_done.IsOk() || is_done.value();
}

Maybe<bool> BackgroundCall::IsCompleted() const {
  if (!has_outcome_) return false;
  return outcome_.IsOk() && order_.has_value() ? order_->IsDone() : true;
}

void BackgroundCall::Cancel(Coordinator& coordinator, const Error& error) {
  const std::lock_guard lock(coordinator.mutex());
  if (has_left_ || has_outcome_) return;
  const Error for_all = ErrorForPeers(error, coordinator.job().rank, descriptor_);
  if (coordinator.IsRunning(id_)) return coordinator.Cancel(id_, for_all);
  coordinator.Decline(id_, for_all);
  SetOutcome(for_all);
}

Maybe<void> BackgroundCall::AwaitOutcome(std::optional<double> seconds) {
  const auto has_outcome = [this] { return has_outcome_.load(); };
  if (has_outcome()) return Ok();
  const BlockingRegion region;
  Coordinator& coordinator = *JUST(Coordinator::Get());
  if (SpinUntil(has_outcome)) return Ok();
  const absl::Cleanup resume = [&] {
    const std::lock_guard lock(coordinator.mutex());
    coordinator.deadlock_detector().OnProgramResumes();
  };
  for (const auto start = Clock::now();;) {
    if (std::unique_lock lock(mutex_); changed_.wait_for(lock, kTick, has_outcome)) return Ok();
    const auto waited = Clock::now() - start;
    if (Maybe<void> checked = CheckProgram(coordinator, id_.channel, waited); !checked.IsOk()) {
      {
        const std::lock_guard lock(mutex_);
        is_abandoned_ = true;
      }
      Cancel(coordinator, checked.error());
      return checked;
    }
    if (seconds.has_value() && waited >= std::chrono::duration<double>(*seconds)) {
      Cancel(coordinator, Error(ErrorKind::kTimeout)
                              << "timed out after " << *seconds << " s of waiting on rank "
                              << coordinator.job().rank);
    }
  }
}

Maybe<void> BackgroundCall::Wait() {
  JUST(AwaitOutcome(std::nullopt));
  Maybe<void> outcome = Wait(std::nullopt);
  const std::lock_guard lock(mutex_);
  return is_abandoned_ && !outcome_.IsOk() && !has_agreed_ ? Ok() : outcome;
}

Maybe<void> BackgroundCall::Wait(std::optional<double> seconds) {
  JUST(AwaitOutcome(seconds));
  Maybe<void> joined = order_.has_value() ? order_->Join() : Ok();
  if (outcome_.IsOk() && order_.has_value()) {
    ReleaseIfFinished();
  } else {
    Release();
  }
  if (outcome_.IsOk()) return joined;
  return Error(outcome_.error()) << "\nin the asynchronous " << descriptor_.ToString();
}

}  // namespace oneflow::comm
