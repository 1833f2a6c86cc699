// Runs a group's asynchronous calls in order, on a thread of the group's own. So a call never holds
// up those of another group, or a send those of another pair of ranks.
#ifndef ONEFLOW_CORE_COMM_WORK_QUEUE_H_
#define ONEFLOW_CORE_COMM_WORK_QUEUE_H_

#include <condition_variable>
#include <deque>
#include <functional>
#include <memory>

#include "absl/types/span.h"
#include "oneflow/core/comm/call.h"
#include "oneflow/core/comm/work.h"
#include "oneflow/core/tensor/tensor.h"

namespace oneflow::comm {

// Like Call::Run, but it returns once the call is issued. `body` must own all that it uses. Until
// the call has ended, ops wait before they use `written`, and before they write to `read`.
Maybe<Work> StartCall(Group group, const Descriptor& descriptor,
                      std::function<Maybe<void>(Call&)> body, Device device,
                      absl::Span<const Tensor> read, absl::Span<const Tensor> written);

// Every function requires the coordinator's mutex.
class WorkQueue : public std::enable_shared_from_this<WorkQueue> {
 public:
  explicit WorkQueue(Coordinator& coordinator) : coordinator_(coordinator) {}

  // Issues the call, unless that or starting the thread fails.
  Maybe<void> Push(const std::shared_ptr<BackgroundCall>& call);
  // Ends the thread as soon as it is idle.
  void Close();

 private:
  void Run();

  Coordinator& coordinator_;
  std::deque<std::shared_ptr<BackgroundCall>> calls_;
  std::condition_variable changed_;
  bool has_thread_ = false;
  bool is_closed_ = false;
};

}  // namespace oneflow::comm

#endif  // ONEFLOW_CORE_COMM_WORK_QUEUE_H_
