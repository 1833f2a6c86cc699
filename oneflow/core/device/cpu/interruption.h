// Lets Ctrl-C stop a long CPU kernel.
#ifndef ONEFLOW_CORE_DEVICE_CPU_INTERRUPTION_H_
#define ONEFLOW_CORE_DEVICE_CPU_INTERRUPTION_H_

#include <pthread.h>

#include <atomic>

#include "oneflow/core/common/maybe.h"

namespace oneflow::cpu {

// The state of one kernel call, shared by all the threads that work on it. A kernel that has been
// stopped leaves its output unfinished, so it must return Outcome() before anything reads that.
class Interruption {
 public:
  // Returns whether the kernel should give up. Any thread may call it. On the thread that created
  // this object, it also runs the host language's signal handlers a few times a second.
  bool ShouldStop();

  Maybe<void> Outcome() && { return std::move(outcome_); }

 private:
  pthread_t owner_ = pthread_self();
  std::atomic<bool> has_stopped_{false};
  Maybe<void> outcome_;
};

// While one exists, the kernels that this thread starts run to their end. It guards writes to
// tensors that the user can see, which must not be left half done.
class Uninterruptible {
 public:
  explicit Uninterruptible(bool applies = true);
  Uninterruptible(const Uninterruptible&) = delete;
  Uninterruptible& operator=(const Uninterruptible&) = delete;
  ~Uninterruptible() { flag_ = before_; }

 private:
  bool& flag_;
  bool before_;
};

}  // namespace oneflow::cpu

#endif  // ONEFLOW_CORE_DEVICE_CPU_INTERRUPTION_H_
