#include "oneflow/core/comm/control/skip_guard.h"

#include "oneflow/core/comm/control/coordinator.h"
#include "oneflow/core/common/host_language.h"

namespace oneflow::comm {
namespace {

constexpr size_t kMaxReasonBytes = 500;

thread_local uint64_t count = 0;

Maybe<void> Decline(const WaitingRanks& waiting_ranks, const char* name, const Error& error) {
  const Job& job = *JUST(ThisJob());
  const Group world = JUST(Group::World());
  Group group = waiting_ranks.group.value_or(world);
  if (const auto peer =
          waiting_ranks.target.has_value() ? waiting_ranks.target : waiting_ranks.source) {
    const int other = JUST(world.IndexOf(*peer, "the peer"));
    if (other == job.rank) return Ok();
    group = JUST(waiting_ranks.target.has_value() ? Group::Pair(job.rank, other)
                                                  : Group::Pair(other, job.rank));
  }
  if (group.size() == 1 || group.index() < 0) return Ok();
  const std::string line = CallingLine();
  const std::string reason = absl::StrCat(
      "a call was refused on another rank:\n  rank ", job.rank, ": ", name,
      line.empty() ? "" : " at ", line, " raised ",
      // The message of a Python exception starts with its type.
      error.kind() == ErrorKind::kForeign ? "" : std::string(Name(error.kind())) + ": ",
      error.message().substr(0, std::min(kMaxReasonBytes, error.message().find('\n'))));
  Coordinator* const coordinator = JUST(Coordinator::Get());
  const std::lock_guard lock(coordinator->mutex());
  coordinator->DeclineNext(group.state().channel, reason);
  return Ok();
}

}  // namespace

SkipGuard::SkipGuard() : count_before_(count) {}

void SkipGuard::Count() { ++count; }

void SkipGuard::NotifySkipped(const WaitingRanks& waiting_ranks, const char* name,
                              const Error& error) const {
  if (count != count_before_) return;
  Count();
  // A failure to notify the others is ignored, because the caller's own error is the one to raise.
  std::ignore = Decline(waiting_ranks, name, error);
}

}  // namespace oneflow::comm
