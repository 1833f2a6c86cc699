// The handshake that starts every connection, whether to the rendezvous or to another rank. The
// client sends a hello, and the server accepts or rejects it.
#ifndef ONEFLOW_CORE_COMM_NET_HANDSHAKE_H_
#define ONEFLOW_CORE_COMM_NET_HANDSHAKE_H_

#include <optional>
#include <string>
#include <string_view>

#include "oneflow/core/comm/job.h"
#include "oneflow/core/comm/net/socket.h"

namespace oneflow::comm {

// The first byte of every message.
enum class MessageType : uint8_t {
  kHello = 1,
  kAccept,
  kReject,  // The reason follows.
  kLookup,  // Asks the rendezvous for the address of a rank.
  // The rendezvous sends this once it knows the answer. It holds the rank and its address, which is
  // empty if the rank exited without joining.
  kLookupReply,
  kPayload,  // A message between ranks. The rest of it is for the coordinator.
};

struct Hello {
  int rank;
  Address address;  // The address on which that rank listens.
  int attempt;      // That of its Job.
};

std::string EncodeHello(const Job& job, const Hello& hello);
// Fails unless the sender is a rank of `job`, in this attempt or a later one. The error's text is
// safe to send back to the client.
Maybe<Hello> DecodeHello(const Job& job, std::string_view message);

std::string EncodeAccept();
std::string EncodeReject(std::string_view reason);

// The server's reply to a hello. If it neither accepts nor rejects, the server is some other
// program.
struct HandshakeReply {
  static HandshakeReply Decode(std::string_view message);

  bool is_accepted = false;
  std::optional<std::string> reject_reason;
};

}  // namespace oneflow::comm

#endif  // ONEFLOW_CORE_COMM_NET_HANDSHAKE_H_
