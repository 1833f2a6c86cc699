// The protocol by which the members of a group exchange data through a block of shared memory.
#ifndef ONEFLOW_CORE_COMM_TRANSPORT_SHM_DOUBLE_BUFFER_H_
#define ONEFLOW_CORE_COMM_TRANSPORT_SHM_DOUBLE_BUFFER_H_

#include <vector>

#include "absl/container/inlined_vector.h"
#include "absl/functional/function_ref.h"
#include "oneflow/core/comm/control/descriptor.h"
#include "oneflow/core/comm/transport/shm/adaptive_copy.h"
#include "oneflow/core/comm/transport/transport.h"

namespace oneflow::comm {

// The members advance together, one step at a time. In each step, a member fills its own slot,
// writes a sequence number to it, and waits for the same number in the slots of all the others.
// Each member alternates between two slots, so that it can fill one while the others still read the
// other. The pointers that a step returns are therefore valid until the next step.
class DoubleBuffer {
 public:
  // The call that a step belongs to.
  struct CallContext {
    uint64_t number;
    // This is called once per tick during a wait, with the members that have not arrived. If it
    // returns an error, the wait ends.
    absl::FunctionRef<Maybe<void>(const std::vector<int>& missing)> check;
  };
  using Descriptors = absl::InlinedVector<const Descriptor*, 16>;

  static size_t BytesFor(int members);
  // `memory` must have BytesFor(members) bytes and be page-aligned. It must be all zeros before any
  // member makes its first step.
  DoubleBuffer(std::byte* memory, int members, int index);

  // Each of these three functions is one step. The first returns every member's descriptor. If it
  // fails on one member, it succeeds on none: an error from `check` is ignored if all have arrived.
  Maybe<Descriptors> AllGatherDescriptors(const CallContext& context, const Descriptor& descriptor);
  Maybe<void> Exchange(const CallContext& context, Round& round);
  Maybe<void> Barrier(const CallContext& context);

  // These have the same meaning as in Transport.
  int64_t PieceBytes(bool is_shared) const;
  std::byte* SendBuffer(int member, bool is_shared) const {
    return PieceIn(index_, member, is_shared);
  }

 private:
  struct Header;
  struct Slot;

  Slot& SlotOf(int member) const;
  std::byte* PieceIn(int owner, int reader, bool is_shared) const;
  Maybe<void> ArriveAndWait(const CallContext& context, bool may_withdraw = false);
  bool TryToWithdraw(uint64_t sequence);

  std::byte* memory_;
  int members_;
  int index_;
  int64_t data_bytes_;
  uint64_t steps_ = 0;
  AdaptiveCopy copier_;
};

}  // namespace oneflow::comm

#endif  // ONEFLOW_CORE_COMM_TRANSPORT_SHM_DOUBLE_BUFFER_H_
