#include "oneflow/core/comm/control/skip_guard.h"

#include "oneflow/core/comm/control/coordinator.h"
#include "oneflow/core/common/host_language.h"

namespace oneflow::comm {
namespace {

constexpr size_t kMaxReasonBytes = 500;

thread_local uint64_t count = 0;

Maybe<void> Decline(const WaitingRanks& audience, const char* name, const Error& error) {
  const Job& job = *JUST(ThisJob());
  const Group world = JUST(Group::World());
  Group group = audience.group.value_or(world);
  if (const auto peer = audience.target.has_value() ? audience.target : audience.source) {
    const int other = JUST(world.IndexOf(*peer, "the peer"));
    if (other == job.rank) return Ok();
    group = JUST(audience.target.has_value() ? Group::Pair(job.rank, other)
                                             : Group::Pair(other, job.rank));
  }
  if (group.size() == 1 || group.index() < 0) return Ok();
  const std::string line = CallingLine();
  const std::string reason = absl::StrCat(
      "a call was refused on another rank:\n  rank ", job.rank, ": ", name,
      line.empty() ? "" : " at ", line, " raised ", std::string(Name(error.kind())), ": ",
      error.message().substr(0, std::min(kMaxReasonBytes, error.message().find('\n'))));
  Coordinator* const board = JUST(Coordinator::Get());
  const std::lock_guard lock(board->mutex());
  board->Decline(group.state().channel, reason);
  return Ok();
}

}  // namespace

SkipGuard::SkipGuard() : count_before_(count) {}

void SkipGuard::Count() { ++count; }

void SkipGuard::NotifySkipped(const WaitingRanks& audience, const char* name,
                              const Error& error) const {
  if (count != count_before_) return;
  Count();
  // If there is nobody to tell, the caller's own error is the one to raise.
  std::ignore = Decline(audience, name, error);
}

}  // namespace oneflow::comm
