// Tells the other ranks when this rank skips a collective because its own argument checks failed.
// Without that, they would wait for it until they time out.
#ifndef ONEFLOW_CORE_COMM_CONTROL_SKIP_GUARD_H_
#define ONEFLOW_CORE_COMM_CONTROL_SKIP_GUARD_H_

#include <cstdint>
#include <optional>

#include "oneflow/core/comm/group.h"

namespace oneflow::comm {

// Identifies the ranks that wait for a call. Each factory is named after the op's parameter that
// determines them.
struct WaitingRanks {
  static WaitingRanks OfGroup(std::optional<Group> group) {
    return {group, std::nullopt, std::nullopt};
  }
  static WaitingRanks OfDst(int64_t dst) { return {std::nullopt, dst, std::nullopt}; }
  static WaitingRanks OfSrc(int64_t src) { return {std::nullopt, std::nullopt, src}; }

  // If none of these is set, the whole world waits.
  std::optional<Group> group;
  std::optional<int64_t> target;
  std::optional<int64_t> source;
};

// Create a guard before a collective checks its arguments.
class SkipGuard {
 public:
  SkipGuard();

  // Declines the call, which tells `waiting_ranks` that the op `name` failed on this rank. It does
  // nothing if, since the guard was created, this thread has reached Call::Run or already declined.
  void NotifySkipped(const WaitingRanks& waiting_ranks, const char* name, const Error& error) const;

  // Records that this thread has started or declined a call. Call::Run and NotifySkipped use it.
  static void Count();

 private:
  uint64_t count_before_;
};

}  // namespace oneflow::comm

#endif  // ONEFLOW_CORE_COMM_CONTROL_SKIP_GUARD_H_
