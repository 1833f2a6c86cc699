#include "functional/global/assembly.h"

#include "functional/comm.yaml.h"
#include "functional/convert.yaml.h"
#include "functional/global/exchange.h"
#include "functional/global/notes.h"
#include "functional/global/pieces.h"
#include "oneflow/core/common/catch_exceptions.h"

namespace oneflow::global {
namespace {

// What the members' tensors add up to.
struct Census {
  Shape shape;
  DType dtype = kDefaultFloat;
  bool any_wants_grad = false;
  std::vector<Range> ranges;
};

// `own` is this rank's tensor, or why it has none.
Maybe<Census> TakeCensus(const Maybe<Tensor>& own, const Layout& layout, bool wants_grad) {
  const std::vector<int>& ranks = layout.placement.group().ranks();
  const uint64_t fingerprint =
      comm::MixInto(comm::MixInto(0, {layout.sbp.code(), layout.placement.is_cuda()}),
                    Shape(ranks.begin(), ranks.end()));
  Maybe<std::string> note = std::string();
  if (!own.IsOk()) {
    note = own.error();
  } else if (layout.placement.has_this_rank()) {
    note = comm::Encode(own.value().dtype(), static_cast<uint8_t>(wants_grad)) +
           EncodeShape(own.value().shape());
  }
  const std::vector<std::string> notes = JUST(ShareNotes(
      JUST(comm::Group::World()), comm::Collective::kToGlobal, fingerprint, std::move(note)));

  Census census;
  Shape first;
  int64_t length = 0;
  for (const int rank : ranks) {
    comm::Decoder decoder(notes[rank]);
    const DType dtype = JUST(DecodeDType(decoder));
    census.any_wants_grad |= decoder.Read<uint8_t>() != 0;
    const Shape shape = JUST(DecodeShape(decoder));
    if (rank == ranks[0]) {
      JUST(layout.CheckFits(shape));
      census.shape = first = shape;
      census.dtype = dtype;
    }
    if (layout.sbp.is_split() && shape.size() == first.size()) {
      const int dim = layout.sbp.dim();
      census.shape[dim] = shape[dim];
      census.ranges.push_back({dim, length, shape[dim]});
      CHECK_OR_RETURN(!__builtin_add_overflow(length, shape[dim], &length))
          << "the pieces add up to more than int64 holds";
    }
    CHECK_OR_RETURN(shape == census.shape && dtype == census.dtype)
        << Error(ErrorKind::kMismatch) << "the ranks' tensors do not fit together as " << layout.sbp
        << ": rank " << ranks[0] << " has " << census.dtype << ToString(first) << ", and rank "
        << rank << " has " << dtype << ToString(shape);
  }
  if (layout.sbp.is_split()) census.shape[layout.sbp.dim()] = length;
  JUST(CountElements(census.shape));
  return census;
}

// Row-major, and on the placement's device.
Maybe<Tensor> AsPiece(const Tensor& local, const Layout& layout, bool copy) {
  if (!layout.placement.has_this_rank()) return local;
  const bool is_written = layout.sbp.is_broadcast() && layout.placement.group().index() > 0;
  copy |= is_written && !local.CheckWritable().IsOk();
  return functional::Contiguous(JUST(functional::To(local, JUST(DeviceOf(layout.placement)),
                                                    std::nullopt, /*non_blocking=*/false, copy)));
}

}  // namespace

Maybe<Assembly> Assemble(const Tensor& local, const Layout& layout, bool copy, bool wants_grad) {
  const Maybe<Tensor> own = CatchExceptions([&] { return AsPiece(local, layout, copy); });
  const Census census = JUST(TakeCensus(own, layout, wants_grad));
  const comm::Group group = layout.placement.group();
  const auto even = [&](int member) {
    return Range::Of(census.shape, layout.sbp, group.size(), member);
  };
  bool is_even = true;
  for (int member = 0; member < std::ssize(census.ranges); ++member)
    is_even &= census.ranges[member].length == even(member).length;

  if (group.index() < 0)
    return Assembly{JUST(Absent(census.shape, census.dtype, layout)), census.any_wants_grad,
                    is_even ? std::nullopt : std::optional<int64_t>(0)};
  Tensor piece = own.value();
  if (layout.sbp.is_broadcast()) JUST(functional::Broadcast(piece, group.ranks()[0], group));
  if (is_even)
    return Assembly{MakeTensor(census.shape, {layout, piece}), census.any_wants_grad, std::nullopt};
  piece = JUST(AllToAll(
      {group, census.shape, census.dtype, piece.device(), 0}, piece,
      [&](int from, int /*to*/) { return std::optional(census.ranges[from]); },
      [&](int member) { return std::optional(even(member)); }));
  return Assembly{MakeTensor(census.shape, {layout, piece}), census.any_wants_grad,
                  census.ranges[group.index()].start};
}

Maybe<Tensor> HandOut(const Tensor& whole, const Layout& layout) {
  const Census census = JUST(TakeCensus(whole, {layout.placement, Sbp::Broadcast()}, false));
  const Placement first(JUST(comm::Group::Of({layout.placement.group().ranks()[0]})),
                        layout.placement.is_cuda());
  const Layout alone{first, Sbp::Broadcast()};
  return Redistribute(first.has_this_rank() ? MakeTensor(census.shape, {alone, whole})
                                            : JUST(Absent(census.shape, census.dtype, alone)),
                      layout);
}

}  // namespace oneflow::global
