#include "oneflow/core/comm/control/deadlock_detector.h"

#include <algorithm>
#include <set>

#include "oneflow/core/comm/control/coordinator.h"

namespace oneflow::comm {
namespace {

// Limits the ranks that one round probes, so that a large group does not become fully connected.
constexpr size_t kMaxProbed = 8;
// This is three times the longest interval between probes.
constexpr auto kReplyLifetime = std::chrono::milliseconds(1500);

}  // namespace

int DeadlockDetector::this_rank() const { return coordinator_.job().rank; }

void DeadlockDetector::Probe(const std::vector<int>& awaited) {
  awaited_ = awaited;
  SendProbe(++rounds_, {});
}

std::vector<int> DeadlockDetector::FindStragglers(const std::vector<int>& awaited) const {
  std::vector<int> stragglers;
  for (const int rank : awaited) {
    const auto reply = replies_.find(rank);
    if (reply == replies_.end() || Clock::now() - reply->second.time > kReplyLifetime) {
      stragglers.push_back(rank);
    } else {
      stragglers.insert(stragglers.end(), reply->second.ranks.begin(), reply->second.ranks.end());
    }
  }
  std::erase(stragglers, this_rank());
  std::sort(stragglers.begin(), stragglers.end());
  stragglers.erase(std::unique(stragglers.begin(), stragglers.end()), stragglers.end());
  return stragglers.empty() ? awaited : stragglers;
}

void DeadlockDetector::OnLeave() {
  awaited_.clear();
  replies_.clear();
}

void DeadlockDetector::OnProbe(int sender, Decoder& fields) {
  const auto round = fields.Read<uint64_t>();
  Chain chain = DecodeChain(fields);
  if (chain.empty()) return;
  const CallId call = chain.back().call;
  if (chain.size() == 1) SendReply(sender, call);

  // The chain continues only if this rank has not entered the call because it waits in another.
  const CallId current = coordinator_.current_call();
  if (coordinator_.HasEntered(call) || !coordinator_.IsWaitingIn(current) ||
      current.channel == call.channel || !coordinator_.CheckNotFailed(current).IsOk())
    return;
  if (chain.front().rank == this_rank()) {
    std::string reason = "the ranks wait for each other:";
    for (const Waiter& waiter : chain)
      absl::StrAppend(&reason, "\n  rank ", waiter.rank, ": ", waiter.text);
    ResolveDeadlock(chain, reason);
  } else if (std::exchange(forwarded_[chain.front().rank], round) != round) {
    SendProbe(round, std::move(chain));
  }
}

void DeadlockDetector::OnProbeReply(int sender, CallId call, Decoder& fields) {
  if (!coordinator_.IsWaitingIn(call)) return;
  Reply& reply = replies_[sender] = {Clock::now(), {}};
  while (fields.HasMore())
    reply.ranks.push_back(fields.Read<uint32_t>() % coordinator_.job().world_size);
}

void DeadlockDetector::OnDeclined(const std::string& reason, Decoder& fields) {
  ResolveDeadlock(DecodeChain(fields), reason);
}

void DeadlockDetector::SendProbe(uint64_t round, Chain chain) {
  const CallId call = coordinator_.current_call();
  chain.push_back({this_rank(), call, coordinator_.current_descriptor().ToString()});
  const std::string message =
      Encode(PayloadType::kProbe, call.channel, call.number, round) + EncodeChain(chain);
  std::set<int> targets;
  for (const std::vector<int>& ranks : {awaited_, FindStragglers(awaited_)}) {
    // Each round starts at a later position, so that every rank of a long list is probed in time.
    for (size_t i = 0; i < std::min(ranks.size(), kMaxProbed); ++i)
      targets.insert(ranks[(round * kMaxProbed + i) % ranks.size()]);
  }
  for (const int rank : targets) coordinator_.SendTo(rank, message);
}

// Tells `target` which ranks hold up `call`. Dead ranks come first, because the list is truncated.
void DeadlockDetector::SendReply(int target, CallId call) {
  const auto is_dead = [this](int rank) { return coordinator_.DeathReason(rank).has_value(); };
  std::vector<int> ranks = coordinator_.IsWaitingIn(call) ? awaited_ : std::vector<int>();
  if (!coordinator_.HasEntered(call)) {
    ranks.push_back(this_rank());
    // The leader knows which members have died, even before it enters the call itself.
    const std::vector<int>& members = coordinator_.MembersOf(call.channel);
    if (members.size() > 1 && members[0] == this_rank())
      std::copy_if(members.begin(), members.end(), std::back_inserter(ranks), is_dead);
  }
  std::stable_partition(ranks.begin(), ranks.end(), is_dead);
  std::string reply = Encode(PayloadType::kProbeReply, call.channel, call.number);
  for (size_t i = 0; i < std::min(ranks.size(), kMaxProbed); ++i) AppendField(reply, ranks[i]);
  coordinator_.SendTo(target, reply);
}

// Declines the call of the cycle that waits for this rank. The announcement carries the cycle, so
// the rank that waits in that call does the same, and so on around the cycle.
void DeadlockDetector::ResolveDeadlock(const Chain& cycle, const std::string& reason) {
  for (size_t i = 0; i < cycle.size(); ++i) {
    const CallId blocked_call = cycle[(i + cycle.size() - 1) % cycle.size()].call;
    if (cycle[i].rank == this_rank() && coordinator_.IsWaitingIn(cycle[i].call) &&
        !coordinator_.HasEntered(blocked_call)) {
      coordinator_.DeclineCall(blocked_call, reason, EncodeChain(cycle));
    }
  }
}

std::string DeadlockDetector::EncodeChain(const Chain& chain) {
  std::string bytes;
  for (const Waiter& waiter : chain)
    bytes += Encode(waiter.rank, waiter.call.channel, waiter.call.number, waiter.text);
  return bytes;
}

DeadlockDetector::Chain DeadlockDetector::DecodeChain(Decoder& decoder) const {
  Chain chain;
  while (decoder.HasMore() && std::ssize(chain) < coordinator_.job().world_size) {
    chain.push_back({decoder.Read<int>(),
                     {decoder.Read<ChannelId>(), decoder.Read<uint64_t>()},
                     std::string(decoder.ReadText())});
  }
  return decoder.ok() ? chain : Chain();
}

}  // namespace oneflow::comm
