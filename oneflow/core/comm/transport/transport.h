// The interface of the transports that move host memory between the members of a group.
#ifndef ONEFLOW_CORE_COMM_TRANSPORT_TRANSPORT_H_
#define ONEFLOW_CORE_COMM_TRANSPORT_TRANSPORT_H_

#include <cstddef>
#include <cstdint>

#include "absl/container/inlined_vector.h"
#include "oneflow/core/common/maybe.h"

namespace oneflow::comm {

class Call;

// A contiguous range of bytes that is sent to, or received from, one member.
struct Piece {
  std::byte* data = nullptr;
  int64_t size = 0;
};

// One exchange in which every member takes part. Each member sends one piece to every other member
// and receives one from it. Any piece may be empty.
struct Round {
  Round(int members, bool is_shared) : is_shared(is_shared), sends(members), receives(members) {}

  bool is_shared;  // Whether each member sends the same piece to all its receivers.
  absl::InlinedVector<Piece, 8> sends;
  // If a piece's `data` is null, Exchange points it at the transport's own copy of the received
  // bytes, which stays valid until the next round.
  absl::InlinedVector<Piece, 8> receives;
};

class Transport {
 public:
  virtual ~Transport() = default;

  // Returns the maximum size of a piece. It is a multiple of 64, and the same on every member.
  virtual int64_t PieceBytes(bool is_shared) const = 0;
  // Returns a staging buffer in which to pack the next round's piece for `member`, for data that is
  // not already contiguous in memory.
  virtual std::byte* SendBuffer(int member, bool is_shared) = 0;
  // Runs one round. Once it has returned, even with an error, it no longer accesses the pieces.
  virtual Maybe<void> Exchange(Call& call, Round& round) = 0;
};

}  // namespace oneflow::comm

#endif  // ONEFLOW_CORE_COMM_TRANSPORT_TRANSPORT_H_
