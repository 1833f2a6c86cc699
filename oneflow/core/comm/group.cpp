#include "oneflow/core/comm/group.h"

#include <algorithm>
#include <map>
#include <mutex>
#include <numeric>

#include "oneflow/core/comm/call.h"
#include "oneflow/core/comm/group_resources.h"
#include "oneflow/core/comm/work_queue.h"
#include "oneflow/core/common/host_language.h"
#include "oneflow/core/device/blocking_region.h"

namespace oneflow::comm {
namespace {

// Returns the channel's state, and creates it on first use.
Group::State* StateOf(ChannelId channel, std::vector<int> ranks, int rank) {
  static auto& mutex = *new std::mutex;
  static auto& states = *new std::map<ChannelId, Group::State>;
  const std::lock_guard lock(mutex);
  return &states.try_emplace(channel, channel, std::move(ranks), rank).first->second;
}

ChannelId ChannelOfMembers(uint64_t seed, const std::vector<int>& members) {
  return HashedChannel(MixInto(seed, Shape(members.begin(), members.end())));
}

Maybe<std::vector<int>> AgreeOnSurvivors(ChannelId channel) {
  const BlockingRegion region;
  Coordinator& coordinator = *JUST(Coordinator::Get());
  for (const auto start = Clock::now();; JUST(Host().check_interrupt())) {
    std::unique_lock lock(coordinator.mutex());
    const Shrinker::Progress progress = JUST(coordinator.shrinker().Advance(channel));
    if (!progress.survivors.empty()) return progress.survivors;
    CHECK_OR_RETURN(Clock::now() - start < Timeout())
        << Error(ErrorKind::kTimeout) << "timed out after " << Timeout().count()
        << " s of waiting for " << NameRanks(progress.awaited) << " in shrink_group"
        << coordinator.DescribeJoinDelay();
    coordinator.changed().wait_for(lock, kTick);
  }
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

Group::State::State(uint64_t channel, std::vector<int> members, int rank)
    : channel(channel), ranks(std::move(members)), resources(std::make_unique<GroupResources>()) {
  const auto place = std::ranges::find(ranks, rank);
  index = place != ranks.end() ? static_cast<int>(place - ranks.begin()) : -1;
}

Group::State::~State() = default;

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
  return Register(ChannelOfMembers(0, members), members);
}

Maybe<Group> Group::CreateLocally(Int64List ranks) {
  const std::vector<int> members = JUST(SortMembers(JUST(World()), ranks));
  static auto& mutex = *new std::mutex;
  static auto& counts = *new std::map<std::vector<int>, uint64_t>;
  const std::lock_guard lock(mutex);
  return Register(ChannelOfMembers(++counts[members], members), members);
}

Maybe<Group> Group::Register(ChannelId channel, std::vector<int> members) {
  const Group group(StateOf(channel, std::move(members), JUST(ThisJob())->rank));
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

Maybe<void> Group::Destroy() const { return Close(/*is_shrinking=*/false); }

Maybe<void> Group::Close(bool is_shrinking) const {
  if (size() == 1 || index() < 0) {
    state_->is_destroyed = true;
    return Ok();
  }
  JUST(Call::CheckNotNested());
  const char* const verb = is_shrinking ? "shrunk" : "destroyed";
  const BlockingRegion region;
  Coordinator& coordinator = *JUST(Coordinator::Get());
  GroupResources freed;  // It is destroyed after the mutex is released.
  std::unique_lock lock(coordinator.mutex());
  state_->is_destroyed = true;
  coordinator.BreakNext(state_->channel, Error(ErrorKind::kPeer)
                                             << "rank " << coordinator.job().rank << " has " << verb
                                             << " the group");
  while (!coordinator.IsIdle(state_->channel)) {
    coordinator.changed().wait_for(lock, kTick);
    lock.unlock();
    JUST(Host().check_interrupt());
    lock.lock();
  }
  std::swap(freed, resources());
  if (freed.queue != nullptr) freed.queue->Close();
  if (freed.nccl != nullptr && is_shrinking) freed.nccl->AbortOnClose();
  return Ok();
}

Maybe<Group> Group::Shrink() const {
  Group latest = *this;
  while (State* const successor = latest.state_->successor) latest = Group(successor);
  const int rank = JUST(ThisJob())->rank;
  JUST(latest.IndexOf(rank, "the calling rank"));
  JUST(latest.Close(/*is_shrinking=*/true));
  const ChannelId channel = latest.state_->channel;
  const std::vector<int> survivors =
      latest.size() > 1 ? JUST(AgreeOnSurvivors(channel)) : latest.ranks();
  CHECK_OR_RETURN(std::ranges::binary_search(survivors, rank))
      << Error(ErrorKind::kPeer) << "the others took rank " << rank << " for dead, and "
      << NameRanks(survivors) << " went on without it";
  const Group shrunk = JUST(Register(ChannelOfMembers(~channel, survivors), survivors));
  latest.state_->successor = shrunk.state_;
  return shrunk;
}

Maybe<void> Group::CheckNotDestroyed() const {
  CHECK_OR_RETURN(!state_->is_destroyed)
      << (state_->successor != nullptr
              ? "the group has been shrunk; pass the result of shrink_group as `group`"
              : "the group has been destroyed");
  return Ok();
}

Maybe<void> Group::CheckGpu(int device) const {
  const int used = state_->gpu;
  CHECK_OR_RETURN(used < 0 || used == device)
      << "a rank uses one GPU in a group: this one has used cuda:" << used
      << ", but got cuda:" << device;
  return Ok();
}

Maybe<int> Group::IndexOf(int64_t rank, const char* name) const {
  const auto place = std::find(ranks().begin(), ranks().end(), rank);
  CHECK_OR_RETURN(place != ranks().end())
      << Error::ValueError() << name << " must be in the group, which has " << NameRanks(ranks())
      << ", but got " << rank;
  return static_cast<int>(place - ranks().begin());
}

}  // namespace oneflow::comm
