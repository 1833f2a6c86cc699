#include "oneflow/user/kernels/reduce/cuda/grid.h"

#include <algorithm>

#include "oneflow/core/common/integer_math.h"
#include "oneflow/core/device/cuda/block.h"

namespace oneflow::kernels {
namespace {

// Enough blocks to fill the largest cards about twice. More would add to the second pass.
constexpr int64_t kWantedBlocks = 2048;
// A thread that shares a unit with other blocks takes at least this many items, to pay for merging.
constexpr int64_t kMinItemsPerThread = 2 * kLoadsInFlight;
// A row is shared by more than a warp, or by more than a block, only if each thread would have more
// items than this. No loads are in flight while a team merges.
constexpr int64_t kMaxItemsPerThread = 8 * kLoadsInFlight;
// Segments are this long, which keeps their states under 1% of the input, unless that leaves fewer
// states than kFewStates.
constexpr int64_t kSegmentBytesPerResult = 4096;
constexpr int64_t kFewStates = 1 << 14;

}  // namespace

ReduceGrid::ReduceGrid(const ReducePlan& plan, int pack_length)
    : input(plan.input),
      input_dtype(plan.input_dtype),
      outputs(plan.outputs),
      results(CountSteps(plan.kept)),
      first_result(plan.first_result),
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

  units = by_rows ? results : results / inner.size * packs;
  items = by_rows ? CountSteps(plan.reduced) / inner.size * packs : CountSteps(plan.reduced);
  if (by_rows) {
    // Nothing here may depend on the number of rows.
    const int64_t within_warp = std::min<int64_t>(CeilDiv(items, kLoadsInFlight), cuda::kWarpSize);
    team = static_cast<int>(
        std::min<int64_t>(CeilPowerOfTwo(std::max(within_warp, CeilDiv(items, kMaxItemsPerThread))),
                          cuda::kBlockSize));
    items_per_segment = items <= team * kMaxItemsPerThread ? items : CeilDiv(items, kWantedBlocks);
  } else {
    // Neighbouring threads take neighbouring packs, as far as a warp reaches.
    const int64_t side_by_side = std::min<int64_t>(CeilPowerOfTwo(packs), cuda::kWarpSize);
    team = static_cast<int>(
        std::min(FloorPowerOfTwo(items / kMinItemsPerThread), cuda::kBlockSize / side_by_side));
    const int64_t wanted_segments = CeilDiv(kWantedBlocks, CeilDiv(units, cuda::kBlockSize / team));
    const int64_t affordable = std::min(kSegmentBytesPerResult / element_size,
                                        CeilDiv(items, std::max<int64_t>(kFewStates / results, 1)));
    items_per_segment = std::max(affordable, CeilDiv(items, wanted_segments));
  }
  items_per_segment = RoundUp(std::max(items_per_segment, team * kMinItemsPerThread),
                              int64_t{team} * kLoadsInFlight);
  segments = std::max<int64_t>(CeilDiv(items, items_per_segment), 1);
  blocks = CeilDiv(units, cuda::kBlockSize / team) * segments;
}

}  // namespace oneflow::kernels
