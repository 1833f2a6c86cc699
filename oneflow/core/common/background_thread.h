// Starts background threads with all signals blocked, so that signals reach the program's threads.

#ifndef ONEFLOW_CORE_COMMON_BACKGROUND_THREAD_H_
#define ONEFLOW_CORE_COMMON_BACKGROUND_THREAD_H_

#include <csignal>
#include <functional>

#include "oneflow/core/common/maybe.h"

namespace oneflow {

// Blocks all signals in the calling thread for a scope. A thread started in that scope inherits the
// mask, and so never receives a signal.
class SignalsBlocked {
 public:
  SignalsBlocked();
  SignalsBlocked(const SignalsBlocked&) = delete;
  ~SignalsBlocked();

  // Discards a SIGPIPE that this thread has caused while signals were blocked.
  void ForgetBrokenPipe() const;

 private:
  sigset_t previous_;
};

// Starts a detached thread with all signals blocked.
Maybe<void> StartBackgroundThread(const char* name, std::function<void()> body);

}  // namespace oneflow

#endif  // ONEFLOW_CORE_COMMON_BACKGROUND_THREAD_H_
