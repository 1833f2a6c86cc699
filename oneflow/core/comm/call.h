// Runs this rank's part of one collective. The ranks first check that they all made the same call,
// and only then move data.
//
// The terms below are used throughout this folder. coordinator.h has those for handling failures.
//
//   call        One collective, or one send and its receive, as made by all the ranks of a group.
//   member      A rank of the group. Members are numbered by their index in the group, while a
//               rank is always a number in the whole job.
//   leader      Member 0.
//   descriptor  What a member says about its call: the collective, the dtype, the shape and so on.
//   agreement   The comparison of all the members' descriptors, with which every call starts.
//   bootstrap   The part of a group's first call in which the members exchange their addresses
//               and set up shared memory.
//   step        One exchange of small messages within a call, over the coordinator's connections.
//   round       One exchange of tensor data within a call, over a transport.
#ifndef ONEFLOW_CORE_COMM_CALL_H_
#define ONEFLOW_CORE_COMM_CALL_H_

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/functional/function_ref.h"
#include "oneflow/core/comm/control/descriptor.h"
#include "oneflow/core/comm/control/tree.h"
#include "oneflow/core/comm/control/wait.h"
#include "oneflow/core/comm/group.h"
#include "oneflow/core/device/buffer.h"
#include "oneflow/core/device/device.h"

namespace oneflow::comm {

class MultiHost;
class Nccl;
class SharedMemory;
class Transport;

// A call in progress. Run creates it and passes it to the collective's body.
class Call {
 public:
  using Body = absl::FunctionRef<Maybe<void>(Call&)>;

  // Waits for this rank's earlier calls in the group, and until every member has made a call that
  // agrees with `descriptor`. Then it runs `body`, which moves data on `device`. After a mismatch,
  // a timeout or an interrupt in the agreement, the group is still usable. Any other failure breaks
  // the group on every member. This rank must be a member.
  static Maybe<void> Run(Group group, const Descriptor& descriptor, Body body,
                         Device device = Device::Cpu());

  // The two halves of Run, for a group of more than one member. Issue numbers the call. RunIssued
  // must follow, on any thread. Both require the coordinator's mutex, which RunIssued releases
  // while it waits.
  static Maybe<CallId> Issue(Group group, Coordinator& coordinator);
  static Maybe<void> RunIssued(Group group, Coordinator& coordinator, CallId id,
                               std::unique_lock<std::mutex>& lock, const Descriptor& descriptor,
                               Body body);

  // Fails in a signal handler that has interrupted a call, which cannot end before the handler
  // does.
  static Maybe<void> CheckNotNested();

  Group group() const { return group_; }
  int size() const { return group_.size(); }
  int index() const { return group_.index(); }
  // The descriptors of all the members, merged into one.
  const Descriptor& agreed() const { return *agreed_; }

  // The remaining functions require a group of more than one member.
  CallId id() const { return id_; }
  Coordinator& coordinator() const { return *coordinator_; }

  // Each transport is set up by the first call that needs it. `max_bytes` is the most that any
  // member sends to any other in this call, and every member must pass the same value.
  Maybe<Transport*> TransportForCpu(int64_t max_bytes);
  Maybe<Nccl*> TransportForCuda(int device);
  // Returns what TransportForCpu would if that is a MultiHost, and otherwise null.
  Maybe<MultiHost*> MultiHostFor(int64_t max_bytes);

  // The next five functions make steps. They are meant for setup and for small data. Every member
  // must make the same steps in the same order.
  //
  // Sends each of `members` the message that `write` returns for it, and returns the message from
  // each. A member that is not among them passes an empty list.
  Maybe<std::vector<std::string>> AllToAll(const std::vector<int>& members,
                                           absl::FunctionRef<std::string(int member)> write);
  // Returns every member's message on the leader, and an empty list on the other members.
  Maybe<std::vector<std::string>> Gather(std::string_view message);
  // Returns the leader's message on every member.
  Maybe<std::string> Broadcast(std::string_view message);
  // Returns every member's message on every member.
  Maybe<std::vector<std::string>> AllGather(std::string_view message);
  // Allocates host memory on every member, in two steps, before any data has moved. If one member
  // cannot, the call is called off: it fails on all of them, and the group stays usable.
  Maybe<Buffer> AllocateTogether(int64_t size);
  bool is_called_off() const { return is_called_off_; }
  // The error to return when a message from `member` cannot be decoded.
  Error CorruptMessageError(int member) const;

 private:
  friend class Agreement;

  // It is called at every tick of a wait, with the ranks that are missing. An error ends the wait.
  using Check = absl::FunctionRef<Maybe<void>(const std::vector<int>& missing)>;

  Call(Group group, Coordinator* coordinator, CallId id)
      : group_(group), coordinator_(coordinator), id_(id) {}

  Maybe<void> AwaitTurn(std::unique_lock<std::mutex>& lock);
  Maybe<void> Bootstrap();
  // It requires the coordinator's mutex.
  void SendMessages(const std::vector<int>& members, uint32_t step, std::string_view message);
  // Waits for the messages of this step from `members`.
  Maybe<std::vector<std::string>> ReceiveMessages(uint32_t step, const std::vector<int>& members);
  Maybe<std::vector<std::string>> ReceiveMessages(uint32_t step, const std::vector<int>& members,
                                                  Check check);

  Group group_;
  Coordinator* coordinator_;
  CallId id_;
  const Descriptor* agreed_ = nullptr;
  uint32_t steps_ = 0;
  bool is_called_off_ = false;
};

// Returns the error that the other members raise when `error` ends a call on this rank.
Error ErrorForPeers(const Error& error, int rank, const Descriptor& descriptor);

}  // namespace oneflow::comm

#endif  // ONEFLOW_CORE_COMM_CALL_H_
