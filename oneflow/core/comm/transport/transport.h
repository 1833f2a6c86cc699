// Moves bytes of host memory among the members of a group.
#ifndef ONEFLOW_CORE_COMM_TRANSPORT_TRANSPORT_H_
#define ONEFLOW_CORE_COMM_TRANSPORT_TRANSPORT_H_

#include <cstddef>
#include <cstdint>

#include "absl/container/inlined_vector.h"
#include "oneflow/core/common/maybe.h"

namespace oneflow::comm {

class Call;

struct Piece {
  std::byte* data = nullptr;
  int64_t size = 0;
};

// One step that every member makes: a piece to and from each other member, of which any may be
// empty.
struct Round {
  Round(int members, bool is_shared) : is_shared(is_shared), sends(members), receives(members) {}

  bool is_shared;  // Whether all that a member sends is one and the same piece.
  absl::InlinedVector<Piece, 8> sends;
  // A piece without data gets the place where it has arrived, which is good until the next round.
  absl::InlinedVector<Piece, 8> receives;
};

class Transport {
 public:
  virtual ~Transport() = default;

  // The most that a piece may be. It is a multiple of 64, and the same for every member.
  virtual int64_t PieceBytes(bool is_shared) const = 0;
  // Room in which to put together a piece for the next round, if it is not in memory as it is.
  virtual std::byte* SendBuffer(int member, bool is_shared) = 0;
  // On return, even with an error, it no longer touches the pieces.
  virtual Maybe<void> Exchange(Call& call, Round& round) = 0;
};

}  // namespace oneflow::comm

#endif  // ONEFLOW_CORE_COMM_TRANSPORT_TRANSPORT_H_
