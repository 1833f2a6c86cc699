// The collectives on host memory. Data moves in rounds: each exchanges one chunk ("piece") with
// each member, small enough to fit the transport's staging buffer. Between hosts, the collectives
// of across_hosts.h take the place of rounds where they apply.
#include "oneflow/core/comm/group_resources.h"
#include "oneflow/core/common/integer_math.h"
#include "oneflow/user/kernels/comm/across_hosts.h"
#include "oneflow/user/kernels/comm/collectives.h"
#include "oneflow/user/kernels/comm/combiner.h"

namespace oneflow::kernels {
namespace {

using comm::Call;
using comm::Piece;
using comm::Round;
using comm::Transport;

// Up to this many bytes from all members together, a second round would cost more than it saves.
constexpr int64_t kMaxBytesInOneRound = 64 << 10;

// Builds and runs the rounds of one collective.
class Rounds {
 public:
  Rounds(Call& call, Transport& transport, DType dtype, bool is_shared)
      : call_(call), transport_(transport), size_(SizeOf(dtype)), round_(call.size(), is_shared) {}

  int64_t piece_length() const { return transport_.PieceBytes(round_.is_shared) / size_; }
  absl::Span<const Piece> arrived() const { return round_.receives; }

  // Send and Receive clip [first, first + length) to the tensor, and do nothing for this member.
  void Send(int member, const Elements& source, int64_t first, int64_t length) {
    const int64_t count = source.Available(first, length);
    if (member == call_.index() || count == 0) return;
    if (shared_.size == 0 || !round_.is_shared)
      shared_ = {source.Read(first, count, transport_.SendBuffer(member, round_.is_shared)),
                 count * size_};
    round_.sends[member] = shared_;
  }

  void Receive(int member, const Elements& target, int64_t first, int64_t length) {
    const int64_t count = target.Available(first, length);
    if (member == call_.index() || count == 0) return;
    round_.receives[member] = {target.DenseFrom(first), count * size_};
    landings_.push_back({member, &target, first, count});
  }

  // Receives `count` elements from every other member. Read them from arrived() after Exchange.
  void Collect(int64_t count) {
    for (int member = 0; member < call_.size(); ++member) {
      if (member != call_.index()) round_.receives[member] = {nullptr, count * size_};
    }
  }

  Maybe<void> Exchange() {
    JUST(transport_.Exchange(call_, round_));
    for (const PendingReceive& pending : landings_)
      pending.target->Write(pending.first, pending.count, round_.receives[pending.member].data);
    return Ok();
  }

  void Clear() {
    std::fill(round_.sends.begin(), round_.sends.end(), Piece());
    std::fill(round_.receives.begin(), round_.receives.end(), Piece());
    landings_.clear();
    shared_ = {};
  }

 private:
  struct PendingReceive {
    int member;
    const Elements* target;
    int64_t first;
    int64_t count;
  };

  Call& call_;
  Transport& transport_;
  int64_t size_;
  Round round_;
  Piece shared_;
  absl::InlinedVector<PendingReceive, 8> landings_;
};

// Each member that needs the result receives all members' elements, and reduces them itself.
Maybe<void> ReduceWhole(Call& call, Rounds rounds, const Combiner& combiner, const Tensor& tensor,
                        std::optional<int> root) {
  const Elements elements(tensor);
  const auto needs_it = [&](int member) { return root.value_or(member) == member; };
  for (int64_t first = 0; first < tensor.numel(); first += rounds.piece_length()) {
    const int64_t count = elements.Available(first, rounds.piece_length());
    rounds.Clear();
    for (int member = 0; member < call.size(); ++member) {
      if (needs_it(member)) rounds.Send(member, elements, first, count);
    }
    if (needs_it(call.index())) rounds.Collect(count);
    JUST(rounds.Exchange());
    if (needs_it(call.index()))
      JUST(combiner.Run(rounds.arrived(), call.index(), elements, first, elements, first, count));
  }
  return Ok();
}

// A reduce-scatter followed by an all-gather. Each member moves about twice the tensor's size,
// however many members there are.
Maybe<void> ReduceBySlices(Call& call, Transport& transport, const Combiner& combiner,
                           const Tensor& tensor) {
  const Elements elements(tensor);
  Rounds there(call, transport, tensor.dtype(), /*is_shared=*/false);
  Rounds back(call, transport, tensor.dtype(), /*is_shared=*/true);
  const int64_t slice = std::min(there.piece_length(), CeilDiv(tensor.numel(), call.size()));
  for (int64_t first = 0; first < tensor.numel(); first += slice * call.size()) {
    const int64_t own = first + call.index() * slice;
    const int64_t count = elements.Available(own, slice);
    there.Clear();
    for (int member = 0; member < call.size(); ++member)
      there.Send(member, elements, first + member * slice, slice);
    there.Collect(count);
    JUST(there.Exchange());
    JUST(combiner.Run(there.arrived(), call.index(), elements, own, elements, own, count));
    back.Clear();
    for (int member = 0; member < call.size(); ++member) {
      back.Send(member, elements, own, slice);
      back.Receive(member, elements, first + member * slice, slice);
    }
    JUST(back.Exchange());
  }
  return Ok();
}

// Returns null unless a reduction of `tensor` should run in stages. An exact one needs all its
// terms in one place.
Maybe<comm::MultiHost*> HostsToReduceOver(Call& call, const Combiner& combiner,
                                          const Tensor& tensor) {
  comm::MultiHost* const hosts = JUST(call.MultiHostFor(tensor.numel() * SizeOf(tensor.dtype())));
  return comm::IsExact(combiner.op()) ? nullptr : hosts;
}

Maybe<void> ReduceAcross(Call& call, const Combiner& combiner, const Tensor& tensor,
                         std::optional<int> root) {
  comm::MultiHost* const hosts = JUST(HostsToReduceOver(call, combiner, tensor));
  // To reduce to one of two members, it is enough that the other sends its tensor.
  if (hosts != nullptr && (!root.has_value() || call.size() > 2)) {
    const bool needs_it = root.value_or(call.index()) == call.index();
    return detail::ReduceAcrossHosts(call, *hosts, combiner.op(), {&tensor, 1},
                                     needs_it ? std::optional(0) : std::nullopt, tensor);
  }
  Transport& transport = *JUST(call.TransportForCpu(tensor.numel() * SizeOf(tensor.dtype())));
  // Two ranks move the same number of bytes with either algorithm. Over sockets, slices are still
  // faster, because they halve the additions and reuse the cache.
  const bool is_near_pair = call.size() == 2 && call.group().resources().shared_memory != nullptr;
  // With a root, only the root's tensor may change, so the others have nowhere to put a slice.
  if (root.has_value() || is_near_pair ||
      tensor.numel() <= kMaxBytesInOneRound / call.size() / SizeOf(tensor.dtype())) {
    return ReduceWhole(call, Rounds(call, transport, tensor.dtype(), /*is_shared=*/true), combiner,
                       tensor, root);
  }
  return ReduceBySlices(call, transport, combiner, tensor);
}

Maybe<void> ReduceScatter(Call& call, const Combiner& combiner, absl::Span<const Tensor> inputs,
                          const Tensor& output) {
  // With one member on each host, rounds move half as many bytes.
  comm::MultiHost* const hosts = JUST(HostsToReduceOver(call, combiner, output));
  if (hosts != nullptr && hosts->most_per_host() > 1 && detail::HasRoomForAllMembers(*hosts))
    return detail::ReduceAcrossHosts(call, *hosts, combiner.op(), inputs, call.index(), output);
  Transport& transport = *JUST(call.TransportForCpu(output.numel() * SizeOf(output.dtype())));
  Rounds rounds(call, transport, output.dtype(), /*is_shared=*/false);
  const std::vector<Elements> sources(inputs.begin(), inputs.end());
  const Elements target(output);
  for (int64_t first = 0; first < output.numel(); first += rounds.piece_length()) {
    const int64_t count = target.Available(first, rounds.piece_length());
    rounds.Clear();
    for (int member = 0; member < call.size(); ++member)
      rounds.Send(member, sources[member], first, count);
    rounds.Collect(count);
    JUST(rounds.Exchange());
    JUST(combiner.Run(rounds.arrived(), call.index(), sources[call.index()], first, target, first,
                      count));
  }
  return Ok();
}

}  // namespace

Maybe<void> detail::MoveOnCpu(Call& call, const Route& route, DType dtype) {
  const int64_t max_bytes = call.agreed().longest * SizeOf(dtype);
  if (comm::MultiHost* const hosts = JUST(call.MultiHostFor(max_bytes))) {
    if (route.pattern == Route::Pattern::kBroadcast)
      return BroadcastAcrossHosts(call, *hosts, route);
    if (route.pattern == Route::Pattern::kAllGather && HasRoomForAllMembers(*hosts))
      return AllGatherAcrossHosts(call, *hosts, route);
  }
  Rounds rounds(call, *JUST(call.TransportForCpu(max_bytes)), dtype,
                route.pattern != Route::Pattern::kPairs);
  std::vector<Elements> sources(call.size());
  std::vector<Elements> targets(call.size());
  for (int member = 0; member < call.size(); ++member) {
    if (route.sends[member].has_value()) sources[member] = Elements(*route.sends[member]);
    if (route.receives[member].has_value()) targets[member] = Elements(*route.receives[member]);
  }
  for (int64_t first = 0; first < call.agreed().longest; first += rounds.piece_length()) {
    rounds.Clear();
    for (int member = 0; member < call.size(); ++member) {
      rounds.Send(member, sources[member], first, rounds.piece_length());
      rounds.Receive(member, targets[member], first, rounds.piece_length());
    }
    JUST(rounds.Exchange());
  }
  return Ok();
}

Maybe<Transfer> detail::PrepareReduceOnCpu(comm::Group group, const Tensor& tensor,
                                           comm::ReduceOp op, std::optional<int> root) {
  Combiner combiner = JUST(Combiner::Make(tensor.dtype(), op, group.size()));
  return Transfer([combiner = std::move(combiner), tensor, root](Call& call) {
    return ReduceAcross(call, combiner, tensor, root);
  });
}

Maybe<Transfer> detail::PrepareReduceScatterOnCpu(comm::Group group,
                                                  absl::Span<const Tensor> inputs,
                                                  const Tensor& output, comm::ReduceOp op) {
  Combiner combiner = JUST(Combiner::Make(output.dtype(), op, group.size()));
  return Transfer([combiner = std::move(combiner),
                   inputs = std::vector(inputs.begin(), inputs.end()),
                   output](Call& call) { return ReduceScatter(call, combiner, inputs, output); });
}

}  // namespace oneflow::kernels
