// A rank whose own checks fail must say so, or the others would wait for it.
#ifndef ONEFLOW_CORE_COMM_CONTROL_SKIP_GUARD_H_
#define ONEFLOW_CORE_COMM_CONTROL_SKIP_GUARD_H_

#include <cstdint>
#include <optional>

#include "oneflow/core/comm/group.h"

namespace oneflow::comm {

// The ranks that wait for a call. Each function is named after the parameter that says who they
// are.
struct WaitingRanks {
  static WaitingRanks OfGroup(std::optional<Group> group) {
    return {group, std::nullopt, std::nullopt};
  }
  static WaitingRanks OfDst(int64_t dst) { return {std::nullopt, dst, std::nullopt}; }
  static WaitingRanks OfSrc(int64_t src) { return {std::nullopt, std::nullopt, src}; }

  // With none of them, it is the world.
  std::optional<Group> group;
  std::optional<int64_t> target;
  std::optional<int64_t> source;
};

// Made before a collective's checks.
class SkipGuard {
 public:
  SkipGuard();

  // Tells the audience that the op `name` has failed here, unless it got as far as its Call or they
  // have been told.
  void NotifySkipped(const WaitingRanks& waiting_ranks, const char* name, const Error& error) const;

  // For a Call, and for NotifySkipped.
  static void Count();

 private:
  uint64_t count_before_;
};

}  // namespace oneflow::comm

#endif  // ONEFLOW_CORE_COMM_CONTROL_SKIP_GUARD_H_
