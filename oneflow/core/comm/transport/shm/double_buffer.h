// How members that share a block of memory pass data through it.
#ifndef ONEFLOW_CORE_COMM_TRANSPORT_SHM_DOUBLE_BUFFER_H_
#define ONEFLOW_CORE_COMM_TRANSPORT_SHM_DOUBLE_BUFFER_H_

#include <vector>

#include "absl/container/inlined_vector.h"
#include "absl/functional/function_ref.h"
#include "oneflow/core/comm/control/descriptor.h"
#include "oneflow/core/comm/transport/shm/adaptive_copy.h"
#include "oneflow/core/comm/transport/transport.h"

namespace oneflow::comm {

// The members move in steps. In each, a member fills its own slot, stamps it, and waits for all the
// others' stamps. It has two slots and uses them in turn, so that it may fill one while the others
// still read the other. So what a step yields is good until the next.
class DoubleBuffer {
 public:
  // The call that a step belongs to.
  struct CallContext {
    uint64_t number;
    // Called at every tick of a wait, with the members that have not come. An error ends the wait.
    absl::FunctionRef<Maybe<void>(const std::vector<int>& missing)> check;
  };
  using Descriptors = absl::InlinedVector<const Descriptor*, 16>;

  static size_t BytesFor(int members);
  // The memory is of that size, starts on a page, and is all zeros before any member's first step.
  DoubleBuffer(std::byte* memory, int members, int index);

  // Each is one step. The first gives every member's descriptor.
  Maybe<Descriptors> AllGatherDescriptors(const CallContext& context, const Descriptor& descriptor);
  Maybe<void> Exchange(const CallContext& context, Round& round);

  // As for a Transport.
  int64_t PieceBytes(bool is_shared) const;
  std::byte* SendBuffer(int member, bool is_shared) const {
    return PieceIn(index_, member, is_shared);
  }

 private:
  struct Header;
  struct Slot;

  Slot& SlotOf(int member) const;
  std::byte* PieceIn(int owner, int reader, bool is_shared) const;
  Maybe<void> ArriveAndWait(const CallContext& context);

  std::byte* memory_;
  int members_;
  int index_;
  int64_t data_bytes_;
  uint64_t steps_ = 0;
  AdaptiveCopy copier_;
};

}  // namespace oneflow::comm

#endif  // ONEFLOW_CORE_COMM_TRANSPORT_SHM_DOUBLE_BUFFER_H_
