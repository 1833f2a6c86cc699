#ifndef ONEFLOW_CORE_COMMON_BACKGROUND_THREAD_H_
#define ONEFLOW_CORE_COMMON_BACKGROUND_THREAD_H_

#include <csignal>
#include <functional>

#include "oneflow/core/common/maybe.h"

namespace oneflow {

// While it lives this thread takes no signals, and a thread that it starts never will. They go to
// the program's own threads.
class SignalsBlocked {
 public:
  SignalsBlocked();
  SignalsBlocked(const SignalsBlocked&) = delete;
  ~SignalsBlocked();

  // Discards a SIGPIPE that this thread has earned meanwhile.
  void ForgetBrokenPipe() const;

 private:
  sigset_t previous_;
};

// Starts a thread that takes no signals and is never joined.
Maybe<void> StartBackgroundThread(const char* name, std::function<void()> body);

}  // namespace oneflow

#endif  // ONEFLOW_CORE_COMMON_BACKGROUND_THREAD_H_
