#include "oneflow/core/comm/group.h"

#include <algorithm>
#include <map>
#include <mutex>
#include <numeric>

#include "oneflow/core/comm/call.h"

namespace oneflow::comm {
namespace {

// Returns the channel's state, and creates it on first use.
Group::State* StateOf(ChannelId channel, std::vector<int> ranks, int rank) {
  static auto& mutex = *new std::mutex;
  static auto& states = *new std::map<ChannelId, Group::State>;
  const auto place = std::find(ranks.begin(), ranks.end(), rank);
  const int index = place != ranks.end() ? static_cast<int>(place - ranks.begin()) : -1;
  const std::lock_guard lock(mutex);
  return &states.try_emplace(channel, Group::State{channel, std::move(ranks), index}).first->second;
}

Maybe<std::vector<int>> SortMembers(Group world, Int64List ranks) {
  CHECK_OR_RETURN(!ranks.empty()) << Error::ValueError() << "ranks must hold at least one rank";
  std::vector<int64_t> sorted(ranks.begin(), ranks.end());
  std::sort(sorted.begin(), sorted.end());
  std::vector<int> members;
  for (const int64_t rank : sorted) {
    CHECK_OR_RETURN(members.empty() || members.back() != rank)
        << Error::ValueError() << "rank " << rank << " is in ranks twice";
    members.push_back(JUST(world.IndexOf(rank, "each of ranks")));
  }
  return members;
}

}  // namespace

Maybe<Group> Group::World() {
  const Job& job = *JUST(ThisJob());
  static State* const world = [&] {
    std::vector<int> ranks(job.world_size);
    std::iota(ranks.begin(), ranks.end(), 0);
    return StateOf(kWorldChannel, std::move(ranks), job.rank);
  }();
  return Group(world);
}

Maybe<Group> Group::Pair(int source, int target) {
  return Group(StateOf(PairChannel(source, target), {source, target}, JUST(ThisJob())->rank));
}

Maybe<Group> Group::Of(Int64List ranks) {
  const Group world = JUST(World());
  std::vector<int> members = JUST(SortMembers(world, ranks));
  if (members == world.ranks()) return world;
  const ChannelId channel = HashedChannel(MixInto(0, Shape(members.begin(), members.end())));
  const Group group(StateOf(channel, std::move(members), world.index()));
  if (group.size() > 1 && group.index() >= 0) {
    Coordinator* const coordinator = JUST(Coordinator::Get());
    const std::lock_guard lock(coordinator->mutex());
    coordinator->Register(channel, group.ranks());
  }
  return group;
}

Maybe<Group> Group::Create(Int64List ranks) {
  const Group world = JUST(World());
  std::vector<int> members = JUST(SortMembers(world, ranks));
  const std::vector<int64_t> sorted(members.begin(), members.end());
  Descriptor descriptor = Descriptor::Of(Collective::kNewGroup);
  descriptor.SetShape(sorted);
  descriptor.fingerprint = MixInto(0, sorted);
  // The call has the same number on every rank, so that number can identify the new channel.
  static std::atomic<ChannelId> single_rank_groups{0};
  ChannelId channel = 0;
  JUST(Call::Run(world, descriptor, [&](Call& call) {
    channel = world.size() > 1 ? call.id().number : ++single_rank_groups;
    if (world.size() > 1) {
      const std::lock_guard lock(call.coordinator().mutex());
      call.coordinator().Register(channel, members);
    }
    return Ok();
  }));
  return Group(StateOf(channel, std::move(members), world.index()));
}

Maybe<int> Group::IndexOf(int64_t rank, const char* name) const {
  const auto place = std::find(ranks().begin(), ranks().end(), rank);
  CHECK_OR_RETURN(place != ranks().end())
      << Error::ValueError() << name << " must be in the group, which has " << NameRanks(ranks())
      << ", but got " << rank;
  return static_cast<int>(place - ranks().begin());
}

}  // namespace oneflow::comm
