// Process groups: the sets of ranks that make collective calls together.
#ifndef ONEFLOW_CORE_COMM_GROUP_H_
#define ONEFLOW_CORE_COMM_GROUP_H_

#include <memory>
#include <optional>
#include <vector>

#include "oneflow/core/comm/job.h"
#include "oneflow/core/common/maybe.h"
#include "oneflow/core/common/shape.h"

namespace oneflow::comm {

class Nccl;
class SharedMemory;
class Transport;

// A copyable handle to a group. A group is never destroyed.
class Group {
 public:
  // The group's identity, and what its calls have set up. Only the thread that is in a Call writes
  // the last four fields.
  struct State {
    uint64_t channel;
    std::vector<int> ranks;
    int index;  // This rank's index in `ranks`, or -1 if it is not a member.
    bool is_bootstrapped = false;
    SharedMemory* shared_memory = nullptr;
    Transport* gloo = nullptr;
    Nccl* nccl = nullptr;
  };

  static Maybe<Group> World();
  // Returns the group in which `source` sends to `target`. The two ranks must differ, and this rank
  // must be one of them.
  static Maybe<Group> Pair(int source, int target);
  // Creates a new group. This is a collective: every rank of the world must call it with the same
  // ranks, though they may be listed in any order.
  static Maybe<Group> Create(Int64List ranks);
  // Returns the group that placements use for these ranks, which is the same group every time. This
  // is not a collective.
  static Maybe<Group> Of(Int64List ranks);

  const std::vector<int>& ranks() const { return state_->ranks; }
  int size() const { return static_cast<int>(ranks().size()); }
  int index() const { return state_->index; }
  State& state() const { return *state_; }

  bool operator==(const Group&) const = default;

  // Converts a rank to its index in the group. `name` is the argument that the error mentions.
  Maybe<int> IndexOf(int64_t rank, const char* name) const;

 private:
  explicit Group(State* state) : state_(state) {}

  State* state_;
};

}  // namespace oneflow::comm

#endif  // ONEFLOW_CORE_COMM_GROUP_H_
