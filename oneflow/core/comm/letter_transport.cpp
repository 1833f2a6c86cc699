#include "oneflow/core/comm/letter_transport.h"

#include <cstring>

namespace oneflow::comm {

bool LetterTransport::Suits(const Call& call, int64_t piece_bytes) {
  return call.group().state().shared_memory == nullptr && call.size() <= Call::kMaxDirectGroup &&
         piece_bytes <= kPieceBytes;
}

Maybe<void> LetterTransport::Exchange(Call& call, Round& round) {
  const auto write = [&](int member) {
    const Piece& piece = round.sends[member];
    return piece.size == 0 ? std::string()
                           : std::string(reinterpret_cast<const char*>(piece.data), piece.size);
  };
  const std::vector<std::string> letters = JUST(call.Swap(write));
  for (int member = 0; member < call.size(); ++member) {
    Piece& piece = round.receives[member];
    CHECK_OR_RETURN(std::ssize(letters[member]) == piece.size)
        << Error(ErrorKind::kPeer) << "rank " << call.group().ranks()[member]
        << " sent a damaged message";
    if (piece.data == nullptr) piece.data = inboxes_[member];
    std::memcpy(piece.data, letters[member].data(), piece.size);
  }
  return Ok();
}

}  // namespace oneflow::comm
