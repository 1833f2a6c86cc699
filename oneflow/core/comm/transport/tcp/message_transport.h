// The transport for small pieces in small groups, which sends them as messages over the
// coordinator's connections. That takes one hop, whereas Gloo first asks whether the receiver is
// ready.
#ifndef ONEFLOW_CORE_COMM_TRANSPORT_TCP_MESSAGE_TRANSPORT_H_
#define ONEFLOW_CORE_COMM_TRANSPORT_TCP_MESSAGE_TRANSPORT_H_

#include "oneflow/core/comm/call.h"
#include "oneflow/core/comm/transport/transport.h"

namespace oneflow::comm {

class MessageTransport final : public Transport {
 public:
  // Pieces are small, because a message is copied several times and should fit in a socket's
  // buffer.
  static constexpr int64_t kPieceBytes = 4 << 10;

  int64_t PieceBytes(bool /*is_shared*/) const override { return kPieceBytes; }
  std::byte* SendBuffer(int member, bool is_shared) override {
    return send_buffers_[is_shared ? 0 : member];
  }
  Maybe<void> Exchange(Call& call, Round& round) override;

 private:
  alignas(64) std::byte send_buffers_[kMaxDirectGroup][kPieceBytes];
  alignas(64) std::byte receive_buffers_[kMaxDirectGroup][kPieceBytes];
};

}  // namespace oneflow::comm

#endif  // ONEFLOW_CORE_COMM_TRANSPORT_TCP_MESSAGE_TRANSPORT_H_
