// Where the elements of a global tensor are.
#ifndef ONEFLOW_CORE_GLOBAL_LAYOUT_H_
#define ONEFLOW_CORE_GLOBAL_LAYOUT_H_

#include <cstdint>
#include <iosfwd>
#include <string_view>

#include "oneflow/core/comm/group.h"
#include "oneflow/core/common/shape.h"

namespace oneflow {

// Some ranks, and a kind of device on each.
class Placement {
 public:
  // `type` is "cpu" or "cuda". It involves no other rank.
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

// How the ranks' pieces make up the whole: side by side, each as all of it, or as terms of a sum.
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
  // Different for each value.
  int code() const { return code_; }

  bool operator==(const Sbp&) const = default;

 private:
  explicit constexpr Sbp(int code) : code_(code) {}

  int code_;
};

struct Layout {
  // Fails if it splits a dimension that `shape` lacks.
  Maybe<void> CheckFits(Int64List shape) const;
  // The shape of a member's piece.
  Shape PieceShape(Shape whole, int member) const;

  bool operator==(const Layout&) const = default;

  Placement placement;
  Sbp sbp;
};

// A split is as even as it can be, with the longer pieces first. `member` may be `members`.
inline int64_t PieceStart(int64_t length, int64_t members, int64_t member) {
  return member * (length / members) + std::min(member, length % members);
}

inline int64_t PieceLength(int64_t length, int members, int member) {
  return length / members + (member < length % members ? 1 : 0);
}

// As in Python.
std::ostream& operator<<(std::ostream& out, Placement placement);
std::ostream& operator<<(std::ostream& out, Sbp sbp);

}  // namespace oneflow

#endif  // ONEFLOW_CORE_GLOBAL_LAYOUT_H_
