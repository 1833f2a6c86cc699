#include "oneflow/core/common/background_thread.h"

#include <pthread.h>

#include <thread>

#include "oneflow/core/common/catch_exceptions.h"

namespace oneflow {

SignalsBlocked::SignalsBlocked() {
  sigset_t all;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &previous_);
}

SignalsBlocked::~SignalsBlocked() { pthread_sigmask(SIG_SETMASK, &previous_, nullptr); }

void SignalsBlocked::ForgetBrokenPipe() const {
  sigset_t broken;
  sigemptyset(&broken);
  sigaddset(&broken, SIGPIPE);
  const timespec at_once{};
  if (sigismember(&previous_, SIGPIPE) == 0) sigtimedwait(&broken, nullptr, &at_once);
}

Maybe<void> StartBackgroundThread(const char* name, std::function<void()> body) {
  const SignalsBlocked blocked;
  return CatchExceptions([&] {
    std::thread thread(std::move(body));
    pthread_setname_np(thread.native_handle(), name);
    thread.detach();
    return Ok();
  });
}

}  // namespace oneflow
