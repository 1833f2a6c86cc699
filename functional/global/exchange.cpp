#include "functional/global/exchange.h"

#include <algorithm>

#include "functional/assign.yaml.h"
#include "functional/common/collective_builder.h"
#include "functional/create.yaml.h"
#include "functional/view.yaml.h"
#include "oneflow/core/comm/control/skip_guard.h"
#include "oneflow/core/common/catch_exceptions.h"
#include "oneflow/user/kernels/comm/collectives.h"

namespace oneflow::global {
namespace {

using comm::Collective;
using kernels::Route;

// Runs `collective`. If it fails before communicating, notifies the members that would wait for it.
Maybe<Tensor> WithSkipGuard(const TransferSpec& subject,
                            absl::FunctionRef<Maybe<Tensor>()> collective) {
  const comm::SkipGuard skip_guard;
  Maybe<Tensor> outcome = CatchExceptions([&]() -> Maybe<Tensor> {
    JUST(functional::CheckUsable(subject.group, subject.device));
    return collective();
  });
  if (!outcome.IsOk())
    skip_guard.NotifySkipped(comm::WaitingRanks::OfGroup(subject.group), "to_global",
                             outcome.error());
  return outcome;
}

Maybe<void> Run(Collective collective, const TransferSpec& subject, int64_t longest,
                absl::FunctionRef<Maybe<void>(comm::Call&)> body,
                std::optional<comm::ReduceOp> op = std::nullopt) {
  comm::Descriptor descriptor = comm::Descriptor::Of(collective);
  descriptor.SetDType(subject.dtype);
  descriptor.SetShape(subject.shape);
  descriptor.is_cuda = subject.device.is_cuda();
  descriptor.longest = longest;
  if (op.has_value()) descriptor.reduce_op = static_cast<int8_t>(*op);
  return RunCollective(subject.group, descriptor, subject.purpose, body, subject.device);
}

Maybe<void> Move(Collective collective, const TransferSpec& subject, const Route& route) {
  int64_t longest = 0;
  for (const std::optional<Tensor>& part : route.sends)
    longest = std::max(longest, part.has_value() ? part->numel() : 0);
  return Run(collective, subject, longest,
             JUST(kernels::PrepareMove(subject.group, route, subject.dtype, subject.device)));
}

Range PieceRange(const TransferSpec& subject, int dim, int member) {
  return Range::Of(subject.shape, Sbp::Split(dim), subject.group.size(), member);
}

// An empty part is not moved at all.
Maybe<std::optional<Tensor>> Part(const Tensor& piece, const Range& own, const Range& other) {
  Tensor part = JUST(Overlap(piece, own, other));
  return part.numel() > 0 ? std::optional(std::move(part)) : std::nullopt;
}

}  // namespace

Range Range::Of(const Shape& shape, Sbp sbp, int members, int member) {
  if (!sbp.is_split()) return {};
  return {sbp.dim(), PieceStart(shape[sbp.dim()], members, member),
          PieceLength(shape[sbp.dim()], members, member)};
}

Shape Range::ShapeIn(Int64List whole) const {
  Shape shape(whole.begin(), whole.end());
  if (dim != kWhole) shape[dim] = length;
  return shape;
}

Maybe<Tensor> Overlap(const Tensor& piece, const Range& own, const Range& other) {
  if (other.dim == Range::kWhole) return piece;
  if (other.dim != own.dim) return functional::Narrow(piece, other.dim, other.start, other.length);
  const int64_t begin = std::clamp<int64_t>(other.start - own.start, 0, own.length);
  const int64_t end = std::clamp<int64_t>(other.start + other.length - own.start, 0, own.length);
  return functional::Narrow(piece, own.dim, begin, end - begin);
}

Maybe<Tensor> AllReduce(const TransferSpec& subject, const Tensor& term) {
  return WithSkipGuard(subject, [&]() -> Maybe<Tensor> {
    Tensor total = JUST(functional::CopyInPlace(
        JUST(Tensor::Empty(subject.shape, subject.dtype, subject.device)), term));
    const comm::ReduceOp op = JUST(kernels::ForThisMode(comm::ReduceOp::kSum, subject.dtype));
    const kernels::Transfer reduce =
        JUST(kernels::PrepareReduce(subject.group, total, op, std::nullopt));
    JUST(Run(Collective::kAllReduce, subject, total.numel(), reduce, op));
    return total;
  });
}

// The collective takes pieces of one length, so the shorter ones are padded.
Maybe<Tensor> ReduceScatter(const TransferSpec& subject, const Tensor& term, int dim) {
  return WithSkipGuard(subject, [&]() -> Maybe<Tensor> {
    const Shape longest = PieceRange(subject, dim, 0).ShapeIn(subject.shape);
    const auto front = [](const Tensor& padded, const Shape& shape) {
      return padded.View(shape, ContiguousStrides(shape));
    };
    TensorTuple parts;
    for (int member = 0; member < subject.group.size(); ++member) {
      const Tensor part = JUST(Overlap(term, {}, PieceRange(subject, dim, member)));
      parts.push_back(part.shape() == longest
                          ? part
                          : JUST(functional::Zeros(longest, subject.dtype, subject.device)));
      if (part.shape() != longest)
        JUST(functional::CopyInPlace(JUST(front(parts.back(), part.shape())), part));
    }
    const Tensor total = JUST(Tensor::Empty(longest, subject.dtype, subject.device));
    const comm::ReduceOp op = JUST(kernels::ForThisMode(comm::ReduceOp::kSum, subject.dtype));
    const kernels::Transfer reduce =
        JUST(kernels::PrepareReduceScatter(subject.group, parts, total, op));
    JUST(Run(Collective::kReduceScatter, subject, total.numel(), reduce, op));
    return front(total, PieceRange(subject, dim, subject.group.index()).ShapeIn(subject.shape));
  });
}

Maybe<Tensor> AllGather(const TransferSpec& subject, const Tensor& piece, int dim) {
  return WithSkipGuard(subject, [&]() -> Maybe<Tensor> {
    const int members = subject.group.size();
    Tensor whole = JUST(Tensor::Empty(subject.shape, subject.dtype, subject.device));
    Route route(
        subject.shape[dim] % members == 0 ? Route::Pattern::kAllGather : Route::Pattern::kPairs,
        members);
    for (int member = 0; member < members; ++member) {
      route.sends[member] = JUST(Part(piece, {}, {}));
      route.receives[member] = JUST(Part(whole, {}, PieceRange(subject, dim, member)));
    }
    JUST(Move(Collective::kAllGather, subject, route));
    return whole;
  });
}

Maybe<void> BroadcastFromFirst(comm::Group group, const Tensor& tensor, const Purpose& purpose) {
  const TransferSpec subject{group, tensor.shape(), tensor.dtype(), tensor.device(), purpose};
  JUST(WithSkipGuard(subject, [&]() -> Maybe<Tensor> {
    Route route(Route::Pattern::kBroadcast, group.size());
    if (group.index() == 0) {
      route.sends.assign(group.size(), tensor);
    } else {
      route.receives[0] = tensor;
    }
    JUST(Move(Collective::kBroadcast, subject, route));
    return tensor;
  }));
  return Ok();
}

Maybe<Tensor> AllToAll(const TransferSpec& subject, const Tensor& piece,
                       absl::FunctionRef<std::optional<Range>(int, int)> sent,
                       absl::FunctionRef<std::optional<Range>(int)> wanted) {
  return WithSkipGuard(subject, [&]() -> Maybe<Tensor> {
    const int own = subject.group.index();
    const std::optional<Range> ours = wanted(own);
    Tensor output = JUST(Tensor::Empty(ours.has_value() ? ours->ShapeIn(subject.shape) : Shape{0},
                                       subject.dtype, subject.device));
    Route route(Route::Pattern::kPairs, subject.group.size());
    for (int member = 0; member < subject.group.size(); ++member) {
      const std::optional<Range> theirs = wanted(member);
      if (const auto held = theirs.has_value() ? sent(own, member) : std::nullopt)
        route.sends[member] = JUST(Part(piece, *held, *theirs));
      if (const auto held = ours.has_value() ? sent(member, own) : std::nullopt)
        route.receives[member] = JUST(Part(output, *ours, *held));
    }
    JUST(Move(Collective::kAllToAll, subject, route));
    return output;
  });
}

}  // namespace oneflow::global
