#include "oneflow/core/comm/transport/tcp/message_transport.h"

#include <cstring>

namespace oneflow::comm {

Maybe<void> MessageTransport::Exchange(Call& call, Round& round) {
  const auto write = [&](int member) {
    const Piece& piece = round.sends[member];
    return piece.size == 0 ? std::string()
                           : std::string(reinterpret_cast<const char*>(piece.data), piece.size);
  };
  const std::vector<std::string> messages = JUST(call.AllToAll(MemberRange(0, call.size()), write));
  for (int member = 0; member < call.size(); ++member) {
    Piece& piece = round.receives[member];
    CHECK_OR_RETURN(std::ssize(messages[member]) == piece.size) << call.CorruptMessageError(member);
    if (piece.data == nullptr) piece.data = receive_buffers_[member];
    std::memcpy(piece.data, messages[member].data(), piece.size);
  }
  return Ok();
}

}  // namespace oneflow::comm
