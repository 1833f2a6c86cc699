// The collectives on GPU memory. NCCL needs contiguous buffers, so other layouts are copied. Where
// NCCL cannot do a reduction correctly, it only moves the data, and our own kernels reduce it.
#include "oneflow/core/comm/transport/nccl/nccl.h"
#include "oneflow/core/common/integer_math.h"
#include "oneflow/user/kernels/comm/collectives.h"

namespace oneflow::kernels {
namespace {

using comm::Call;
using comm::Nccl;
using comm::Piece;
using comm::ReduceOp;
using detail::CopyIfElsewhere;

Piece PieceOf(const Tensor& dense) { return {dense.data(), dense.numel() * SizeOf(dense.dtype())}; }

// Returns the tensor itself if it is contiguous, and otherwise an uninitialized contiguous one.
Maybe<Tensor> ContiguousBufferFor(const Tensor& tensor) {
  if (tensor.is_contiguous()) return tensor;
  return Tensor::Empty(tensor.shape(), tensor.dtype(), tensor.device());
}

Maybe<Tensor> Packed(const Tensor& tensor) {
  Tensor dense = JUST(ContiguousBufferFor(tensor));
  JUST(CopyIfElsewhere(tensor, dense));
  return dense;
}

// Returns back-to-back contiguous buffers for tensors of one shape: the tensors themselves if they
// are already laid out that way, and otherwise uninitialized memory.
Maybe<std::vector<Tensor>> AdjacentBuffersFor(absl::Span<const Tensor> tensors) {
  const Tensor& first = tensors[0];
  bool are_in_a_row = true;
  for (size_t i = 0; i < tensors.size(); ++i)
    are_in_a_row &= tensors[i].is_contiguous() && tensors[i].data() - first.data() ==
                                                      PieceOf(first).size * static_cast<int64_t>(i);
  if (are_in_a_row) return std::vector<Tensor>(tensors.begin(), tensors.end());
  const Tensor buffer =
      JUST(Tensor::Empty({std::ssize(tensors), first.numel()}, first.dtype(), first.device()));
  std::vector<Tensor> places;
  for (int64_t i = 0; i < std::ssize(tensors); ++i)
    places.push_back(
        JUST(buffer.View(first.shape(), ContiguousStrides(first.shape()), i * first.numel())));
  return places;
}

// Sends each member its piece, and reduces those that arrive into `output`, which is contiguous.
Maybe<void> ExchangeAndReduce(Call& call, Nccl& nccl, absl::Span<const Piece> pieces,
                              const Tensor& output, ReduceOp op) {
  const Tensor terms =
      JUST(Tensor::Empty({call.size(), output.numel()}, output.dtype(), output.device()));
  const int64_t bytes = PieceOf(output).size;
  comm::Round round(call.size(), false);
  for (int member = 0; member < call.size(); ++member) {
    round.sends[member] = pieces[member];
    round.receives[member] = {terms.data() + member * bytes, bytes};
  }
  JUST(nccl.Exchange(call, round));
  return detail::ReduceTerms(terms, output, op);
}

// Each member reduces one slice of the contiguous tensor, and sends it to the root or to all.
Maybe<void> ReduceBySlices(Call& call, Nccl& nccl, const Tensor& dense, ReduceOp op,
                           std::optional<int> root) {
  const int64_t slice = CeilDiv(dense.numel(), call.size());
  const int64_t size = SizeOf(dense.dtype());
  std::vector<Piece> slices;
  for (int member = 0; member < call.size(); ++member) {
    const int64_t first = std::min(member * slice, dense.numel());
    slices.push_back({dense.data() + first * size, std::min(slice, dense.numel() - first) * size});
  }
  const Tensor own =
      JUST(Tensor::Empty({slices[call.index()].size / size}, dense.dtype(), dense.device()));
  JUST(ExchangeAndReduce(call, nccl, slices, own, op));
  comm::Round round(call.size(), true);
  for (int member = 0; member < call.size(); ++member) {
    if (root.value_or(member) == member) round.sends[member] = PieceOf(own);
    if (root.value_or(call.index()) == call.index()) round.receives[member] = slices[member];
  }
  return nccl.Exchange(call, round);
}

Maybe<void> Broadcast(Call& call, Nccl& nccl, const Route& route) {
  for (int root = 0; root < call.size(); ++root) {
    if (root == call.index() || !route.receives[root].has_value()) continue;
    const Tensor buffer = JUST(ContiguousBufferFor(*route.receives[root]));
    JUST(nccl.Broadcast(call, PieceOf(buffer), root));
    return CopyIfElsewhere(buffer, *route.receives[root]);
  }
  const Tensor dense = JUST(Packed(*route.sends[(call.index() + 1) % call.size()]));
  return nccl.Broadcast(call, PieceOf(dense), call.index());
}

Maybe<void> AllGather(Call& call, Nccl& nccl, const Route& route) {
  std::vector<Tensor> targets;
  for (const auto& target : route.receives) targets.push_back(*target);
  const std::vector<Tensor> places = JUST(AdjacentBuffersFor(targets));
  const Tensor dense = JUST(Packed(*route.sends[0]));
  JUST(nccl.AllGather(call, PieceOf(dense), places[0].data()));
  for (int member = 0; member < call.size(); ++member) {
    if (member != call.index()) JUST(CopyIfElsewhere(places[member], targets[member]));
  }
  return Ok();
}

}  // namespace

Maybe<void> detail::MoveOnCuda(Call& call, const Route& route, Device device) {
  Nccl& nccl = *JUST(call.TransportForCuda(device.index()));
  if (route.pattern == Route::Pattern::kBroadcast) return Broadcast(call, nccl, route);
  if (route.pattern == Route::Pattern::kAllGather) return AllGather(call, nccl, route);
  Route dense(route.pattern, call.size());
  comm::Round round(call.size(), false);
  for (int member = 0; member < call.size(); ++member) {
    if (member == call.index()) continue;
    if (route.sends[member].has_value())
      round.sends[member] =
          PieceOf(dense.sends[member].emplace(JUST(Packed(*route.sends[member]))));
    if (route.receives[member].has_value())
      round.receives[member] = PieceOf(
          dense.receives[member].emplace(JUST(ContiguousBufferFor(*route.receives[member]))));
  }
  JUST(nccl.Exchange(call, round));
  for (int member = 0; member < call.size(); ++member) {
    if (dense.receives[member].has_value())
      JUST(CopyIfElsewhere(*dense.receives[member], *route.receives[member]));
  }
  return Ok();
}

Maybe<void> detail::ReduceAcrossOnCuda(Call& call, const Tensor& tensor, ReduceOp op,
                                       std::optional<int> root) {
  Nccl& nccl = *JUST(call.TransportForCuda(tensor.device().index()));
  const Tensor dense = JUST(Packed(tensor));
  JUST(Nccl::SupportsReduction(tensor.dtype(), op)
           ? nccl.Reduce(call, {dense.data(), dense.data(), dense.numel(), dense.dtype(), op}, root)
           : ReduceBySlices(call, nccl, dense, op, root));
  return root.value_or(call.index()) == call.index() ? CopyIfElsewhere(dense, tensor) : Ok();
}

Maybe<void> detail::ReduceScatterOnCuda(Call& call, absl::Span<const Tensor> inputs,
                                        const Tensor& output, ReduceOp op) {
  Nccl& nccl = *JUST(call.TransportForCuda(output.device().index()));
  const std::vector<Tensor> places = JUST(AdjacentBuffersFor(inputs));
  std::vector<Piece> pieces;
  for (int member = 0; member < call.size(); ++member) {
    JUST(CopyIfElsewhere(inputs[member], places[member]));
    pieces.push_back(PieceOf(places[member]));
  }
  const Tensor buffer = JUST(ContiguousBufferFor(output));
  JUST(Nccl::SupportsReduction(output.dtype(), op)
           ? nccl.ReduceScatter(
                 call, {places[0].data(), buffer.data(), buffer.numel(), buffer.dtype(), op})
           : ExchangeAndReduce(call, nccl, pieces, buffer, op));
  return CopyIfElsewhere(buffer, output);
}

}  // namespace oneflow::kernels
