#include "functional/global/assembly.h"

#include "functional/assign.yaml.h"
#include "functional/comm.yaml.h"
#include "functional/comparison.yaml.h"
#include "functional/convert.yaml.h"
#include "functional/create.yaml.h"
#include "functional/global/exchange.h"
#include "functional/global/fingerprints.h"
#include "functional/global/metadata_exchange.h"
#include "functional/global/redistribute.h"
#include "oneflow/core/common/host_language.h"

namespace oneflow::global {
namespace {

// A summary of all the members' local tensors.
struct ShardSummary {
  Shape shape;
  DType dtype = kDefaultFloat;
  bool any_wants_grad = false;
  std::vector<Range> ranges;
  // Either all members reuse their tensors' memory or none does, so writes behave the same on all.
  bool all_can_share = true;
  int writable = 0;
  std::optional<int> rank_with_other_data;
  Lineage lineage;
};

constexpr const char* kOwnDataAdvice =
    "a constructor takes the whole tensor. If each rank has its own piece, make a local tensor and "
    "call to_global(placement, sbp) on it";

enum Flag : uint8_t { kWantsGrad = 1, kCanShare = 2, kIsWritable = 4 };

Maybe<std::string> Describe(const Maybe<Tensor>& own, const Layout& layout, bool wants_grad,
                            Fingerprint given) {
  if (!own.IsOk()) return own.error();
  if (!layout.placement.has_this_rank()) return std::string();
  const Tensor& local = own.value();
  const bool can_share =
      local.is_contiguous() && local.device() == JUST(DeviceOf(layout.placement));
  const auto flags =
      static_cast<uint8_t>((wants_grad ? kWantsGrad : 0) | (can_share ? kCanShare : 0) |
                           (local.storage().access() == Access::kWritable ? kIsWritable : 0));
  return comm::Encode(local.dtype(), flags, given.value()) + EncodeShape(local.shape());
}

// Gathers and checks the members' metadata. `own` is this rank's tensor, or its error. The
// tensors must fit together as `layout`, and `target` is the layout that the user asked for.
Maybe<ShardSummary> GatherShardSummary(const Maybe<Tensor>& own, const Layout& layout,
                                       const Layout& target, bool wants_grad,
                                       Fingerprint given = {}) {
  const std::vector<int>& ranks = layout.placement.group().ranks();
  const Purpose purpose{
      Lineage::Derive("to_global", FingerprintOf("to_global", target.placement, target.sbp), {}),
      &target};
  const std::vector<std::string> payloads =
      JUST(AllGatherMessages(JUST(comm::Group::World()), comm::Collective::kToGlobal, purpose,
                             Describe(own, layout, wants_grad, given)));

  ShardSummary summary;
  summary.lineage = UniqueStep("to_global");
  Shape first;
  uint64_t first_data = 0;
  int64_t length = 0;
  for (const int rank : ranks) {
    comm::Decoder decoder(payloads[rank]);
    const DType dtype = JUST(DecodeDType(decoder));
    const auto flags = decoder.Read<uint8_t>();
    summary.any_wants_grad |= (flags & kWantsGrad) != 0;
    summary.all_can_share &= (flags & kCanShare) != 0;
    summary.writable += (flags & kIsWritable) != 0 ? 1 : 0;
    const auto data = decoder.Read<uint64_t>();
    const Shape shape = JUST(DecodeShape(decoder));
    if (rank == ranks[0]) {
      first_data = data;
      JUST(layout.CheckFits(shape));
      summary.shape = first = shape;
      summary.dtype = dtype;
    }
    if (data != first_data && !summary.rank_with_other_data.has_value())
      summary.rank_with_other_data = rank;
    if (layout.sbp.is_split() && shape.size() == first.size()) {
      const int dim = layout.sbp.dim();
      summary.shape[dim] = shape[dim];
      summary.ranges.push_back({dim, length, shape[dim]});
      CHECK_OR_RETURN(!__builtin_add_overflow(length, shape[dim], &length))
          << "the pieces add up to more than int64 holds";
    }
    CHECK_OR_RETURN(shape == summary.shape && dtype == summary.dtype)
        << Error(ErrorKind::kMismatch) << "the ranks' tensors do not fit together as " << layout.sbp
        << ": rank " << ranks[0] << " has " << summary.dtype << ToString(first) << ", and rank "
        << rank << " has " << dtype << ToString(shape)
        << (data != first_data ? absl::StrCat("; ", kOwnDataAdvice) : "");
  }
  if (layout.sbp.is_split()) summary.shape[layout.sbp.dim()] = length;
  JUST(CountElements(summary.shape));
  return summary;
}

// Overwrites the other members' tensors with the first member's values. A tensor that already has
// those values is not written, since autograd may have saved it.
Maybe<void> Overwrite(const Tensor& piece, comm::Group group) {
  const Tensor first = group.index() == 0 ? piece : JUST(functional::EmptyLike(piece));
  JUST(functional::Broadcast(first, group.ranks()[0], group));
  const auto bytes = [](const Tensor& tensor) {
    return tensor.View({tensor.numel() * SizeOf(tensor.dtype())}, {1}, DType::kUInt8);
  };
  if (group.index() > 0 && !JUST(functional::AllEqual(JUST(bytes(first)), JUST(bytes(piece)))))
    JUST(functional::CopyInPlace(piece, first));
  return Ok();
}

}  // namespace

Maybe<Assembly> Assemble(const Tensor& local, const Layout& layout, bool copy, bool wants_grad) {
  const ShardSummary summary = JUST(GatherShardSummary(local, layout, layout, wants_grad));
  const comm::Group group = layout.placement.group();
  const auto even = [&](int member) {
    return Range::Of(summary.shape, layout.sbp, group.size(), member);
  };
  bool is_even = true;
  for (int member = 0; member < std::ssize(summary.ranges); ++member)
    is_even &= summary.ranges[member].length == even(member).length;

  if (group.index() < 0)
    return Assembly{JUST(MakeWithoutShard(summary.shape, summary.dtype, layout, summary.lineage)),
                    summary.any_wants_grad, is_even ? std::nullopt : std::optional<int64_t>(0)};
  const bool is_written = layout.sbp.is_broadcast() && group.size() > 1;
  const bool shares = !copy && summary.all_can_share &&
                      (summary.writable == group.size() || (summary.writable == 0 && !is_written));
  Tensor piece = shares ? local : JUST(RowMajorCopy(local, JUST(DeviceOf(layout.placement))));
  if (is_written)
    JUST(shares ? Overwrite(piece, group) : functional::Broadcast(piece, group.ranks()[0], group));
  if (is_even)
    return Assembly{MakeTensor(summary.shape, layout, piece, summary.lineage),
                    summary.any_wants_grad, std::nullopt};
  piece = JUST(AllToAll(
      {group, summary.shape, summary.dtype, piece.device(), {summary.lineage, &layout}}, piece,
      [&](int from, int /*to*/) { return std::optional(summary.ranges[from]); },
      [&](int member) { return std::optional(even(member)); }));
  return Assembly{MakeTensor(summary.shape, layout, piece, summary.lineage), summary.any_wants_grad,
                  summary.ranges[group.index()].start};
}

Maybe<Tensor> DistributeFromFirst(const Maybe<Tensor>& whole, const Layout& layout,
                                  Fingerprint given) {
  const ShardSummary summary =
      JUST(GatherShardSummary(whole, {layout.placement, Sbp::Broadcast()}, layout, false, given));
  JUST(layout.CheckFits(summary.shape));
  const int first_rank = layout.placement.group().ranks()[0];
  const Layout alone{{JUST(comm::Group::Of({first_rank})), layout.placement.is_cuda()},
                     Sbp::Broadcast()};
  const Tensor source =
      alone.placement.has_this_rank()
          ? MakeTensor(summary.shape, alone, JUST(functional::Contiguous(whole.value())),
                       summary.lineage)
          : JUST(MakeWithoutShard(summary.shape, summary.dtype, alone, summary.lineage));
  Tensor distributed = JUST(Redistribute(source, layout));
  if (summary.rank_with_other_data.has_value())
    JUST(Host().warn(
        absl::StrCat("ranks ", first_rank, " and ", *summary.rank_with_other_data,
                     " gave different data for one global tensor, and only that of rank ",
                     first_rank, " is used; ", kOwnDataAdvice)));
  return distributed;
}

}  // namespace oneflow::global
