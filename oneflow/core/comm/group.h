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

// A handle to some ranks that make their calls together. A group lasts until the process ends.
class Group {
 public:
  // What its calls have set up. Only the thread that is in a Call writes the last four.
  struct State {
    uint64_t channel;
    std::vector<int> ranks;
    int index;  // This rank's place in `ranks`, or -1.
    bool is_bootstrapped = false;
    SharedMemory* shared_memory = nullptr;
    Transport* gloo = nullptr;
    Nccl* nccl = nullptr;
  };

  static Maybe<Group> World();
  // For what `source` sends to `target`. They differ, and this rank is one of them.
  static Maybe<Group> Pair(int source, int target);
  // Every rank of the world calls it with the same ranks, in any order.
  static Maybe<Group> Create(Int64List ranks);
  // The one group of these ranks that placements use. It involves no other rank.
  static Maybe<Group> Of(Int64List ranks);

  const std::vector<int>& ranks() const { return state_->ranks; }
  int size() const { return static_cast<int>(ranks().size()); }
  int index() const { return state_->index; }
  State& state() const { return *state_; }

  bool operator==(const Group&) const = default;

  // The place in the group of a rank of the world, which is the argument `name`.
  Maybe<int> IndexOf(int64_t rank, const char* name) const;

 private:
  explicit Group(State* state) : state_(state) {}

  State* state_;
};

}  // namespace oneflow::comm

#endif  // ONEFLOW_CORE_COMM_GROUP_H_
