// The state of an asynchronous call, which its Work handles and its group's WorkQueue share.
#ifndef ONEFLOW_CORE_COMM_BACKGROUND_CALL_H_
#define ONEFLOW_CORE_COMM_BACKGROUND_CALL_H_

#include <atomic>
#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>

#include "oneflow/core/comm/call.h"
#include "oneflow/core/comm/stream_order.h"
#include "oneflow/core/tensor/pending_access.h"

namespace oneflow::comm {

class BackgroundCall final : public BackgroundWork {
 public:
  using Body = std::function<Maybe<void>(Call&)>;

  // `order` is given for a call on a GPU.
  BackgroundCall(Group group, const Descriptor& descriptor, Body body,
                 std::optional<StreamOrder> order)
      : group_(group), descriptor_(descriptor), body_(std::move(body)), order_(std::move(order)) {}

  // Makes ops wait for this call before they touch the tensors, until Release.
  void Guard(std::unique_ptr<PendingAccess> access) { access_ = std::move(access); }
  void Release() override;
  // Releases the tensors of a call on a GPU that has succeeded and whose work has finished. Returns
  // false if that may still happen later. It makes a CUDA call.
  bool ReleaseIfFinished();

  // These two require the coordinator's mutex, and are those of Call.
  Maybe<void> Issue(Coordinator& coordinator);
  Maybe<void> RunIssued(Coordinator& coordinator, std::unique_lock<std::mutex>& lock);
  // Records the outcome of RunIssued, and wakes the threads that wait for it.
  void Finish(Maybe<void> outcome);

  // Like the next function, but it does not fail again for a call that Ctrl-C has canceled.
  Maybe<void> Wait() override;
  // These two are those of Work.
  Maybe<void> Wait(std::optional<double> seconds);
  Maybe<bool> IsCompleted() const;

 private:
  void SetOutcome(Maybe<void> outcome);
  Maybe<void> AwaitOutcome(std::optional<double> seconds);
  void Cancel(Coordinator& coordinator, const Error& error);

  const Group group_;
  const Descriptor descriptor_;
  Body body_;
  std::optional<StreamOrder> order_;
  CallId id_;
  std::atomic<bool> has_agreed_{false};
  bool has_left_ = false;  // The coordinator's mutex guards this.

  std::mutex mutex_;  // It guards the rest. `outcome_` never changes once `has_outcome_` is set.
  std::condition_variable changed_;
  std::atomic<bool> has_outcome_{false};
  Maybe<void> outcome_;
  bool is_abandoned_ = false;  // Whether the program has been told that the call is canceled.
  std::unique_ptr<PendingAccess> access_;
};

}  // namespace oneflow::comm

#endif  // ONEFLOW_CORE_COMM_BACKGROUND_CALL_H_
