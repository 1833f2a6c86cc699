// What this rank knows of the calls in its groups. Its thread takes the other ranks' messages, and
// answers them even while the program is busy.
#ifndef ONEFLOW_CORE_COMM_CONTROL_COORDINATOR_H_
#define ONEFLOW_CORE_COMM_CONTROL_COORDINATOR_H_

#include <atomic>
#include <compare>
#include <condition_variable>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "oneflow/core/comm/control/descriptor.h"
#include "oneflow/core/comm/net/peer_connections.h"
#include "oneflow/core/comm/net/wire_format.h"

namespace oneflow::comm {

// A group, or an ordered pair of ranks. Its calls are numbered from 1.
using ChannelId = uint64_t;
inline constexpr ChannelId kWorldChannel = 0;
ChannelId PairChannel(int source, int target);
// For a group that is known by a hash of its ranks, and not by the call that made it.
ChannelId HashedChannel(uint64_t hash);

struct CallId {
  auto operator<=>(const CallId&) const = default;

  ChannelId channel = 0;
  uint64_t number = 0;
};

// Its functions need mutex(), but for Get and news.
class Coordinator final : public PeerConnections {
 public:
  // The first call starts to join the job, which has more than one rank.
  static Maybe<Coordinator*> Get();

  // The first of the members is the leader, which passes each one's news on to the others.
  void Register(ChannelId channel, std::vector<int> members);

  // This rank is in one call at a time. `call` must last until Leave.
  CallId Enter(ChannelId channel, const Descriptor& call);
  void Leave();

  // A letter is for one step of the current call.
  void SendMessage(int rank, uint32_t step, std::string_view message);
  const std::string* FindMessage(int rank, uint32_t step) const;

  // Takes this rank's turn in the channel's next call without joining it, which raises a
  // MismatchError on the others. The channel stays usable.
  void Decline(ChannelId channel, const std::string& reason);
  // Makes this call and all later ones of its channel fail, on every member.
  void Break(CallId call, const Error& error);
  // Fails if the call has been declined, or the channel broken.
  Maybe<void> CheckNotFailed(CallId call) const;

  // For an orderly exit: says which calls this rank has finished, though its data may be on its
  // way.
  void AnnounceExit();
  // Nothing, unless one of `suspects` has gone before it finished its part in the call. That one
  // may have given up because of another, so the text names every member that is known to be lost,
  // and a moment later it is complete.
  std::optional<std::string> FindDeadPeers(CallId call, const std::vector<int>& suspects);
  // Connects to the first few of them. In a larger group, the leader watches everyone.
  void WatchSome(const std::vector<int>& ranks);

  // Asks the ranks that the current call waits for what they are doing. That reveals whom they wait
  // for in turn, and any ring of ranks that wait for each other, whose calls are then declined.
  void Probe(const std::vector<int>& awaited);
  // The ranks behind the wait: each of `awaited`, or those that it has lately said it waits for.
  std::vector<int> FindStragglers(const std::vector<int>& awaited) const;

  // It grows with each message, which also notifies `changed`.
  uint64_t message_count() const { return message_count_.load(std::memory_order_acquire); }
  std::condition_variable& changed() { return changed_; }

  // Runs at every tick, on the coordinator's thread, until it is set to null.
  void SetTickCallback(std::function<void()> callback) { tick_callback_ = std::move(callback); }

 private:
  enum class PayloadType : uint8_t { kData, kDeclined, kBroken, kProbe, kProbeReply, kExiting };

  struct Channel {
    std::vector<int> members;  // Empty until it is registered.
    uint64_t entered = 0;
    std::map<uint64_t, std::string> declined;
    uint64_t broken_from = 0;  // 0 while it is whole.
    ErrorKind failure_kind = ErrorKind::kPeer;
    std::string failure;
    std::vector<std::string> unrelayed;
    std::map<int, uint64_t> finished;  // By the ranks that have said goodbye.
  };

  // A rank that waits, as one link of a chain. It waits for the next one's rank.
  struct Waiter {
    int rank;
    CallId call;
    std::string text;
  };
  using Chain = std::vector<Waiter>;

  struct Reply {
    Clock::time_point time;
    std::vector<int> ranks;
  };

  using PeerConnections::PeerConnections;

  void OnPayload(int rank, std::string_view payload) override;
  void OnTick() override;
  void OnProbe(int sender, uint64_t round, Chain chain);
  void ResolveDeadlock(const Chain& cycle, const std::string& reason);
  void DeclineCall(CallId call, const std::string& reason, const Chain& cycle);
  void Announce(ChannelId channel, const std::string& message);
  static std::string EncodeBreak(ChannelId id, const Channel& channel);
  void SendProbe(uint64_t round, Chain chain);
  Channel& ChannelOf(ChannelId id);
  bool IsWaitingIn(CallId call) const { return descriptor_ != nullptr && current_ == call; }
  static std::string EncodeChain(const Chain& chain);
  Chain DecodeChain(Decoder& decoder) const;

  std::map<ChannelId, Channel> channels_;
  std::map<std::tuple<CallId, uint32_t, int>, std::string> messages_;
  CallId current_;
  const Descriptor* descriptor_ = nullptr;  // Null between calls.
  std::vector<int> awaited_;
  std::map<int, Reply> replies_;
  uint64_t rounds_ = 0;
  std::map<int, uint64_t> forwarded_;  // The last round of each rank's probes that was passed on.
  std::atomic<uint64_t> message_count_{0};
  std::condition_variable changed_;
  std::function<void()> tick_callback_;
};

}  // namespace oneflow::comm

#endif  // ONEFLOW_CORE_COMM_CONTROL_COORDINATOR_H_
