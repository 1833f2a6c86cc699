#include "oneflow/user/kernels/reduce/cuda/grid.h"

#include <algorithm>

#include "oneflow/core/common/integer_math.h"
#include "oneflow/core/device/cuda/block.h"

namespace oneflow::kernels {
namespace {

// Enough blocks to fill the largest cards about twice. More would add to the second pass.
constexpr int64_t kWantedBlocks = 2048;
// A thread that shares a unit with other blocks takes at least this many items, to pay for the
// merging. That also keeps the partial states under 1% of the input.
constexpr int64_t kMinItemsPerThread = 2 * kLoadsInFlight;
constexpr int64_t kMinSegmentBytesPerResult = 4096;

}  // namespace

ReduceGrid::ReduceGrid(const ReducePlan& plan, int pack_length)
    : input(plan.input),
      input_dtype(plan.input_dtype),
      outputs(plan.outputs),
      results(CountSteps(plan.kept)),
      first_result(0),
      kept(plan.kept),
      reduced(plan.reduced) {
  const bool by_rows = plan.layout == ReducePlan::Case::kRows;
  const int64_t element_size = SizeOf(plan.input_dtype);
  Axis<2>& packed = by_rows ? reduced.axes[0] : kept.axes[0];
  inner = packed;
  packed = Pieces(inner, pack_length);
  packs = packed.size;
  is_packed = plan.read_as == plan.input_dtype && inner.strides[0] == element_size;
  auto address_bits = reinterpret_cast<int64_t>(input);
  for (const FixedAxes<2>* nest : {&kept, &reduced}) {
    for (int d = 0; d < nest->count; ++d) address_bits |= nest->axes[d].strides[0];
  }
  is_whole = is_packed && inner.size % pack_length == 0 &&
             address_bits % (pack_length * element_size) == 0;
  for (const Axis<2>& axis : plan.kept)
    first_result -= std::min<int64_t>(axis.strides[1], 0) * (axis.size - 1);

  units = by_rows ? results : results / inner.size * packs;
  items = by_rows ? CountSteps(plan.reduced) / inner.size * packs : CountSteps(plan.reduced);
  int64_t wanted_segments = kWantedBlocks;
  if (by_rows) {
    // Nothing here may depend on the number of rows.
    team = static_cast<int>(
        std::min<int64_t>(CeilPowerOfTwo(CeilDiv(items, kLoadsInFlight)), cuda::kBlockSize));
  } else {
    // Neighbouring threads take neighbouring packs, as far as a warp reaches.
    const int64_t side_by_side = std::min<int64_t>(CeilPowerOfTwo(packs), cuda::kWarpSize);
    team = static_cast<int>(
        std::min(FloorPowerOfTwo(items / kMinItemsPerThread), cuda::kBlockSize / side_by_side));
    wanted_segments = CeilDiv(kWantedBlocks, CeilDiv(units, cuda::kBlockSize / team));
  }
  const int64_t item_bytes_per_result =
      by_rows ? std::min<int64_t>(pack_length, inner.size) * element_size : element_size;
  // A small input can afford more states than its share.
  const bool is_small = !by_rows && results * wanted_segments <= kWantedBlocks * 16;
  const int64_t least = std::max(team * kMinItemsPerThread,
                                 is_small ? 0 : kMinSegmentBytesPerResult / item_bytes_per_result);
  items_per_segment =
      RoundUp(std::max(least, CeilDiv(items, wanted_segments)), int64_t{team} * kLoadsInFlight);
  segments = std::max<int64_t>(CeilDiv(items, items_per_segment), 1);
  blocks = CeilDiv(units, cuda::kBlockSize / team) * segments;
}

}  // namespace oneflow::kernels
