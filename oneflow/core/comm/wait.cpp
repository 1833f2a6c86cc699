#include "oneflow/core/comm/wait.h"

#include <algorithm>
#include <atomic>
#include <cmath>

#include "absl/strings/str_join.h"
#include "oneflow/core/common/host_language.h"

namespace oneflow::comm {
namespace {

constexpr auto kLongestPause = std::chrono::milliseconds(500);
// A rank that has gone may have sent all that was needed, or a reason, which may still be on its
// way.
constexpr auto kLastWords = std::chrono::milliseconds(300);

constexpr size_t kMaxWatched = 16;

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
    // In a larger group, the leader watches everyone.
    for (const int rank : absl::MakeSpan(needed).subspan(0, kMaxWatched)) board_.Watch(rank);
    next_probe_ = waited + std::min<Clock::duration>(waited / 2, kLongestPause);
  }

  std::vector<int> suspects = board_.Blame(awaited);
  const std::vector<int> blamed = suspects;
  suspects.insert(suspects.end(), needed.begin(), needed.end());
  std::set<std::string> deaths;
  for (const int rank : suspects) {
    if (const auto why = board_.WhyLost(rank, call_); why.has_value() && deaths.size() < 8)
      deaths.insert(*why);
  }
  first_death_ = deaths.empty() ? std::nullopt : std::optional(first_death_.value_or(now));
  const bool is_late = waited >= Timeout();
  CHECK_OR_RETURN(deaths.empty() || (now - *first_death_ < kLastWords && !is_late))
      << Error(ErrorKind::kPeer) << absl::StrJoin(deaths, "; ");
  CHECK_OR_RETURN(!is_late) << Error(ErrorKind::kTimeout) << "timed out after " << Timeout().count()
                            << " s of waiting for "
                            << (blamed.empty() ? "a transport" : NameRanks(blamed))
                            << board_.DescribeDelay();
  return Ok();
}

}  // namespace oneflow::comm
