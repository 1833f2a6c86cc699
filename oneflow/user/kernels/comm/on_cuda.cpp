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

// Returns the buffer in which ExchangeAndReduce collects the members' pieces.
Maybe<Tensor> TermsFor(comm::Group group, const Tensor& output) {
  return Tensor::Empty({group.size(), output.numel()}, output.dtype(), output.device());
}

// Sends each member its piece, and reduces those that arrive into `output`, which is contiguous.
Maybe<void> ExchangeAndReduce(Call& call, Nccl& nccl, absl::Span<const Piece> pieces,
                              const Tensor& terms, const Tensor& output, ReduceOp op) {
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
Maybe<Transfer> PrepareReduceBySlices(comm::Group group, const Tensor& dense, ReduceOp op,
                                      std::optional<int> root) {
  const int64_t slice = CeilDiv(dense.numel(), group.size());
  const int64_t size = SizeOf(dense.dtype());
  std::vector<Piece> slices;
  for (int member = 0; member < group.size(); ++member) {
    const int64_t first = std::min(member * slice, dense.numel());
    slices.push_back({dense.data() + first * size, std::min(slice, dense.numel() - first) * size});
  }
  const Tensor own =
      JUST(Tensor::Empty({slices[group.index()].size / size}, dense.dtype(), dense.device()));
  const Tensor terms = JUST(TermsFor(group, own));
  return Transfer([=](Call& call) -> Maybe<void> {
    Nccl& nccl = *JUST(call.TransportForCuda(own.device().index()));
    JUST(ExchangeAndReduce(call, nccl, slices, terms, own, op));
    comm::Round round(call.size(), true);
    for (int member = 0; member < call.size(); ++member) {
      if (root.value_or(member) == member) round.sends[member] = PieceOf(own);
      if (root.value_or(call.index()) == call.index()) round.receives[member] = slices[member];
    }
    return nccl.Exchange(call, round);
  });
}

// Returns the route with a contiguous buffer in place of each tensor that NCCL will use.
Maybe<Route> ContiguousRoute(comm::Group group, const Route& route) {
  Route dense(route.pattern, group.size());
  const bool sends_one_tensor = route.pattern != Route::Pattern::kPairs;
  std::optional<Tensor> packed;
  std::vector<Tensor> gathered;
  for (int member = 0; member < group.size(); ++member) {
    if (route.sends[member].has_value() && member != group.index()) {
      if (!sends_one_tensor || !packed.has_value()) packed = JUST(Packed(*route.sends[member]));
      dense.sends[member] = packed;
    }
    if (!route.receives[member].has_value()) continue;
    if (route.pattern == Route::Pattern::kAllGather) {
      gathered.push_back(*route.receives[member]);
    } else if (member != group.index()) {
      dense.receives[member] = JUST(ContiguousBufferFor(*route.receives[member]));
    }
  }
  if (!gathered.empty())
    std::ranges::copy(JUST(AdjacentBuffersFor(gathered)), dense.receives.begin());
  return dense;
}

Maybe<void> MoveContiguous(Call& call, Nccl& nccl, const Route& dense) {
  const std::optional<Tensor>& to_next = dense.sends[(call.index() + 1) % call.size()];
  if (dense.pattern == Route::Pattern::kAllGather)
    return nccl.AllGather(call, PieceOf(*to_next), dense.receives[0]->data());
  if (dense.pattern == Route::Pattern::kBroadcast) {
    for (int root = 0; root < call.size(); ++root) {
      if (dense.receives[root].has_value())
        return nccl.Broadcast(call, PieceOf(*dense.receives[root]), root);
    }
    return nccl.Broadcast(call, PieceOf(*to_next), call.index());
  }
  comm::Round round(call.size(), false);
  for (int member = 0; member < call.size(); ++member) {
    if (dense.sends[member].has_value()) round.sends[member] = PieceOf(*dense.sends[member]);
    if (dense.receives[member].has_value())
      round.receives[member] = PieceOf(*dense.receives[member]);
  }
  return nccl.Exchange(call, round);
}

}  // namespace

Maybe<Transfer> detail::PrepareMoveOnCuda(comm::Group group, const Route& route, Device device) {
  const Route dense = JUST(ContiguousRoute(group, route));
  return Transfer([route, dense, device](Call& call) -> Maybe<void> {
    JUST(MoveContiguous(call, *JUST(call.TransportForCuda(device.index())), dense));
    for (int member = 0; member < call.size(); ++member) {
      if (member != call.index() && dense.receives[member].has_value())
        JUST(CopyIfElsewhere(*dense.receives[member], *route.receives[member]));
    }
    return Ok();
  });
}

Maybe<Transfer> detail::PrepareReduceOnCuda(comm::Group group, const Tensor& tensor, ReduceOp op,
                                            std::optional<int> root) {
  const Tensor dense = JUST(Packed(tensor));
  Transfer by_slices;
  if (!Nccl::SupportsReduction(tensor.dtype(), op))
    by_slices = JUST(PrepareReduceBySlices(group, dense, op, root));
  return Transfer([=](Call& call) -> Maybe<void> {
    Nccl& nccl = *JUST(call.TransportForCuda(tensor.device().index()));
    JUST(by_slices
             ? by_slices(call)
             : nccl.Reduce(call, {dense.data(), dense.data(), dense.numel(), dense.dtype(), op},
                           root));
    return root.value_or(call.index()) == call.index() ? CopyIfElsewhere(dense, tensor) : Ok();
  });
}

Maybe<Transfer> detail::PrepareReduceScatterOnCuda(comm::Group group,
                                                   absl::Span<const Tensor> inputs,
                                                   const Tensor& output, ReduceOp op) {
  const std::vector<Tensor> places = JUST(AdjacentBuffersFor(inputs));
  std::vector<Piece> pieces;
  for (int member = 0; member < group.size(); ++member) {
    JUST(CopyIfElsewhere(inputs[member], places[member]));
    pieces.push_back(PieceOf(places[member]));
  }
  const Tensor buffer = JUST(ContiguousBufferFor(output));
  std::optional<Tensor> terms;
  if (!Nccl::SupportsReduction(output.dtype(), op)) terms = JUST(TermsFor(group, buffer));
  // It captures `places` by value, which keeps the memory of `pieces` alive.
  return Transfer([=](Call& call) -> Maybe<void> {
    Nccl& nccl = *JUST(call.TransportForCuda(output.device().index()));
    JUST(terms.has_value() ? ExchangeAndReduce(call, nccl, pieces, *terms, buffer, op)
                           : nccl.ReduceScatter(call, {places[0].data(), buffer.data(),
                                                       buffer.numel(), buffer.dtype(), op}));
    return CopyIfElsewhere(buffer, output);
  });
}

}  // namespace oneflow::kernels
