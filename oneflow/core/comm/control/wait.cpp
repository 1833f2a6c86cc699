#include "oneflow/core/comm/control/wait.h"

#include <algorithm>
#include <atomic>
#include <cmath>

#include "oneflow/core/common/host_language.h"

namespace oneflow::comm {
namespace {

constexpr auto kMaxProbeInterval = std::chrono::milliseconds(500);
// A death is reported only after this delay. The dead rank's last messages may still be in flight,
// and they may complete the call or explain the failure.
constexpr auto kDeadPeerGracePeriod = std::chrono::milliseconds(300);

std::atomic<double> timeout_seconds{600};
thread_local bool is_background_thread = false;

}  // namespace

Maybe<void> SetTimeout(double seconds) {
  CHECK_OR_RETURN(seconds > 0 && std::isfinite(seconds))
      << Error::ValueError() << "seconds must be positive and finite, but got " << seconds;
  timeout_seconds = seconds;
  return Ok();
}

std::chrono::duration<double> Timeout() {
  return std::chrono::duration<double>(timeout_seconds.load());
}

void MarkAsBackgroundThread() { is_background_thread = true; }
bool IsBackgroundThread() { return is_background_thread; }

Maybe<void> CheckProgram(Coordinator& coordinator, ChannelId channel, Clock::duration waited) {
  JUST(Host().check_interrupt());
  const int threads = Host().count_threads();
  const std::lock_guard lock(coordinator.mutex());
  coordinator.deadlock_detector().OnProgramWaits(channel, waited, threads);
  return Ok();
}

Maybe<void> Wait::Check(const std::vector<int>& awaited, const std::vector<int>& needed) {
  if (!is_background_thread) JUST(CheckProgram(coordinator_, call_.channel, Clock::now() - start_));
  const std::lock_guard lock(coordinator_.mutex());
  JUST(coordinator_.CheckNotFailed(call_));
  if (is_in_agreement_) JUST(coordinator_.CheckNotCanceled(call_));
  const auto now = Clock::now();
  const auto waited = now - start_;
  if (waited >= std::max<Clock::duration>(next_probe_, kTick)) {
    coordinator_.deadlock_detector().Probe(call_, awaited);
    coordinator_.WatchSome(needed);
    next_probe_ = waited + std::min<Clock::duration>(waited / 2, kMaxProbeInterval);
  }

  const std::vector<int> stragglers =
      coordinator_.deadlock_detector().FindStragglers(call_, awaited);
  // After the agreement, a rank that another waits for may have done its part and exited.
  std::vector<int> suspects = is_in_agreement_ ? stragglers : awaited;
  suspects.insert(suspects.end(), needed.begin(), needed.end());
  const std::optional<std::string> dead_peers = coordinator_.FindDeadPeers(call_, suspects);
  first_death_ = dead_peers.has_value() ? std::optional(first_death_.value_or(now)) : std::nullopt;
  const bool is_late = waited >= Timeout();
  CHECK_OR_RETURN(!dead_peers.has_value() ||
                  (now - *first_death_ < kDeadPeerGracePeriod && !is_late))
      << Error(ErrorKind::kPeer) << *dead_peers;
  CHECK_OR_RETURN(!is_late) << Error(ErrorKind::kTimeout) << "timed out after " << Timeout().count()
                            << " s of waiting for "
                            << (stragglers.empty() ? "a transport" : NameRanks(stragglers))
                            << coordinator_.DescribeJoinDelay();
  return Ok();
}

}  // namespace oneflow::comm
