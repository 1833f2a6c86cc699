// How a connection starts, to the rendezvous or to another rank. The caller says hello, and is
// welcomed or refused.
#ifndef ONEFLOW_CORE_COMM_NET_HANDSHAKE_H_
#define ONEFLOW_CORE_COMM_NET_HANDSHAKE_H_

#include <optional>
#include <string>
#include <string_view>

#include "oneflow/core/comm/job.h"
#include "oneflow/core/comm/net/socket.h"

namespace oneflow::comm {

// The first byte of a message.
enum class MessageType : uint8_t {
  kHello = 1,
  kAccept,
  kReject,       // Then the reason.
  kLookup,       // To the rendezvous: a rank.
  kLookupReply,  // Its answer, once there is one: the rank, and its address or nothing if it has
                 // exited.
  kPayload,      // Between ranks: the rest is for the layer above.
};

struct Hello {
  int rank;
  Address address;  // Where that rank listens.
};

std::string EncodeHello(const Job& job, const Hello& hello);
// Fails unless the caller is a rank of `job`. The message is fit to tell the caller.
Maybe<Hello> DecodeHello(const Job& job, std::string_view message);

std::string EncodeAccept();
std::string EncodeReject(std::string_view reason);

// What a caller makes of the answer. With neither, the other end is some other program.
struct HandshakeReply {
  static HandshakeReply Decode(std::string_view message);

  bool is_accepted = false;
  std::optional<std::string> reject_reason;
};

}  // namespace oneflow::comm

#endif  // ONEFLOW_CORE_COMM_NET_HANDSHAKE_H_
