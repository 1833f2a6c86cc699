// Finds out which ranks hold up a call, and detects ranks that wait for each other.
//
// This is edge chasing, as in the Chandy-Misra-Haas algorithm. A rank that has waited for a moment
// sends a probe to the ranks that it waits for. Each replies with the ranks that hold up the call,
// as far as it knows. A rank that has not issued the call because it is blocked on another channel
// also adds itself to the probe's chain, and forwards the probe to the ranks that it waits for.
//
// A probe that returns to its origin has found a cycle. Each rank in the cycle then declines the
// call that waits for it, so all the calls fail with a MismatchError and the channels stay usable.
//
// A rank is blocked if its program waits for a call, and has no other thread that may be expected
// to issue one. A call that only runs in the background does not block it.
#ifndef ONEFLOW_CORE_COMM_CONTROL_DEADLOCK_DETECTOR_H_
#define ONEFLOW_CORE_COMM_CONTROL_DEADLOCK_DETECTOR_H_

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "oneflow/core/comm/control/channel.h"
#include "oneflow/core/comm/net/event_loop.h"
#include "oneflow/core/comm/net/wire_format.h"

namespace oneflow::comm {

class Coordinator;

// The coordinator owns its detector. Every function requires the coordinator's mutex.
class DeadlockDetector {
 public:
  explicit DeadlockDetector(Coordinator& coordinator) : coordinator_(coordinator) {}

  // Records that the calling thread issues calls, for as long as it lives. It needs no mutex.
  static void CountThisThread();
  // A thread of the program calls this at every tick while it waits for a call on `channel`.
  // `threads` is the number of the program's threads.
  void OnProgramWaits(ChannelId channel, Clock::duration waited, int threads);
  void OnProgramResumes() { blocked_on_.reset(); }

  // Sends a new round of probes. `awaited` holds the ranks that the running call waits for.
  void Probe(CallId call, const std::vector<int>& awaited);
  // Returns the ranks that are the cause of the wait. A rank in `awaited` that has recently replied
  // to a probe is replaced by the ranks that its reply named.
  std::vector<int> FindStragglers(CallId call, const std::vector<int>& awaited) const;

  // The coordinator calls these when a running call ends, and when a message arrives. `fields`
  // holds the part of the message that has not been read yet.
  void OnLeave(ChannelId channel);
  void OnProbe(int sender, Decoder& fields);
  void OnProbeReply(int sender, CallId call, Decoder& fields);
  void OnDeclined(const std::string& reason, Decoder& fields);

 private:
  // A rank that waits in a call. In a chain, each waiter waits for the rank of the next one.
  struct Waiter {
    int rank;
    CallId call;
    std::string text;  // The call's descriptor, for the error message.
  };
  using Chain = std::vector<Waiter>;

  struct Reply {
    Clock::time_point time;
    std::vector<int> ranks;
  };

  // What is known of the running call of a channel.
  struct Waiting {
    std::vector<int> awaited;
    std::map<int, Reply> replies;  // The latest reply of each rank.
  };

  int this_rank() const;
  // Returns the call that blocks this rank.
  std::optional<CallId> BlockingCall() const;
  void SendProbe(CallId call, uint64_t round, Chain chain);
  void SendReply(int target, CallId call);
  void ResolveDeadlock(const Chain& cycle, const std::string& reason);
  static std::string EncodeChain(const Chain& chain);
  Chain DecodeChain(Decoder& decoder) const;

  Coordinator& coordinator_;
  std::map<ChannelId, Waiting> waiting_;
  std::optional<ChannelId> blocked_on_;
  uint64_t rounds_ = 0;
  std::map<int, uint64_t> forwarded_;  // The last round that was forwarded for each origin rank.
};

}  // namespace oneflow::comm

#endif  // ONEFLOW_CORE_COMM_CONTROL_DEADLOCK_DETECTOR_H_
