// Process groups: the sets of ranks that make collective calls together.
#ifndef ONEFLOW_CORE_COMM_GROUP_H_
#define ONEFLOW_CORE_COMM_GROUP_H_

#include <atomic>
#include <memory>
#include <optional>
#include <vector>

#include "oneflow/core/comm/job.h"
#include "oneflow/core/common/maybe.h"
#include "oneflow/core/common/shape.h"

namespace oneflow::comm {

struct GroupResources;

// A copyable handle to a group. It stays valid after Destroy.
class Group {
 public:
  struct State {
    State(uint64_t channel, std::vector<int> ranks, int rank);
    ~State();

    uint64_t channel;
    std::vector<int> ranks;
    int index;                 // This rank's index in `ranks`, or -1 if it is not a member.
    std::atomic<int> gpu{-1};  // The device of its NCCL communicator, once it has one.
    std::atomic<bool> is_destroyed{false};
    std::atomic<State*> successor{nullptr};  // What Shrink has made of it.
    std::unique_ptr<GroupResources> resources;
  };

  static Maybe<Group> World();
  // Returns the group in which `source` sends to `target`. The two ranks must differ, and this rank
  // must be one of them.
  static Maybe<Group> Pair(int source, int target);
  // Creates a new group. This is a collective: every rank of the world must call it with the same
  // ranks, though they may be listed in any order.
  static Maybe<Group> Create(Int64List ranks);
  // Like Create, but without communication. Only the members need to call it, and each must create
  // its groups of the same ranks in the same order.
  static Maybe<Group> CreateLocally(Int64List ranks);
  // Returns the group that placements use for these ranks, which is the same group every time. This
  // is not a collective.
  static Maybe<Group> Of(Int64List ranks);

  const std::vector<int>& ranks() const { return state_->ranks; }
  int size() const { return static_cast<int>(ranks().size()); }
  int index() const { return state_->index; }
  State& state() const { return *state_; }
  GroupResources& resources() const { return *state_->resources; }

  // Waits for this rank's calls in the group, and frees what they have set up. Later calls fail, on
  // the other members too. It does not wait for those members, and does nothing a second time.
  Maybe<void> Destroy() const;
  // Destroys the group, and returns a new one of the members that are alive, all of which must call
  // this. If the group has been shrunk before, it shrinks the latest result.
  Maybe<Group> Shrink() const;

  Maybe<void> CheckNotDestroyed() const;
  // Fails if this rank has used another GPU in the group.
  Maybe<void> CheckGpu(int device) const;

  bool operator==(const Group&) const = default;

  // Converts a rank to its index in the group. `name` is the argument that the error mentions.
  Maybe<int> IndexOf(int64_t rank, const char* name) const;

 private:
  explicit Group(State* state) : state_(state) {}

  // Returns the group of a channel that no call has created.
  static Maybe<Group> Register(uint64_t channel, std::vector<int> members);
  Maybe<void> Close(bool is_shrinking) const;

  State* state_;
};

}  // namespace oneflow::comm

#endif  // ONEFLOW_CORE_COMM_GROUP_H_
