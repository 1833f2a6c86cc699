// The hosts exchange their addresses over our own connections, because Gloo's store would keep an
// address for every pair of them in one place.
#include "oneflow/core/comm/transport/tcp/gloo.h"

#include <gloo/allgather.h>
#include <gloo/allreduce.h>
#include <gloo/broadcast.h>
#include <gloo/transport/tcp/device.h>
#include <sys/eventfd.h>

#include <array>
#include <cstdlib>
#include <cstring>
#include <future>

#include "oneflow/core/comm/transport/tcp/batch_scheduling.h"
#include "oneflow/core/comm/transport/tcp/gloo_context.h"
#include "oneflow/core/common/background_thread.h"

namespace oneflow::comm {
namespace {

using Connections = gloo::transport::Context;

// Up to this size, all_reduce halves and doubles, in 2 log2(hosts) steps. A ring takes 2 * hosts
// steps, but overlaps its transfers with the arithmetic.
constexpr int64_t kMaxHalvingBytes = 1 << 20;
constexpr int kMessageSlot = 0;

// Gloo takes the size of an element from a type.
template <size_t kSize>
void SetElements(gloo::AllreduceOptions& options, Piece piece, int64_t element_size) {
  if constexpr (kSize > 1) {
    if (element_size != kSize) return SetElements<kSize / 2>(options, piece, element_size);
  }
  options.setOutput(reinterpret_cast<std::array<std::byte, kSize>*>(piece.data),
                    piece.size / kSize);
}

class ConnectedGloo final : public Gloo {
 public:
  explicit ConnectedGloo(std::shared_ptr<GlooContext> context) : context_(std::move(context)) {}

  Maybe<void> AllReduce(Call& call, Piece piece, int64_t element_size, Merge merge) override {
    return context_->Run(call, [&] {
      gloo::AllreduceOptions options(context_);
      SetElements<SizeOf(DType::kComplex128)>(options, piece, element_size);
      options.setReduceFunction(merge);
      options.setAlgorithm(piece.size <= kMaxHalvingBytes
                               ? gloo::AllreduceOptions::Algorithm::BCUBE
                               : gloo::AllreduceOptions::Algorithm::RING);
      gloo::allreduce(options);
    });
  }

  Maybe<void> Broadcast(Call& call, Piece piece, int root_host) override {
    return context_->Run(call, [&] {
      gloo::BroadcastOptions options(context_);
      options.setOutput(piece.data, piece.size);
      options.setRoot(root_host);
      gloo::broadcast(options);
    });
  }

  Maybe<void> AllGather(Call& call, Piece piece) override {
    return context_->Run(call, [&] {
      gloo::AllgatherOptions options(context_);
      options.setOutput(piece.data, piece.size);
      gloo::allgather(options);
    });
  }

  Maybe<void> Exchange(Call& call, absl::Span<const Message> sends,
                       absl::Span<const Message> receives) override {
    return context_->Run(call, [&] {
      std::vector<std::unique_ptr<gloo::transport::UnboundBuffer>> buffers;
      const auto add = [&](Piece piece) {
        return buffers.emplace_back(context_->createUnboundBuffer(piece.data, piece.size)).get();
      };
      for (const auto& [host, piece] : receives) add(piece)->recv(host, kMessageSlot);
      for (const auto& [host, piece] : sends) add(piece)->send(host, kMessageSlot);
      for (size_t i = 0; i < buffers.size(); ++i)
        i < receives.size() ? buffers[i]->waitRecv() : buffers[i]->waitSend();
    });
  }

 private:
  std::shared_ptr<GlooContext> context_;
};

// The device owns a thread, so it is never destroyed.
Maybe<gloo::transport::Device*> SharedDevice(const Address& here) {
  static auto& device = *new std::shared_ptr<gloo::transport::Device>;
  static auto& mutex = *new std::mutex;
  const std::lock_guard lock(mutex);
  if (device != nullptr) return device.get();
  gloo::transport::tcp::attr place;
  place.hostname = here.host();
  if (const char* const interface = std::getenv("GLOO_SOCKET_IFNAME");
      interface != nullptr && !here.is_private())
    place.iface.assign(interface, std::strcspn(interface, ","));  // The first of a list.
  const SignalsBlocked blocked;
  const BatchScheduling inherited;
  device = gloo::transport::tcp::CreateDevice(place);
  return device.get();
}

// This blocks until the peers connect, so it runs on a thread that can be abandoned.
std::string ConnectPairs(Connections& context, const std::vector<std::string>& addresses,
                         std::atomic<int>& host) {
  try {
    for (int other = 0; other < context.size; ++other) {
      if (other == context.rank) continue;
      host = other;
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

Maybe<std::unique_ptr<Gloo>> ConnectAsLeader(Call& call, const std::vector<int>& leaders) {
  const auto host_of = [&](int member) {
    return static_cast<int>(std::ranges::lower_bound(leaders, member) - leaders.begin());
  };
  const auto hosts = static_cast<int>(leaders.size());
  std::vector<int> ranks = leaders;
  for (int& member : ranks) member = call.group().ranks()[member];
  // Gloo's device needs a few descriptors of its own.
  JUST(CheckRoomForSockets(hosts + 8));
  const std::shared_ptr<Connections> connections =
      JUST(SharedDevice(*call.coordinator().address()))
          ->createContext(host_of(call.index()), hosts);
  connections->setTimeout(kGlooTimeout);
  const auto listen_for = [&](int member) {
    if (member == call.index()) return std::string();
    const std::vector<char> bytes = connections->createPair(host_of(member))->address().bytes();
    return std::string(bytes.begin(), bytes.end());
  };
  const std::vector<std::string> addresses = JUST(call.AllToAll(leaders, listen_for));

  const auto host = std::make_shared<std::atomic<int>>(call.index() == 0 ? 1 : 0);
  const auto promise = std::make_shared<std::promise<std::string>>();
  std::future<std::string> failure = promise->get_future();
  JUST(StartBackgroundThread("oneflow-connect", [=] {
    promise->set_value(ConnectPairs(*connections, addresses, *host));
  }));
  const auto awaited = [&] { return std::vector<int>{ranks[*host]}; };
  for (Wait wait(call.coordinator(), call.id());
       failure.wait_for(kTick) != std::future_status::ready;)
    JUST(wait.Check(awaited(), awaited()));
  if (const std::string symptom = failure.get(); !symptom.empty())
    return DiagnoseFailure(call, awaited(), symptom);
  try {
    return std::unique_ptr<Gloo>(
        new ConnectedGloo(std::make_shared<GlooContext>(connections, ranks)));
  } catch (const std::exception& exception) {
    return DiagnoseFailure(call, ranks, exception.what());
  }
}

}  // namespace

Maybe<std::unique_ptr<Gloo>> Gloo::Connect(Call& call, const std::vector<int>& leaders) {
  std::unique_ptr<Gloo> gloo;
  if (std::ranges::binary_search(leaders, call.index())) {
    gloo = JUST(ConnectAsLeader(call, leaders));
  } else {
    JUST(call.AllToAll({}, [](int /*member*/) { return std::string(); }));
  }
  // Without this barrier, a member with no data to move could exit before the others connect to it.
  JUST(call.Gather(""));
  JUST(call.Broadcast(""));
  return gloo;
}

}  // namespace oneflow::comm
