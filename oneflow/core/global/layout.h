// The layout of a global tensor: its placement (which ranks hold it) and its SBP (how it is
// distributed among them). A "member" is a rank of the placement, numbered from 0, and a "piece" is
// a member's local shard. See docs/guides/global-tensors.md.
#ifndef ONEFLOW_CORE_GLOBAL_LAYOUT_H_
#define ONEFLOW_CORE_GLOBAL_LAYOUT_H_

#include <cstdint>
#include <iosfwd>
#include <string_view>

#include "oneflow/core/comm/group.h"
#include "oneflow/core/common/shape.h"

namespace oneflow {

// A set of ranks and a device type, like a one-dimensional DeviceMesh in PyTorch.
class Placement {
 public:
  // `type` is "cpu" or "cuda". Creating a placement needs no communication.
  static Maybe<Placement> Of(std::string_view type, Int64List ranks);

  Placement(comm::Group group, bool is_cuda) : group_(group), is_cuda_(is_cuda) {}

  comm::Group group() const { return group_; }
  bool is_cuda() const { return is_cuda_; }
  std::string_view type() const { return is_cuda_ ? "cuda" : "cpu"; }
  int size() const { return group_.size(); }
  bool has_this_rank() const { return group_.index() >= 0; }

  bool operator==(const Placement&) const = default;

 private:
  comm::Group group_;
  bool is_cuda_;
};

// How the shards make up the global tensor. With Split they are concatenated along a dimension,
// with Broadcast each is a full replica, and with PartialSum they are added elementwise.
class Sbp {
 public:
  static constexpr Sbp Split(int dim) { return Sbp(dim); }
  static constexpr Sbp Broadcast() { return Sbp(-1); }
  static constexpr Sbp PartialSum() { return Sbp(-2); }

  bool is_split() const { return code_ >= 0; }
  bool is_broadcast() const { return *this == Broadcast(); }
  bool is_partial() const { return *this == PartialSum(); }
  // Requires is_split().
  int dim() const { return code_; }
  // Returns an integer that uniquely identifies this SBP.
  int code() const { return code_; }

  bool operator==(const Sbp&) const = default;

 private:
  explicit constexpr Sbp(int code) : code_(code) {}

  int code_;
};

struct Layout {
  // Fails if the SBP splits a dimension that `shape` does not have.
  Maybe<void> CheckFits(Int64List shape) const;
  // Returns the shape of the shard that `member` holds of a tensor of shape `whole`.
  Shape PieceShape(Shape whole, int member) const;

  bool operator==(const Layout&) const = default;

  Placement placement;
  Sbp sbp;
};

// Returns where a member's shard starts along the split dimension. A split is as even as possible,
// with the longer shards first. With `member` equal to `members`, returns `length`.
inline int64_t PieceStart(int64_t length, int64_t members, int64_t member) {
  return member * (length / members) + std::min(member, length % members);
}

inline int64_t PieceLength(int64_t length, int members, int member) {
  return length / members + (member < length % members ? 1 : 0);
}

// These print the same text as repr() in Python.
std::ostream& operator<<(std::ostream& out, Placement placement);
std::ostream& operator<<(std::ostream& out, Sbp sbp);

}  // namespace oneflow

#endif  // ONEFLOW_CORE_GLOBAL_LAYOUT_H_
