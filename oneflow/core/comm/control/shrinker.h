// Lets the living members of a group agree on who they are, even while more of them die.
//
// This is consensus with a rotating coordinator, here called the arbiter: the first member that is
// not known to be dead. Each member sends the arbiter a vote, and votes again if the arbiter dies.
// The arbiter decides once each member has voted or died. Its predecessor may have told only some
// members of a decision, so a new arbiter first asks everyone, and adopts any that it is told.
//
// A member counts as dead only when its process has ended, never after a timeout. So the two sides
// of a cut network cannot both go on.
#ifndef ONEFLOW_CORE_COMM_CONTROL_SHRINKER_H_
#define ONEFLOW_CORE_COMM_CONTROL_SHRINKER_H_

#include <map>
#include <optional>
#include <set>
#include <vector>

#include "oneflow/core/comm/control/channel.h"
#include "oneflow/core/comm/net/wire_format.h"
#include "oneflow/core/common/maybe.h"

namespace oneflow::comm {

class Coordinator;

// The coordinator owns its shrinker. Every function requires the coordinator's mutex.
class Shrinker {
 public:
  struct Progress {
    std::vector<int> survivors;  // It is empty until there is a decision.
    std::vector<int> awaited;
  };

  explicit Shrinker(Coordinator& coordinator) : coordinator_(coordinator) {}

  // Takes this rank's part in the consensus on a channel as far as it can go now. Call it again
  // until there is a decision. A channel has only one.
  Maybe<Progress> Advance(ChannelId channel);

  void OnMessage(int sender, ChannelId channel, Decoder& fields);

 private:
  enum class Type : uint8_t { kVote, kQuery, kDecision };

  struct Consensus {
    std::optional<int> arbiter;  // The last one that this rank has turned to.
    std::set<int> voters;
    std::set<int> askers;  // The ranks that are owed the decision.
    std::vector<int> decision;
  };

  void Send(int rank, ChannelId channel, Type type, const std::vector<int>& ranks = {});
  void AnswerAskers(ChannelId channel, Consensus& consensus);

  Coordinator& coordinator_;
  std::map<ChannelId, Consensus> consensuses_;
};

}  // namespace oneflow::comm

#endif  // ONEFLOW_CORE_COMM_CONTROL_SHRINKER_H_
