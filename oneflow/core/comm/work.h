// Work, the handle to a call that runs in the background.
#ifndef ONEFLOW_CORE_COMM_WORK_H_
#define ONEFLOW_CORE_COMM_WORK_H_

#include <memory>
#include <optional>

#include "oneflow/core/common/maybe.h"

namespace oneflow::comm {

class BackgroundCall;

// Copies refer to the same call. The call goes on even if no handle is left.
class Work {
 public:
  // A null `call` is one that has succeeded already.
  explicit Work(std::shared_ptr<BackgroundCall> call = nullptr) : call_(std::move(call)) {}

  // Waits for the call, and returns its error. For a call on a GPU, this thread waits only until
  // the work is queued, and its current stream waits for the rest. Ctrl-C, or the end of `seconds`,
  // cancels the call on every member unless they have agreed on it.
  Maybe<void> Wait(std::optional<double> seconds = std::nullopt) const;
  // Whether the call has ended, well or not.
  Maybe<bool> IsCompleted() const;

  bool operator==(const Work&) const = default;
  const void* identity() const { return call_.get(); }

 private:
  std::shared_ptr<BackgroundCall> call_;
};

}  // namespace oneflow::comm

#endif  // ONEFLOW_CORE_COMM_WORK_H_
