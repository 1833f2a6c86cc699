// The control plane of one rank: it tracks the state of the calls in this rank's groups, and
// exchanges that state with the other ranks. Its event loop receives and answers their messages
// even while the program is busy with something else.
//
// call.h defines call, member, leader and step. The coordinator adds these terms:
//
//   channel   The sequence of calls of one group, or of one ordered pair of ranks. Every member
//             counts the channel's calls, so a CallId means the same call on all of them.
//   enter     A rank enters a call when it starts it, and leaves the call when it returns.
//   decline   A rank declines a call when it uses up the call's number without taking part, because
//             its own argument checks failed or to resolve a deadlock. The call fails with a
//             MismatchError on the other members, and the channel stays usable.
//   break     A call that fails in any other way than by a mismatch breaks its channel. That call
//             and all later ones fail with a PeerError or a TimeoutError on every member.
//   announce  A member reports a decline or a break to the leader, which relays it to the others.
//   watch     A rank watches another by connecting to it, so that it notices if the other dies.
#ifndef ONEFLOW_CORE_COMM_CONTROL_COORDINATOR_H_
#define ONEFLOW_CORE_COMM_CONTROL_COORDINATOR_H_

#include <atomic>
#include <condition_variable>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "oneflow/core/comm/control/channel.h"
#include "oneflow/core/comm/control/deadlock_detector.h"
#include "oneflow/core/comm/control/descriptor.h"
#include "oneflow/core/comm/net/peer_connections.h"
#include "oneflow/core/comm/net/wire_format.h"

namespace oneflow::comm {

// A process has one coordinator. Every function but Get and message_count requires mutex().
class Coordinator final : public PeerConnections {
 public:
  // The first call starts to join the job. The job must have more than one rank.
  static Maybe<Coordinator*> Get();

  // Records the ranks of a channel's members. The first of them is the leader.
  void Register(ChannelId channel, std::vector<int> members);

  // Enters the channel's next call, which is the current call until Leave. A rank is in one call at
  // a time. `call` must stay alive until Leave.
  CallId Enter(ChannelId channel, const Descriptor& call);
  void Leave();

  // Sends `rank` the message for one step of the current call.
  void SendMessage(int rank, uint32_t step, std::string_view message);
  // Returns the message from `rank` for a step of the current call, or null if it has not arrived.
  const std::string* FindMessage(int rank, uint32_t step) const;

  // Declines the channel's next call. `reason` becomes the text of the other members' error.
  void Decline(ChannelId channel, const std::string& reason);
  // Breaks the channel, so that `call` and all later calls fail on every member.
  void Break(CallId call, const Error& error);
  // Fails if the call was declined, its channel is broken, or the rendezvous rejected this rank.
  Maybe<void> CheckNotFailed(CallId call) const;

  // Tells the connected ranks, at a normal exit, which calls this rank has finished. They then do
  // not count the exit as a failure of those calls, whose data may still be in flight.
  void AnnounceExit();
  // Returns an error text if one of `suspects` died before it finished its part in the call. That
  // rank may have exited because another one died, so the text names every member that is known to
  // be dead. This also starts to watch the members, so the list is complete a moment later.
  std::optional<std::string> FindDeadPeers(CallId call, const std::vector<int>& suspects);
  // Watches the first few of `ranks`. That is enough, because a leader watches all its members.
  void WatchSome(const std::vector<int>& ranks);

  DeadlockDetector& deadlock_detector() { return deadlock_detector_; }

  // The number of messages received so far. A thread can spin on it without taking the mutex.
  uint64_t message_count() const { return message_count_.load(std::memory_order_acquire); }
  // This is notified after each received message.
  std::condition_variable& changed() { return changed_; }

  // Runs `callback` on the event loop's thread at every tick, until it is set to null.
  void SetTickCallback(std::function<void()> callback) { tick_callback_ = std::move(callback); }

  // The remaining functions are for the deadlock detector.

  // The call that this rank entered last. Its descriptor exists only while the rank waits in it.
  CallId current_call() const { return current_; }
  const Descriptor& current_descriptor() const { return *descriptor_; }
  // Whether this rank has entered the call and has not yet left it.
  bool IsWaitingIn(CallId call) const { return descriptor_ != nullptr && current_ == call; }
  // Whether this rank has entered or declined the call, now or earlier.
  bool HasEntered(CallId call) { return ChannelOf(call.channel).entered >= call.number; }
  // The list is empty until the channel is registered.
  const std::vector<int>& MembersOf(ChannelId channel) { return ChannelOf(channel).members; }
  // Declines `call`. If it is part of a deadlock, `encoded_cycle` is added to the announcement.
  void DeclineCall(CallId call, const std::string& reason, std::string_view encoded_cycle);

 private:
  struct Channel {
    std::vector<int> members;
    uint64_t entered = 0;  // The last call that this rank has entered or declined.
    std::map<uint64_t, std::string> declined;  // The reason for each call that another declined.
    uint64_t broken_from = 0;  // The first call that fails, or 0 if the channel is not broken.
    ErrorKind failure_kind = ErrorKind::kPeer;
    std::string failure;
    std::vector<std::string> unrelayed;  // Announcements that arrived before Register.
    std::map<int, uint64_t> finished;    // The last finished call of each rank that has exited.
  };

  using PeerConnections::PeerConnections;

  void OnPayload(int rank, std::string_view payload) override;
  void OnTick() override;
  void Announce(ChannelId channel, const std::string& message);
  static std::string EncodeBreak(ChannelId id, const Channel& channel);
  Channel& ChannelOf(ChannelId id);

  std::map<ChannelId, Channel> channels_;
  std::map<std::tuple<CallId, uint32_t, int>, std::string> messages_;  // By call, step and sender.
  CallId current_;
  const Descriptor* descriptor_ = nullptr;  // Null between calls.
  DeadlockDetector deadlock_detector_{*this};
  std::atomic<uint64_t> message_count_{0};
  std::condition_variable changed_;
  std::function<void()> tick_callback_;
};

}  // namespace oneflow::comm

#endif  // ONEFLOW_CORE_COMM_CONTROL_COORDINATOR_H_
