// How a rank waits for others: never past a deadline, a death, a refusal or Ctrl-C.
#ifndef ONEFLOW_CORE_COMM_CONTROL_WAIT_H_
#define ONEFLOW_CORE_COMM_CONTROL_WAIT_H_

#include <sched.h>

#include <chrono>
#include <optional>
#include <vector>

#include "oneflow/core/comm/control/coordinator.h"

namespace oneflow::comm {

// How long one wait may last.
Maybe<void> SetTimeout(double seconds);
std::chrono::duration<double> Timeout();

// Whether `is_done` came true within a time too short to sleep for. It yields, so that more ranks
// than cores get on too.
template <typename Condition>
bool SpinUntil(const Condition& is_done) {
  constexpr int kSpinCount = 200;
  constexpr auto kYieldTime = std::chrono::microseconds(300);
  for (int spin = 0; spin < kSpinCount; ++spin) {
    if (is_done()) return true;
  }
  for (const auto deadline = Clock::now() + kYieldTime; Clock::now() < deadline; sched_yield()) {
    if (is_done()) return true;
  }
  return false;
}

// One wait within the current call. Its owner sleeps for a tick at most, and then calls Check.
class Wait {
 public:
  Wait(Coordinator& coordinator, CallId call) : coordinator_(coordinator), call_(call) {}

  // Fails if the wait for `awaited` should end, as it must if one of `needed` ends without having
  // finished the call. Call it without the coordinator's mutex.
  Maybe<void> Check(const std::vector<int>& awaited, const std::vector<int>& needed);

 private:
  Coordinator& coordinator_;
  CallId call_;
  Clock::time_point start_ = Clock::now();
  Clock::duration next_probe_{};
  std::optional<Clock::time_point> first_death_;
};

}  // namespace oneflow::comm

#endif  // ONEFLOW_CORE_COMM_CONTROL_WAIT_H_
