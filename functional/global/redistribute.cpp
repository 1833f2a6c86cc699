#include "functional/global/redistribute.h"

#include <algorithm>
#include <atomic>

#include "functional/assign.yaml.h"
#include "functional/common/collective_builder.h"
#include "functional/convert.yaml.h"
#include "functional/create.yaml.h"
#include "functional/global/exchange.h"
#include "functional/global/fingerprints.h"
#include "functional/global/metadata_exchange.h"
#include "functional/global/slices.h"
#include "oneflow/user/kernels/copy/copy.h"

namespace oneflow::global {
namespace {

// Returns the index of a rank in the placement, or -1.
int MemberOf(Placement placement, int rank) {
  const std::vector<int>& ranks = placement.group().ranks();
  const auto place = std::lower_bound(ranks.begin(), ranks.end(), rank);
  return place != ranks.end() && *place == rank ? static_cast<int>(place - ranks.begin()) : -1;
}

// Returns this member's shard of a full local copy, without communication.
Maybe<Tensor> ShareOf(const Tensor& whole, const Layout& layout) {
  const comm::Group group = layout.placement.group();
  if (layout.sbp.is_partial() && group.index() > 0)
    return functional::Zeros(whole.shape(), whole.dtype(), whole.device());
  return Overlap(whole, {}, Range::Of(whole.shape(), layout.sbp, group.size(), group.index()));
}

// Returns this rank's shard in the layout `to`. Requires that the tensor is not a partial sum.
Maybe<Tensor> MoveTo(const Layout& to, const Tensor& tensor, const Purpose& purpose) {
  const Layout& from = tensor.global().layout;
  Shape ranks;
  std::set_union(from.placement.group().ranks().begin(), from.placement.group().ranks().end(),
                 to.placement.group().ranks().begin(), to.placement.group().ranks().end(),
                 std::back_inserter(ranks));
  const comm::Group group = JUST(comm::Group::Of(ranks));
  const Device device = JUST(DeviceOf(to.placement));
  if (group.index() < 0) return Tensor::Empty({0}, tensor.dtype(), device);

  const auto sent = [&](int sender, int receiver) -> std::optional<Range> {
    const int member = MemberOf(from.placement, group.ranks()[sender]);
    // A broadcast tensor is read locally if possible. Otherwise senders are assigned round-robin.
    const int own = MemberOf(from.placement, group.ranks()[receiver]);
    if (member < 0 ||
        (from.sbp.is_broadcast() && member != (own >= 0 ? own : receiver % from.placement.size())))
      return std::nullopt;
    return Range::Of(tensor.shape(), from.sbp, from.placement.size(), member);
  };
  const auto wanted = [&](int receiver) -> std::optional<Range> {
    const int member = MemberOf(to.placement, group.ranks()[receiver]);
    if (member < 0 || (to.sbp.is_partial() && member > 0)) return std::nullopt;
    return Range::Of(tensor.shape(), to.sbp, to.placement.size(), member);
  };
  const Device way = from.placement.is_cuda() ? device : Device::Cpu();
  const TransferSpec subject{group, tensor.shape(), tensor.dtype(), way, purpose};
  const Tensor piece =
      JUST(AllToAll(subject, JUST(functional::To(JUST(PieceOf(tensor)), way)), sent, wanted));
  if (to.sbp.is_partial() && to.placement.group().index() > 0)
    return functional::Zeros(tensor.shape(), tensor.dtype(), device);
  return functional::To(piece, device);
}

}  // namespace

Maybe<Tensor> RowMajorCopy(const Tensor& local, Device device) {
  return functional::CopyInPlace(JUST(Tensor::Empty(local.shape(), local.dtype(), device)), local);
}

Maybe<Device> DeviceOf(Placement placement) {
  if (!placement.is_cuda()) return Device::Cpu();
  static std::atomic<int> index{-1};
  if (index < 0) index = JUST(functional::OwnGpu(JUST(comm::Group::World()))).index();
  return Device::Cuda(index.load());
}

Maybe<bool> SpansTheWorld(Placement placement) {
  return placement.group() == JUST(comm::Group::World());
}

Maybe<Tensor> MakeWithoutShard(const Shape& shape, DType dtype, const Layout& layout,
                               const Lineage& lineage) {
  return MakeTensor(shape, layout,
                    JUST(Tensor::Empty({0}, dtype, JUST(DeviceOf(layout.placement)))), lineage);
}

Maybe<Tensor> Replicated(const Tensor& local, Placement placement,
                         std::optional<Fingerprint> values) {
  if (!values.has_value()) JUST(MixElements(values.emplace(), local));
  const Lineage lineage = Lineage::Derive("tensor", *values, {});
  const Layout layout{placement, Sbp::Broadcast()};
  if (!placement.has_this_rank())
    return MakeWithoutShard(local.shape(), local.dtype(), layout, lineage);
  const Tensor piece = JUST(functional::To(local, JUST(DeviceOf(placement))));
  return MakeTensor(local.shape(), layout, JUST(functional::Contiguous(piece)), lineage);
}

Maybe<Tensor> RoundedAfterSumming(const Tensor& tensor, DType dtype) {
  const State& wide = tensor.global();
  Tensor rounded =
      MakeTensor(tensor.shape(), wide.layout, JUST(functional::ToDType(wide.piece, dtype)),
                 ReadOf(tensor, "to", dtype));
  if (wide.layout.sbp.is_partial() && wide.layout.placement.size() > 1 &&
      wide.layout.placement.has_this_rank()) {
    rounded.global().contents->wide_term = wide.piece;
    rounded.global().contents->wide_version = rounded.storage().version();
  }
  return rounded;
}

Maybe<Tensor> GatherForMirror(const Tensor& source, const std::optional<SliceSet>& slices) {
  const Purpose purpose{ReadOf(source, "to_local")};
  return slices.has_value() ? GatherSlices(source, *slices, purpose)
                            : PieceAs(source, Sbp::Broadcast(), purpose);
}

Maybe<Tensor> PieceOf(const Tensor& tensor) {
  Mirror* const mirror = tensor.global().mirror.get();
  if (mirror != nullptr && mirror->version != tensor.storage().version()) {
    JUST(functional::CopyInPlace(mirror->whole,
                                 JUST(GatherForMirror(mirror->source, mirror->slices))));
    mirror->version = tensor.storage().version();
  }
  return tensor.global().piece;
}

Maybe<void> CompareMirrors(const Tensor& tensor, const Purpose& purpose) {
  Mirror* const mirror = tensor.global().mirror.get();
  if (mirror == nullptr) return Ok();
  const uint64_t version = tensor.storage().version();
  const std::vector<std::string> notes =
      JUST(AllGatherMessages(tensor.global().layout.placement.group(), comm::Collective::kGlobalOp,
                             purpose, std::string(mirror->version != version ? "written" : "")));
  if (std::any_of(notes.begin(), notes.end(),
                  [](const std::string& note) { return !note.empty(); }))
    mirror->version = version - 1;
  return Ok();
}

Maybe<Tensor> PieceAs(const Tensor& tensor, Sbp sbp, const Purpose& purpose) {
  const Layout& from = tensor.global().layout;
  const comm::Group group = from.placement.group();
  Tensor piece = JUST(PieceOf(tensor));
  Contents& contents = *tensor.global().contents;
  if (contents.wide_term.has_value() && sbp == from.sbp) {
    // The values stay the same, so this does not count as a write.
    JUST(kernels::Copy(JUST(SettledTerm(tensor, purpose)), piece));
    contents.wide_term.reset();
  }
  if (sbp == from.sbp || group.size() == 1 || group.index() < 0) return piece;
  if (from.sbp.is_broadcast()) return ShareOf(piece, {from.placement, sbp});

  const auto range = [&](Sbp split, int member) {
    return Range::Of(tensor.shape(), split, group.size(), member);
  };
  if (sbp.is_partial()) {
    Tensor term = JUST(functional::Zeros(tensor.shape(), tensor.dtype(), piece.device()));
    JUST(functional::CopyInPlace(JUST(Overlap(term, {}, range(from.sbp, group.index()))), piece));
    return term;
  }
  if (contents.wide_term.has_value())
    piece = contents.wide_version == tensor.storage().version()
                ? *contents.wide_term
                : JUST(functional::ToFloat32(piece));
  const TransferSpec subject{group, tensor.shape(), piece.dtype(), piece.device(), purpose};
  if (from.sbp.is_partial()) {
    const Tensor total =
        JUST(sbp.is_split() ? ReduceScatter(subject, piece, sbp.dim()) : AllReduce(subject, piece));
    return functional::ToDType(total, tensor.dtype());
  }
  if (sbp.is_broadcast()) return AllGather(subject, piece, from.sbp.dim());
  return AllToAll(
      subject, piece,
      [&](int sender, int /*receiver*/) { return std::optional(range(from.sbp, sender)); },
      [&](int member) { return std::optional(range(sbp, member)); });
}

Maybe<Tensor> SettledTerm(const Tensor& tensor, const Purpose& purpose) {
  return ShareOf(JUST(PieceAs(tensor, Sbp::Broadcast(), purpose)), tensor.global().layout);
}

Maybe<void> CheckWritable(const Tensor& tensor) {
  if (const auto& mirror = tensor.global().mirror)
    JUST(mirror->source.global().piece.CheckWritable());
  return tensor.global().piece.CheckWritable();
}

Maybe<void> FinishWrite(const Tensor& tensor) {
  tensor.storage().CountWrite();
  tensor.global().contents->wide_term.reset();
  if (const auto& mirror = tensor.global().mirror) {
    const State& source = mirror->source.global();
    if (mirror->slices.has_value()) {
      JUST(WriteSlices(mirror->source, *mirror->slices, mirror->whole));
    } else {
      JUST(functional::CopyInPlace(source.piece, JUST(ShareOf(mirror->whole, source.layout))));
    }
    mirror->version = tensor.storage().version();
  }
  return Ok();
}

Maybe<Tensor> Redistribute(const Tensor& tensor, const Layout& layout) {
  const Layout& from = tensor.global().layout;
  const Purpose purpose{ReadOf(tensor, "to_global", layout.placement, layout.sbp), &layout};
  if (from.placement.group() == layout.placement.group()) {
    const Tensor piece = JUST(PieceAs(tensor, layout.sbp, purpose));
    const Device device = JUST(DeviceOf(layout.placement));
    if (!piece.SharesStorageWith(tensor.global().piece) && piece.device() == device)
      return MakeTensor(tensor.shape(), layout, piece, purpose.step);
    return MakeTensor(tensor.shape(), layout, JUST(RowMajorCopy(piece, device)), purpose.step);
  }
  const Sbp summed = tensor.ndim() > 0 ? Sbp::Split(0) : Sbp::Broadcast();
  const Tensor source =
      from.sbp.is_partial() ? JUST(Redistribute(tensor, {from.placement, summed})) : tensor;
  return MakeTensor(tensor.shape(), layout, JUST(MoveTo(layout, source, purpose)), purpose.step);
}

Maybe<Tensor> Whole(const Tensor& tensor) {
  if (!tensor.is_global()) return tensor;
  const Placement placement = tensor.global().layout.placement;
  if (JUST(SpansTheWorld(placement)))
    return PieceAs(tensor, Sbp::Broadcast(), {ReadOf(tensor, "to_local")});
  return JUST(Redistribute(tensor,
                           {{JUST(comm::Group::World()), placement.is_cuda()}, Sbp::Broadcast()}))
      .global()
      .piece;
}

}  // namespace oneflow::global
