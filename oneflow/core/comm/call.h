// One rank's part in one collective.
#ifndef ONEFLOW_CORE_COMM_CALL_H_
#define ONEFLOW_CORE_COMM_CALL_H_

#include <string>
#include <string_view>
#include <vector>

#include "absl/functional/function_ref.h"
#include "oneflow/core/comm/control/descriptor.h"
#include "oneflow/core/comm/control/wait.h"
#include "oneflow/core/comm/group.h"

namespace oneflow::comm {

// Members are numbered by their place in the group. Member 0 is the leader.
class Call {
 public:
  // Up to this size each member writes to every other, which takes one hop. A larger group goes
  // through its leader, which takes two hops and far fewer letters.
  static constexpr int kMaxDirectGroup = 4;

  // Waits until every member has made a call that agrees with `descriptor`, and then runs `body`.
  // A MismatchError leaves the group as it was. Any other failure breaks it, for every member.
  // This rank must be a member. The calls of its threads take turns.
  static Maybe<void> Run(Group group, const Descriptor& descriptor,
                         absl::FunctionRef<Maybe<void>(Call&)> body);

  Group group() const { return group_; }
  int size() const { return group_.size(); }
  int index() const { return group_.index(); }
  // What all the members have said, as one.
  const Descriptor& agreed() const { return *agreed_; }

  // The rest need more than one member.
  CallId id() const { return id_; }
  Coordinator& coordinator() const { return *coordinator_; }

  // Each is set up by the first call that needs it. Every member gives the same `most_bytes`: the
  // most that one of them has for another in this call.
  Maybe<Transport*> TransportForCpu(int64_t max_bytes);
  Maybe<Nccl*> TransportForCuda(int device);

  // For setting up, and for small data. Every member makes the same steps in the same order.
  // Sends each other member its own letter, and returns theirs.
  Maybe<std::vector<std::string>> AllToAll(absl::FunctionRef<std::string(int member)> write);
  // The leader gets every member's letter, and the others nothing.
  Maybe<std::vector<std::string>> Gather(std::string_view message);
  // Everyone gets the leader's.
  Maybe<std::string> Broadcast(std::string_view message);
  Error CorruptMessageError(int member) const;

 private:
  Call(Group group, Coordinator* coordinator) : group_(group), coordinator_(coordinator) {}

  Maybe<void> AgreeAndRun(const Descriptor& descriptor, absl::FunctionRef<Maybe<void>(Call&)> body,
                          bool& has_agreed);
  Maybe<Descriptor> AgreeOverSockets(const Descriptor& descriptor);
  Maybe<Descriptor> DecodeAndReconcile(const std::vector<std::string>& messages) const;
  Maybe<void> Bootstrap();
  Maybe<std::string> BroadcastAddresses(std::string message);
  void SendMessage(int member, uint32_t step, std::string_view message);
  // The letters of the members in [begin, end).
  Maybe<std::vector<std::string>> ReceiveMessages(uint32_t step, int begin, int end);

  Group group_;
  Coordinator* coordinator_;
  CallId id_;
  const Descriptor* agreed_ = nullptr;
  uint32_t steps_ = 0;
};

}  // namespace oneflow::comm

#endif  // ONEFLOW_CORE_COMM_CALL_H_
