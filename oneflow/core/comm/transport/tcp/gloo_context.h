// A Gloo context whose waits end on a timeout, a death or Ctrl-C, as all our other waits do.
//
// Gloo's collectives block in the buffers that their context creates, and Gloo has no wait that can
// time out harmlessly. So this context wraps each buffer. The coordinator's thread wakes a waiting
// buffer at every tick, which then checks the call, and leaves the collective by an exception.
#ifndef ONEFLOW_CORE_COMM_TRANSPORT_TCP_GLOO_CONTEXT_H_
#define ONEFLOW_CORE_COMM_TRANSPORT_TCP_GLOO_CONTEXT_H_

#include <gloo/context.h>
#include <gloo/transport/context.h>

#include <chrono>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "oneflow/core/comm/call.h"

namespace oneflow::comm {

// Our own timeout must expire first, because Gloo's would close every connection.
inline constexpr auto kGlooTimeout = std::chrono::hours(24 * 365);

// A connection usually fails because some rank has failed. This waits a moment for the report of
// that failure, which makes a better error than Gloo's `symptom`.
Error DiagnoseFailure(Call& call, const std::vector<int>& ranks, const std::string& symptom);

class GlooContext final : public gloo::Context {
 public:
  // `connections` must be connected. `ranks` has the job's rank for each of Gloo's.
  GlooContext(std::shared_ptr<gloo::transport::Context> connections, std::vector<int> ranks);

  // Runs `collective`, which uses this context. After an error, the connections are closed.
  Maybe<void> Run(Call& call, absl::FunctionRef<void()> collective);

 private:
  class Buffer;
  class BufferFactory;

  void WakeWaitingBuffer();
  void CloseConnections();

  std::shared_ptr<gloo::transport::Context> connections_;
  std::vector<int> ranks_;
  std::byte sentinel_byte_{};
  std::vector<std::unique_ptr<gloo::transport::UnboundBuffer>> sentinels_;

  // These describe the collective that is running.
  Call* call_ = nullptr;
  int peer_ = 0;  // The one that it has dealt with last.
  std::optional<Error> error_;
  std::mutex waiting_mutex_;  // It guards the next two.
  gloo::transport::UnboundBuffer* waiting_ = nullptr;
  bool waits_to_send_ = false;
};

}  // namespace oneflow::comm

#endif  // ONEFLOW_CORE_COMM_TRANSPORT_TCP_GLOO_CONTEXT_H_
