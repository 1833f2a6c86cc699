// The tree in which the members of a group pass messages to and from their leader, member 0. It
// bounds the connections of each member, and a message takes O(log(size)) hops.
#ifndef ONEFLOW_CORE_COMM_CONTROL_TREE_H_
#define ONEFLOW_CORE_COMM_CONTROL_TREE_H_

#include <algorithm>
#include <vector>

namespace oneflow::comm {

// More children make the tree shallower, but give a parent more messages to handle in turn.
inline constexpr int kTreeArity = 8;

// In a group of up to this size, each member sends its descriptor to every other member, which
// takes one hop instead of two.
inline constexpr int kMaxDirectGroup = 4;

// Requires a member other than the leader.
inline int ParentOf(int member) { return (member - 1) / kTreeArity; }

// Returns the members in [begin, end).
inline std::vector<int> MemberRange(int begin, int end) {
  std::vector<int> members;
  for (int member = begin; member < end; ++member) members.push_back(member);
  return members;
}

inline std::vector<int> ChildrenOf(int member, int size) {
  return MemberRange(kTreeArity * member + 1, std::min(kTreeArity * (member + 1) + 1, size));
}

// Returns the members with which `member` exchanges messages during an agreement.
inline std::vector<int> NeighborsOf(int member, int size) {
  const bool is_direct = size <= kMaxDirectGroup;
  std::vector<int> neighbors = is_direct ? MemberRange(0, size) : ChildrenOf(member, size);
  std::erase(neighbors, member);
  if (!is_direct && member > 0) neighbors.push_back(ParentOf(member));
  return neighbors;
}

}  // namespace oneflow::comm

#endif  // ONEFLOW_CORE_COMM_CONTROL_TREE_H_
