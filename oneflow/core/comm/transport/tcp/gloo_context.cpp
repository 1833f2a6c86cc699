#include "oneflow/core/comm/transport/tcp/gloo_context.h"

#include <stdexcept>
#include <thread>

#include "absl/cleanup/cleanup.h"
#include "absl/container/inlined_vector.h"
#include "oneflow/core/common/background_thread.h"

namespace oneflow::comm {
namespace {

using gloo::transport::UnboundBuffer;

constexpr auto kFailureReportTimeout = std::chrono::milliseconds(1200);

// When a connection fails, Gloo does not wake a partly finished transfer, but it does fail a
// receive that has not begun. So each connection has a sentinel: a receive on a slot that nothing
// is sent to.
constexpr int kSentinelSlot = 1;
// The first few errors on a sentinel are ignored. The peer may have closed the connection after
// sending its last byte, and a tick can interrupt a wait even though its transfer has finished.
constexpr int kSentinelErrorsToIgnore = 8;

// Gloo writes on the calling thread too, in a way that raises SIGPIPE if the other side has gone.
void WithoutSignals(absl::FunctionRef<void()> write) {
  const SignalsBlocked blocked;
  try {
    write();
  } catch (...) {
    blocked.ForgetBrokenPipe();
    throw;
  }
  blocked.ForgetBrokenPipe();
}

}  // namespace

Error DiagnoseFailure(Call& call, const std::vector<int>& ranks, const std::string& symptom) {
  Wait wait(call.coordinator(), call.id());
  for (const auto deadline = Clock::now() + kFailureReportTimeout; Clock::now() < deadline;
       std::this_thread::sleep_for(kTick)) {
    if (Maybe<void> checked = wait.Check(ranks, call.group().ranks()); !checked.IsOk())
      return std::move(checked).error();
  }
  return Error(ErrorKind::kPeer) << "the connection to " << NameRanks(ranks)
                                 << " failed: " << symptom;
}

class GlooContext::Buffer final : public UnboundBuffer {
 public:
  Buffer(GlooContext& context, void* data, size_t size)
      : UnboundBuffer(data, size),
        context_(context),
        inner_(context.connections_->createUnboundBuffer(data, size)) {}

  // If the collective is being left early, the connections must stop using the memory first.
  ~Buffer() override {
    if (!senders_.empty() || !receivers_.empty()) context_.CloseConnections();
  }

  void send(int peer, uint64_t slot, size_t offset, size_t size) override {
    receivers_.push_back(context_.peer_ = peer);
    WithoutSignals([&] { inner_->send(peer, slot, offset, size); });
  }

  void recv(int peer, uint64_t slot, size_t offset, size_t size) override {
    senders_.push_back(context_.peer_ = peer);
    WithoutSignals([&] { inner_->recv(peer, slot, offset, size); });
  }

  void recv(std::vector<int> peers, uint64_t slot, size_t offset, size_t size) override {
    if (peers.size() != 1) throw std::logic_error("a receive must name one sender");
    recv(peers[0], slot, offset, size);
  }

  bool waitRecv(int* peer, std::chrono::milliseconds /*timeout*/) override {
    return Await(/*is_send=*/false, peer);
  }
  bool waitSend(int* peer, std::chrono::milliseconds /*timeout*/) override {
    return Await(/*is_send=*/true, peer);
  }
  void abortWaitRecv() override { inner_->abortWaitRecv(); }
  void abortWaitSend() override { inner_->abortWaitSend(); }

 private:
  using Peers = absl::InlinedVector<int, 4>;

  bool Await(bool is_send, int* result) {
    Peers& pending = is_send ? receivers_ : senders_;
    const auto set_waiting = [&](UnboundBuffer* buffer) {
      const std::lock_guard lock(context_.waiting_mutex_);
      context_.waiting_ = buffer;
      context_.waits_to_send_ = is_send;
    };
    set_waiting(inner_.get());
    const absl::Cleanup stop_waiting = [&] { set_waiting(nullptr); };
    context_.peer_ = pending.front();
    Wait wait(context_.call_->coordinator(), context_.call_->id());
    int peer = 0;
    for (int sentinel_errors = 0; !(is_send ? inner_->waitSend(&peer, kGlooTimeout)
                                            : inner_->waitRecv(&peer, kGlooTimeout));)
      Check(wait, pending, sentinel_errors);
    // Gloo reports only the peer of the latest of several finished transfers.
    const auto finished = std::ranges::find(pending, peer);
    pending.erase(finished != pending.end() ? finished : pending.begin());
    if (result != nullptr) *result = peer;
    return true;
  }

  void Check(Wait& wait, const Peers& pending, int& sentinel_errors) {
    std::vector<int> ranks;
    for (const int peer : pending) ranks.push_back(context_.ranks_[peer]);
    if (Maybe<void> checked = wait.Check(ranks, ranks); !checked.IsOk()) {
      context_.error_ = std::move(checked).error();
      throw std::runtime_error("the call has failed");
    }
    try {
      UnboundBuffer& sentinel = *context_.sentinels_[pending.front()];
      sentinel.abortWaitRecv();
      sentinel.waitRecv(kGlooTimeout);
    } catch (const std::exception&) {
      if (++sentinel_errors > kSentinelErrorsToIgnore) throw;
    }
  }

  GlooContext& context_;
  std::unique_ptr<UnboundBuffer> inner_;
  // The peer of each transfer that has not been waited for.
  Peers senders_;
  Peers receivers_;
};

class GlooContext::BufferFactory final : public gloo::transport::Context {
 public:
  explicit BufferFactory(GlooContext& context)
      : gloo::transport::Context(context.rank, context.size), context_(context) {}

  std::unique_ptr<gloo::transport::Pair>& getPair(int peer) override {
    return context_.connections_->getPair(peer);
  }
  std::unique_ptr<gloo::transport::Pair>& createPair(int peer) override { return getPair(peer); }
  std::unique_ptr<UnboundBuffer> createUnboundBuffer(void* data, size_t size) override {
    return std::make_unique<Buffer>(context_, data, size);
  }

 private:
  GlooContext& context_;
};

GlooContext::GlooContext(std::shared_ptr<gloo::transport::Context> connections,
                         std::vector<int> ranks)
    : gloo::Context(connections->rank, connections->size),
      connections_(std::move(connections)),
      ranks_(std::move(ranks)),
      sentinels_(size) {
  transportContext_ = std::make_shared<BufferFactory>(*this);
  for (int peer = 0; peer < size; ++peer) {
    if (peer == rank) continue;
    sentinels_[peer] = connections_->createUnboundBuffer(&sentinel_byte_, 1);
    WithoutSignals([&] { sentinels_[peer]->recv(peer, kSentinelSlot); });
  }
}

Maybe<void> GlooContext::Run(Call& call, absl::FunctionRef<void()> collective) {
  const auto set_tick_callback = [&](std::function<void()> callback) {
    const std::lock_guard lock(call.coordinator().mutex());
    call.coordinator().SetTickCallback(call.id().channel, std::move(callback));
  };
  call_ = &call;
  set_tick_callback([this] { WakeWaitingBuffer(); });
  const absl::Cleanup stop_ticking = [&] { set_tick_callback(nullptr); };
  try {
    collective();
  } catch (const std::exception& exception) {
    CloseConnections();
    if (error_.has_value()) return *std::exchange(error_, std::nullopt);
    return DiagnoseFailure(call, {ranks_[peer_]}, exception.what());
  }
  return Ok();
}

void GlooContext::WakeWaitingBuffer() {
  const std::lock_guard lock(waiting_mutex_);
  if (waiting_ != nullptr) waits_to_send_ ? waiting_->abortWaitSend() : waiting_->abortWaitRecv();
}

void GlooContext::CloseConnections() {
  for (int peer = 0; peer < size; ++peer) {
    if (peer != rank) connections_->getPair(peer)->close();
  }
}

}  // namespace oneflow::comm
