// Gloo's thread spins while another holds the lock of a connection. If threads outnumber the cores,
// one that wakes may preempt that holder, and the spin then lasts for a whole time slice. A thread
// with Linux's batch policy preempts no other when it wakes, and loses nothing if a core is idle.
#ifndef ONEFLOW_CORE_COMM_TRANSPORT_TCP_BATCH_SCHEDULING_H_
#define ONEFLOW_CORE_COMM_TRANSPORT_TCP_BATCH_SCHEDULING_H_

#include <sched.h>

namespace oneflow::comm {

// Gives this thread that policy for a scope, unless the program has chosen one.
class BatchScheduling {
 public:
  BatchScheduling() : is_set_(sched_getscheduler(0) == SCHED_OTHER && Set(SCHED_BATCH)) {}
  BatchScheduling(const BatchScheduling&) = delete;
  ~BatchScheduling() {
    if (is_set_) Set(SCHED_OTHER);
  }

 private:
  static bool Set(int policy) {
    const sched_param priority{};
    return sched_setscheduler(0, policy, &priority) == 0;
  }

  bool is_set_;
};

}  // namespace oneflow::comm

#endif  // ONEFLOW_CORE_COMM_TRANSPORT_TCP_BATCH_SCHEDULING_H_
