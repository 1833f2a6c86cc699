#include "oneflow/core/comm/control/wait.h"

#include <algorithm>
#include <atomic>
#include <cmath>

#include "oneflow/core/common/host_language.h"

namespace oneflow::comm {
namespace {

constexpr auto kLongestPause = std::chrono::milliseconds(500);
// A rank that has gone may have sent all that was needed, or a reason, which may still be on its
// way.
constexpr auto kLastWords = std::chrono::milliseconds(300);

std::atomic<double> timeout_seconds{600};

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

Maybe<void> Wait::Check(const std::vector<int>& awaited, const std::vector<int>& needed) {
  JUST(Host().check_interrupt());
  const std::lock_guard lock(board_.mutex());
  JUST(board_.CheckStands(call_));
  const auto now = Clock::now();
  const auto waited = now - start_;
  if (waited >= std::max<Clock::duration>(next_probe_, kTick)) {
    board_.Probe(awaited);
    board_.WatchSome(needed);
    next_probe_ = waited + std::min<Clock::duration>(waited / 2, kLongestPause);
  }

  std::vector<int> suspects = board_.Blame(awaited);
  const std::vector<int> blamed = suspects;
  suspects.insert(suspects.end(), needed.begin(), needed.end());
  const std::optional<std::string> losses = board_.FindLosses(call_, suspects);
  first_death_ = losses.has_value() ? std::optional(first_death_.value_or(now)) : std::nullopt;
  const bool is_late = waited >= Timeout();
  CHECK_OR_RETURN(!losses.has_value() || (now - *first_death_ < kLastWords && !is_late))
      << Error(ErrorKind::kPeer) << *losses;
  CHECK_OR_RETURN(!is_late) << Error(ErrorKind::kTimeout) << "timed out after " << Timeout().count()
                            << " s of waiting for "
                            << (blamed.empty() ? "a transport" : NameRanks(blamed))
                            << board_.DescribeDelay();
  return Ok();
}

}  // namespace oneflow::comm
