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
// A thread that has made no call yet, such as that of a progress bar, is not expected to make one
// after this long.
constexpr auto kTimeForOtherThreads = std::chrono::seconds(10);

std::atomic<int> issuing_threads{0};

struct IssuingThread {
  void Count() {
    if (!std::exchange(is_counted, true)) ++issuing_threads;
  }
  ~IssuingThread() { issuing_threads -= is_counted ? 1 : 0; }

  bool is_counted = false;
};
thread_local IssuingThread this_issuing_thread;

}  // namespace

int DeadlockDetector::this_rank() const { return coordinator_.job().rank; }

void DeadlockDetector::CountThisThread() { this_issuing_thread.Count(); }

void DeadlockDetector::OnProgramWaits(ChannelId channel, Clock::duration waited, int threads) {
  if (this_issuing_thread.is_counted && issuing_threads == 1 &&
      (threads == 1 || waited >= kTimeForOtherThreads))
    blocked_on_ = channel;
}

std::optional<CallId> DeadlockDetector::BlockingCall() const {
  if (!blocked_on_.has_value() || issuing_threads != 1) return std::nullopt;
  return coordinator_.RunningCall(*blocked_on_);
}

void DeadlockDetector::Probe(CallId call, const std::vector<int>& awaited) {
  waiting_[call.channel].awaited = awaited;
  SendProbe(call, ++rounds_, {});
}

std::vector<int> DeadlockDetector::FindStragglers(CallId call,
                                                  const std::vector<int>& awaited) const {
  const auto waiting = waiting_.find(call.channel);
  if (waiting == waiting_.end()) return awaited;
  const std::map<int, Reply>& replies = waiting->second.replies;
  std::vector<int> stragglers;
  for (const int rank : awaited) {
    const auto reply = replies.find(rank);
    if (reply == replies.end() || Clock::now() - reply->second.time > kReplyLifetime) {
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

void DeadlockDetector::OnLeave(ChannelId channel) {
  waiting_.erase(channel);
  if (blocked_on_ == channel) blocked_on_.reset();
}

void DeadlockDetector::OnProbe(int sender, Decoder& fields) {
  const auto round = fields.Read<uint64_t>();
  Chain chain = DecodeChain(fields);
  if (chain.empty()) return;
  const CallId call = chain.back().call;
  if (chain.size() == 1) SendReply(sender, call);

  // The chain continues only if this rank has not issued the call because another blocks it.
  const std::optional<CallId> blocking = BlockingCall();
  if (coordinator_.HasIssued(call) || !blocking.has_value() || blocking->channel == call.channel ||
      !coordinator_.CheckNotFailed(*blocking).IsOk())
    return;
  if (chain.front().rank != this_rank()) {
    if (std::exchange(forwarded_[chain.front().rank], round) != round)
      SendProbe(*blocking, round, std::move(chain));
  } else if (chain.front().call == blocking) {
    std::string reason = "the ranks wait for each other:";
    for (const Waiter& waiter : chain)
      absl::StrAppend(&reason, "\n  rank ", waiter.rank, ": ", waiter.text);
    ResolveDeadlock(chain, reason);
  }
}

void DeadlockDetector::OnProbeReply(int sender, CallId call, Decoder& fields) {
  if (!coordinator_.IsRunning(call)) return;
  Reply& reply = waiting_[call.channel].replies[sender] = {Clock::now(), {}};
  while (fields.HasMore())
    reply.ranks.push_back(fields.Read<uint32_t>() % coordinator_.job().world_size);
}

void DeadlockDetector::OnDeclined(const std::string& reason, Decoder& fields) {
  ResolveDeadlock(DecodeChain(fields), reason);
}

void DeadlockDetector::SendProbe(CallId call, uint64_t round, Chain chain) {
  const std::vector<int>& awaited = waiting_[call.channel].awaited;
  chain.push_back({this_rank(), call, coordinator_.DescriptorOf(call).ToString()});
  const std::string message =
      Encode(PayloadType::kProbe, call.channel, call.number, round) + EncodeChain(chain);
  std::set<int> targets;
  for (const std::vector<int>& ranks : {awaited, FindStragglers(call, awaited)}) {
    // Each round starts at a later position, so that every rank of a long list is probed in time.
    for (size_t i = 0; i < std::min(ranks.size(), kMaxProbed); ++i)
      targets.insert(ranks[(round * kMaxProbed + i) % ranks.size()]);
  }
  for (const int rank : targets) coordinator_.SendTo(rank, message);
}

// Tells `target` which ranks hold up `call`. Dead ranks come first, because the list is truncated.
void DeadlockDetector::SendReply(int target, CallId call) {
  const auto is_dead = [this](int rank) { return coordinator_.DeathReason(rank).has_value(); };
  std::vector<int> ranks;
  if (coordinator_.IsRunning(call)) {
    ranks = FindStragglers(call, waiting_[call.channel].awaited);
  } else if (!coordinator_.HasIssued(call)) {
    ranks.push_back(this_rank());
    // A parent knows which of its children have died, even before it issues the call itself.
    std::ranges::copy_if(coordinator_.MembersOf(call.channel), std::back_inserter(ranks), is_dead);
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
    if (cycle[i].rank == this_rank() && coordinator_.IsRunning(cycle[i].call) &&
        !coordinator_.HasIssued(blocked_call)) {
      coordinator_.Decline(blocked_call, Error(ErrorKind::kMismatch) << reason, EncodeChain(cycle));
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
