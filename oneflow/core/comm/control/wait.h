// How a rank waits for other ranks. A wait ends early on a timeout, the death of a peer, a declined
// call, a broken group or Ctrl-C.
#ifndef ONEFLOW_CORE_COMM_CONTROL_WAIT_H_
#define ONEFLOW_CORE_COMM_CONTROL_WAIT_H_

#include <sched.h>

#include <chrono>
#include <optional>
#include <vector>

#include "oneflow/core/comm/control/coordinator.h"

namespace oneflow::comm {

// The timeout limits each single wait, and applies to the whole process.
Maybe<void> SetTimeout(double seconds);
std::chrono::duration<double> Timeout();

// Polls `is_done` for a period too short to be worth sleeping, and returns whether it became true.
// It yields the CPU, so that ranks make progress even when they outnumber the cores.
template <typename Condition>
bool SpinUntil(const Condition& is_done) {
  constexpr int kSpinCount = 600;
  constexpr auto kYieldTime = std::chrono::microseconds(300);
  for (int spin = 0; spin < kSpinCount; ++spin) {
    if (is_done()) return true;
  }
  for (const auto deadline = Clock::now() + kYieldTime; Clock::now() < deadline; sched_yield()) {
    if (is_done()) return true;
  }
  return false;
}

// Marks the calling thread as one that runs calls in the background. The program's signal handlers
// never run on it, and its waits do not block the program.
void MarkAsBackgroundThread();
bool IsBackgroundThread();

// A thread of the program calls this at every tick while it waits for a call on `channel`, without
// the coordinator's mutex. It fails on Ctrl-C.
Maybe<void> CheckProgram(Coordinator& coordinator, ChannelId channel, Clock::duration waited);

// Tracks one wait within a running call. The waiting code sleeps for at most kTick at a time, and
// calls Check after each sleep.
class Wait {
 public:
  // Only a wait in the agreement ends when the call is canceled.
  Wait(Coordinator& coordinator, CallId call, bool is_in_agreement = false)
      : coordinator_(coordinator), call_(call), is_in_agreement_(is_in_agreement) {}

  // Returns an error if the wait should end. `awaited` holds the ranks that are being waited for
  // now. It is also an error if a rank in `needed` dies before it has finished the call. Call this
  // without the coordinator's mutex.
  Maybe<void> Check(const std::vector<int>& awaited, const std::vector<int>& needed);

 private:
  Coordinator& coordinator_;
  CallId call_;
  bool is_in_agreement_;
  Clock::time_point start_ = Clock::now();
  Clock::duration next_probe_{};
  std::optional<Clock::time_point> first_death_;
};

}  // namespace oneflow::comm

#endif  // ONEFLOW_CORE_COMM_CONTROL_WAIT_H_
