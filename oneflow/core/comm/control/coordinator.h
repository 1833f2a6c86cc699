// The control plane of one rank: it tracks the state of the calls in this rank's groups, and
// exchanges that state with the other ranks. Its event loop receives and answers their messages
// even while the program is busy with something else.
//
// call.h defines call, member, leader and step. The coordinator adds these terms:
//
//   channel   The sequence of calls of one group, or of one ordered pair of ranks. Every member
//             counts the channel's calls, so a CallId means the same call on all of them.
//   issue     A rank issues a call when the program makes it, which gives the call its number.
//   enter     A rank enters a call once it has left the channel's earlier ones. So each channel
//             runs one call at a time, and different channels run side by side.
//   commit    A member commits to a call when it sends the message on which others may pass the
//             agreement. Until then, it can decline the call.
//   decline   A rank declines a call when it uses up the call's number without taking part: its own
//             argument checks failed, it resolves a deadlock, or a member has given up waiting. The
//             call fails on all members before any data moves, and the channel stays usable.
//   break     A call that fails in any other way than by a mismatch breaks its channel. That call
//             and all later ones fail with a PeerError or a TimeoutError on every member.
//   announce  A member reports a decline or a break to the leader, which relays it to the others.
//             It also travels along the tree, in case the leader is dead or has not joined yet.
//   watch     A rank watches another by connecting to it, so that it notices if the other dies.
#ifndef ONEFLOW_CORE_COMM_CONTROL_COORDINATOR_H_
#define ONEFLOW_CORE_COMM_CONTROL_COORDINATOR_H_

#include <atomic>
#include <condition_variable>
#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "oneflow/core/comm/control/channel.h"
#include "oneflow/core/comm/control/deadlock_detector.h"
#include "oneflow/core/comm/control/descriptor.h"
#include "oneflow/core/comm/control/shrinker.h"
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

  // Every call that is issued must be left, whether or not it was entered.
  CallId Issue(ChannelId channel);
  bool IsNext(CallId call) { return ChannelOf(call.channel).unfinished.front() == call.number; }
  // Requires IsNext. `descriptor` must stay alive until Leave.
  void Enter(CallId call, const Descriptor& descriptor);
  void Leave(CallId call);
  bool IsIdle(ChannelId channel) { return ChannelOf(channel).unfinished.empty(); }

  // Fails like CheckNotFailed. Otherwise this rank will not decline the call at another's request.
  Maybe<void> Commit(CallId call);
  bool HasCommitted(CallId call) const;

  // Sends `rank` the message for one step of a call.
  void SendMessage(CallId call, int rank, uint32_t step, std::string_view message);
  // Returns the message from `rank` for a step of a call, or null if it has not arrived.
  const std::string* FindMessage(CallId call, int rank, uint32_t step) const;
  // Drops the call's messages that wait for a connection, and returns whether there were any.
  bool DropUnsentMessages(CallId call);

  // Declines the channel's next call. `reason` becomes the text of the other members' error.
  void DeclineNext(ChannelId channel, const std::string& reason);
  // Declines `call`, which then fails with the kind and the text of `error`. If it is part of a
  // deadlock, `encoded_cycle` is added to the announcement.
  void Decline(CallId call, const Error& error, std::string_view encoded_cycle = "");
  // Asks `rank` to decline the call, which it does unless it has committed.
  void AskToDecline(int rank, CallId call, const Error& error);
  bool IsDeclined(CallId call) const;
  // Makes the thread that runs `call` give it up with `error`, if it is still in the agreement.
  void Cancel(CallId call, const Error& error) { ChannelOf(call.channel).cancellation = error; }
  // Fails with that error.
  Maybe<void> CheckNotCanceled(CallId call) const;

  // Breaks the channel, so that `call` and all later calls fail on every member.
  void Break(CallId call, const Error& error);
  // Breaks the channel from the first call that this rank has not issued.
  void BreakNext(ChannelId channel, const Error& error);
  // Fails if the call was declined, its channel is broken, or the rendezvous rejected this rank.
  Maybe<void> CheckNotFailed(CallId call) const;

  // Tells the connected ranks, at a normal exit, which calls this rank has finished. They then do
  // not count the exit as a failure of those calls, whose data may still be in flight.
  void AnnounceExit();
  // Returns an error text if one of `suspects` died before it finished its part in the call. That
  // rank may have exited because another one died, so the text names every member that is known to
  // be dead. This also starts to watch the members, so the list is complete a moment later.
  std::optional<std::string> FindDeadPeers(CallId call, const std::vector<int>& suspects);
  // Watches the first few of `ranks`. That is enough, because a parent watches its children.
  void WatchSome(const std::vector<int>& ranks);

  DeadlockDetector& deadlock_detector() { return deadlock_detector_; }
  Shrinker& shrinker() { return shrinker_; }

  // The number of messages received so far. A thread can spin on it without taking the mutex.
  uint64_t message_count() const { return message_count_.load(std::memory_order_acquire); }
  // This is notified after each received message, and when a channel's next call may enter.
  std::condition_variable& changed() { return changed_; }

  // Runs `callback` on the event loop's thread at every tick, until it is set to null.
  void SetTickCallback(ChannelId channel, std::function<void()> callback);

  // Returns the call that this rank has entered on the channel, and has not left.
  std::optional<CallId> RunningCall(ChannelId channel) const;
  bool IsRunning(CallId call) const { return RunningCall(call.channel) == call; }
  // Requires IsRunning.
  const Descriptor& DescriptorOf(CallId call) const { return *channels_.at(call.channel).running; }
  // Whether this rank has issued or declined the call, now or earlier.
  bool HasIssued(CallId call) { return ChannelOf(call.channel).issued >= call.number; }
  // The list is empty until the channel is registered.
  const std::vector<int>& MembersOf(ChannelId channel) { return ChannelOf(channel).members; }

 private:
  struct Failure {
    static Failure Decode(Decoder& decoder);

    ErrorKind kind = ErrorKind::kPeer;
    std::string text;
  };

  struct Channel {
    // Whether the call may yet run on this rank.
    bool IsPending(uint64_t number) const;

    std::vector<int> members;
    uint64_t issued = 0;              // The last call that this rank has issued or declined.
    std::deque<uint64_t> unfinished;  // The calls that it has issued and not left, in order.
    // These three describe the first of those calls, once it is entered.
    const Descriptor* running = nullptr;
    bool has_committed = false;
    std::optional<Error> cancellation;
    std::map<uint64_t, Failure> declined;  // Only pending calls have an entry.
    uint64_t broken_from = 0;  // The first call that fails, or 0 if the channel is not broken.
    Failure failure;
    std::vector<std::string> unrelayed;  // Announcements that arrived before Register.
    std::map<int, uint64_t> finished;    // The last finished call of each rank that has exited.
  };

  using PeerConnections::PeerConnections;

  void OnPayload(int rank, std::string_view payload) override;
  void OnTick() override;
  void Announce(ChannelId channel, const std::string& message);
  void Relay(ChannelId channel, std::string_view message);
  // Drops what is stored for the channel's calls from `first` to `last`.
  void Forget(ChannelId channel, uint64_t first, uint64_t last);
  static std::string EncodeBreak(ChannelId id, const Channel& channel);
  Channel& ChannelOf(ChannelId id);

  std::map<ChannelId, Channel> channels_;
  std::map<std::tuple<CallId, uint32_t, int>, std::string> messages_;  // By call, step and sender.
  DeadlockDetector deadlock_detector_{*this};
  Shrinker shrinker_{*this};
  std::atomic<uint64_t> message_count_{0};
  std::condition_variable changed_;
  std::map<ChannelId, std::function<void()>> tick_callbacks_;
};

}  // namespace oneflow::comm

#endif  // ONEFLOW_CORE_COMM_CONTROL_COORDINATOR_H_
