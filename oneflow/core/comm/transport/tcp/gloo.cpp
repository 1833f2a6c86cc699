// This file uses only Gloo's pairs (connections) and buffers. Gloo's own collectives cannot be
// interrupted while they wait, and its store would keep an address for every pair of ranks in one
// place.
#include "oneflow/core/comm/transport/tcp/gloo.h"

#include <gloo/transport/context.h>
#include <gloo/transport/tcp/device.h>
#include <sys/eventfd.h>

#include <cstdlib>
#include <cstring>
#include <future>
#include <thread>

#include "absl/cleanup/cleanup.h"
#include "oneflow/core/comm/call.h"
#include "oneflow/core/common/background_thread.h"
#include "oneflow/core/device/buffer.h"

namespace oneflow::comm {
namespace {

using Context = gloo::transport::Context;
using UnboundBuffer = gloo::transport::UnboundBuffer;

// The size of the staging buffer for each direction. A round should take much longer than the
// network's latency.
constexpr int64_t kStagingBytes = 8 << 20;
constexpr int64_t kMinPieceBytes = 4 << 10;
// Our own timeout must expire first, because Gloo's would close every connection.
constexpr auto kInfiniteTimeout = std::chrono::hours(24 * 365);
// A connection usually fails because some rank has failed. This is how long to wait for the report
// of that failure, which makes a better error message.
constexpr auto kFailureReportTimeout = std::chrono::milliseconds(1200);

// The first few errors on a sentinel are ignored. The peer may have closed the connection after
// sending its last byte, and a tick can interrupt a wait even though its transfer has finished.
constexpr int kSentinelErrorsToIgnore = 8;
// Data uses slot 0. A sentinel is a receive on this slot, to which nothing is ever sent.
constexpr int kSentinelSlot = 1;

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

class Gloo final : public Transport {
 public:
  static int64_t PieceBytesFor(int members) {
    return std::max(kStagingBytes / members / 64 * 64, kMinPieceBytes);
  }

  Gloo(std::shared_ptr<Context> context, Buffer staging)
      : context_(std::move(context)), staging_(std::move(staging)), sentinels_(context_->size) {
    const SignalsBlocked blocked;
    const absl::Cleanup forget = [&] { blocked.ForgetBrokenPipe(); };
    for (int member = 0; member < context_->size; ++member) {
      if (member == context_->rank) continue;
      sentinels_[member] = context_->createUnboundBuffer(staging_.data(), 1);
      sentinels_[member]->recv(member, kSentinelSlot);
    }
  }

  int64_t PieceBytes(bool /*is_shared*/) const override { return PieceBytesFor(context_->size); }

  std::byte* SendBuffer(int member, bool is_shared) override {
    return staging_.data() + (is_shared ? 0 : member) * PieceBytes(false);
  }

  Maybe<void> Exchange(Call& call, Round& round) override {
    std::vector<Transfer> transfers;
    int member = 0;
    Maybe<void> result = Ok();
    try {
      StartAll(call, round, transfers, member);
      result = AwaitAll(call, transfers, member);
    } catch (const std::exception& exception) {
      result = DiagnoseFailure(call, {call.group().ranks()[member]}, exception.what());
    }
    for (int other = 0; other < call.size() && !result.IsOk(); ++other) {
      if (other != call.index()) context_->getPair(other)->close();
    }
    return result;
  }

 private:
  struct Transfer {
    int member;
    bool is_send;
    std::unique_ptr<UnboundBuffer> buffer;
  };

  void StartAll(Call& call, Round& round, std::vector<Transfer>& transfers, int& member) {
    // Gloo writes on this thread too, in a way that raises SIGPIPE if the other side has gone.
    const SignalsBlocked blocked;
    const absl::Cleanup forget = [&] { blocked.ForgetBrokenPipe(); };
    // Each member starts with its next neighbor, so that they do not all send to the same member at
    // once.
    for (const bool is_send : {false, true}) {
      for (int step = 1; step < call.size(); ++step) {
        member = (call.index() + (is_send ? step : call.size() - step)) % call.size();
        Start(member, is_send, (is_send ? round.sends : round.receives)[member], transfers);
      }
    }
  }

  // When a connection fails, Gloo does not wake a partly finished transfer, but it does fail a
  // receive that has not begun, such as the sentinel. This throws if that has happened.
  void CheckSentinel(int member) const {
    sentinels_[member]->abortWaitRecv();
    sentinels_[member]->waitRecv(kInfiniteTimeout);
  }

  void Start(int member, bool is_send, Piece& piece, std::vector<Transfer>& transfers) {
    if (piece.size == 0) return;
    if (piece.data == nullptr) piece.data = SendBuffer(context_->size + member, false);
    transfers.push_back({member, is_send, context_->createUnboundBuffer(piece.data, piece.size)});
    is_send ? transfers.back().buffer->send(member, 0) : transfers.back().buffer->recv(member, 0);
  }

  // Gloo has no wait that can time out harmlessly, so the coordinator's thread interrupts the
  // current wait at every tick.
  Maybe<void> AwaitAll(Call& call, const std::vector<Transfer>& transfers, int& member) const {
    std::atomic<const Transfer*> current{nullptr};
    const auto set_tick_callback = [&](std::function<void()> callback) {
      const std::lock_guard lock(call.coordinator().mutex());
      call.coordinator().SetTickCallback(std::move(callback));
    };
    set_tick_callback([&current] {
      if (const Transfer* const transfer = current)
        transfer->is_send ? transfer->buffer->abortWaitSend() : transfer->buffer->abortWaitRecv();
    });
    const absl::Cleanup stop_ticking = [&] { set_tick_callback(nullptr); };
    for (const Transfer& transfer : transfers) {
      current = &transfer;
      member = transfer.member;
      Wait wait(call.coordinator(), call.id());
      for (int sentinel_errors = 0;
           !(transfer.is_send ? transfer.buffer->waitSend(kInfiniteTimeout)
                              : transfer.buffer->waitRecv(kInfiniteTimeout));) {
        const std::vector<int> ranks = {call.group().ranks()[member]};
        JUST(wait.Check(ranks, ranks));
        try {
          CheckSentinel(member);
        } catch (const std::exception&) {
          if (++sentinel_errors > kSentinelErrorsToIgnore) throw;
        }
      }
    }
    return Ok();
  }

  std::shared_ptr<Context> context_;
  Buffer staging_;
  std::vector<std::unique_ptr<UnboundBuffer>> sentinels_;
};

// The device owns a thread, so it is never destroyed.
Maybe<gloo::transport::Device*> SharedDevice(const Address& here) {
  static auto& device = *new std::shared_ptr<gloo::transport::Device>;
  if (device != nullptr) return device.get();
  gloo::transport::tcp::attr place;
  place.hostname = here.host();
  if (const char* const interface = std::getenv("GLOO_SOCKET_IFNAME");
      interface != nullptr && !here.is_private())
    place.iface.assign(interface, std::strcspn(interface, ","));  // The first of a list.
  const SignalsBlocked blocked;
  device = gloo::transport::tcp::CreateDevice(place);
  return device.get();
}

// This blocks until the peers connect, so it runs on a thread that can be abandoned.
std::string ConnectPairs(Context& context, const std::vector<std::string>& addresses,
                         std::atomic<int>& member) {
  try {
    for (int other = 0; other < context.size; ++other) {
      if (other == context.rank) continue;
      member = other;
      context.getPair(other)->connect(
          std::vector<char>(addresses[other].begin(), addresses[other].end()));
    }
  } catch (const std::exception& exception) {
    return absl::StrCat("Gloo could not connect: ", exception.what());
  }
  return "";
}

// Later versions of Gloo end the process if they cannot accept a connection.
Maybe<void> CheckRoomForSockets(int count) {
  std::vector<FileDescriptor> taken;
  while (std::ssize(taken) < count)
    CHECK_SYSTEM_OR_RETURN(taken.emplace_back(eventfd(0, EFD_CLOEXEC)).get());
  return Ok();
}

}  // namespace

Maybe<std::unique_ptr<Transport>> ConnectGloo(Call& call) {
  // Gloo's device needs a few descriptors of its own.
  JUST(CheckRoomForSockets(call.size() + 8));
  Buffer staging = JUST(call.AllocateTogether(2 * call.size() * Gloo::PieceBytesFor(call.size())));
  const std::shared_ptr<Context> context =
      JUST(SharedDevice(*call.coordinator().address()))->createContext(call.index(), call.size());
  context->setTimeout(kInfiniteTimeout);
  const auto listen_for = [&](int member) {
    if (member == call.index()) return std::string();
    const std::vector<char> bytes = context->createPair(member)->address().bytes();
    return std::string(bytes.begin(), bytes.end());
  };
  const std::vector<std::string> addresses = JUST(call.AllToAll(listen_for));

  const auto member = std::make_shared<std::atomic<int>>(call.index() == 0 ? 1 : 0);
  const auto promise = std::make_shared<std::promise<std::string>>();
  std::future<std::string> failure = promise->get_future();
  JUST(StartBackgroundThread(
      "oneflow-connect", [=] { promise->set_value(ConnectPairs(*context, addresses, *member)); }));
  const auto awaited = [&] { return std::vector<int>{call.group().ranks()[*member]}; };
  for (Wait wait(call.coordinator(), call.id());
       failure.wait_for(kTick) != std::future_status::ready;)
    JUST(wait.Check(awaited(), awaited()));
  if (const std::string symptom = failure.get(); !symptom.empty())
    return DiagnoseFailure(call, awaited(), symptom);
  std::unique_ptr<Transport> transport;
  try {
    transport = std::make_unique<Gloo>(context, std::move(staging));
  } catch (const std::exception& exception) {
    return DiagnoseFailure(call, call.group().ranks(), exception.what());
  }
  // Without this barrier, a member with no data to move could exit before the others connect to it.
  JUST(call.Gather(""));
  JUST(call.Broadcast(""));
  return transport;
}

}  // namespace oneflow::comm
