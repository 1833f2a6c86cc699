#include "oneflow/user/kernels/reduce/cuda/grid.h"

#include <algorithm>

#include "oneflow/core/common/integer_math.h"
#include "oneflow/core/device/cuda/block.h"

namespace oneflow::kernels::cuda_reduce {
namespace {

// The minimum grid for an input of kLargeInput elements: two blocks for each SM of an H100.
constexpr int64_t kFewestBlocks = 264;
constexpr int64_t kLargeInput = 1 << 22;
// Enough blocks to fill the largest GPUs a few times. More would only slow the second pass.
constexpr int64_t kWantedBlocks = 4096;
// By columns a block has twice the threads, and a state for each of many results.
constexpr int64_t kWantedColumnBlocks = 8 * kFewestBlocks;
// Until the grid has kWantedBlocks, a block takes at most this many elements, which is a little
// under kLargeInput / kFewestBlocks. With fewer, a thread's setup and merging would weigh more.
constexpr int64_t kElementsPerBlock = 14 << 10;
// By rows a block has only this many threads, so that each has more to do, and so that one warp
// takes a row of a few thousand elements without any barrier.
constexpr int64_t kThreadsForRows = 128;
// A block reads contiguous runs of about this many bytes. Shorter ones give it more threads for
// each result, and so fewer segments. But if a run may start within a 32-byte sector, it is twice
// as long, so that the partly used sectors at its ends waste little bandwidth.
constexpr int64_t kRunBytes = 256;
constexpr int64_t kSectorBytes = 32;
// A row is shared by this many threads even if each then has only one batch. Their loads together
// cover a cache line.
constexpr int64_t kLineTeam = 8;
// Shorter columns would not fill a batch of ReduceWideColumnsKernel.
constexpr int64_t kMinWideLength = 16;
// Its blocks take twice the elements, so a smaller input would give too few of them.
constexpr int64_t kMinWideInput = 2 * kLargeInput;
// The segments' states take at most kStateBytes or 1/128 of the input, whichever is larger.
constexpr int64_t kStateBytes = 960 << 10;
constexpr int64_t kInputBytesPerStateByte = 128;

// How many neighboring results a block must take to read runs that are long enough.
int64_t ResultsPerRun(const ReducePlan& plan, const ReducerShape& reducer) {
  int64_t results = 1;
  int64_t bytes = SizeOf(plan.input_dtype) * reducer.columns;
  const bool has_whole_sectors = plan.reduced.size() == 1 && plan.kept.size() == 1 &&
                                 plan.reduced[0].strides[0] % kSectorBytes == 0;
  const int64_t run_bytes =
      has_whole_sectors ? std::max(kRunBytes, bytes * cuda::kWarpSize) : 2 * kRunBytes;
  auto reduced = plan.reduced.begin();
  for (const Axis<2>& kept : plan.kept) {
    for (; reduced != plan.reduced.end() && Spacing(*reduced) <= Spacing(kept); ++reduced)
      bytes *= std::clamp<int64_t>(reduced->size, 1, run_bytes / bytes + 1);
    if (bytes >= run_bytes) break;
    // An axis is taken whole if it nearly fits. A longer one is cut into equal parts.
    const int64_t most = std::min(CeilDiv(run_bytes, bytes), cuda::kBlockSize / results);
    if (kept.size > most && (kept.size > 2 * most || results * kept.size > cuda::kBlockSize)) {
      const int64_t part = CeilDiv(kept.size, CeilDiv(kept.size, most));
      return results * std::min(RoundUp(part, CeilDiv(kSectorBytes, bytes)), most);
    }
    results *= kept.size;
    bytes *= kept.size;
  }
  return results;
}

// Returns the most packs that one thread takes before the team is made larger. Wide columns
// cost one setup for several results, so such a thread takes twice the elements.
int64_t PacksPerThread(bool by_rows, const ReducerShape& reducer) {
  return kElementsPerBlock / (by_rows ? kThreadsForRows : cuda::kBlockSize) / reducer.pack_length /
         CeilDiv(reducer.columns, 2);
}

// With one reduced axis, the teams do not depend on the number of rows, so neither does a row's
// result.
Teams TeamsForRows(const ReducePlan& plan, const ReducerShape& reducer, int64_t packs) {
  const int64_t for_line = reducer.merges_cheaply ? CeilPowerOfTwo(CeilDiv(packs, kPacksPerBatch))
                                                  : FloorPowerOfTwo(packs / kPacksPerBatch);
  const int64_t for_work = CeilPowerOfTwo(CeilDiv(packs, PacksPerThread(true, reducer)));
  const int64_t fewest_teams =
      plan.reduced.size() > 1
          ? std::min(CeilPowerOfTwo(ResultsPerRun(plan, reducer)), kThreadsForRows)
          : 1;
  const int64_t size =
      std::min(std::max(std::min(for_line, kLineTeam), for_work), kThreadsForRows / fewest_teams);
  return Teams::Of(static_cast<int>(size), static_cast<int>(kThreadsForRows / size),
                   /*members_are_neighbors=*/true);
}

Teams TeamsForColumns(int64_t run, const ReducerShape& reducer, int64_t packs) {
  const int64_t for_work = CeilPowerOfTwo(CeilDiv(packs, PacksPerThread(false, reducer)));
  const int64_t size = std::min(for_work, cuda::kBlockSize / run);
  return Teams::Of(static_cast<int>(size), static_cast<int>(cuda::kBlockSize / size / run * run),
                   /*members_are_neighbors=*/false);
}

// Blocks with fewer columns need fewer segments, and so fewer states, to fill the GPU.
Teams TeamsForColumns(const ReducePlan& plan, const ReducerShape& reducer, int64_t packs) {
  const int64_t results = CountSteps(plan.kept);
  for (int64_t run = ResultsPerRun(plan, reducer);; run = RoundUp(run, 8) - 8) {
    const Teams teams = TeamsForColumns(run, reducer, packs);
    const int64_t segments = CeilDiv(kFewestBlocks, CeilDiv(results, teams.count));
    if (segments == 1 || segments * results * reducer.state_bytes <= kStateBytes ||
        run <= cuda::kWarpSize) {
      return teams;
    }
  }
}

bool IsAligned(const ReducePlan& plan, const ReducerShape& reducer) {
  const int64_t element_size = SizeOf(plan.input_dtype);
  auto address_bits = reinterpret_cast<int64_t>(plan.input);
  for (const Axis<2>& axis : plan.kept) address_bits |= axis.strides[0];
  if (reducer.columns > 1)
    return (address_bits | plan.reduced[0].strides[0]) % (reducer.columns * element_size) == 0;
  for (size_t d = 1; d < plan.reduced.size(); ++d) address_bits |= plan.reduced[d].strides[0];
  return plan.reduced[0].strides[0] == element_size &&
         address_bits % (reducer.pack_length * element_size) == 0;
}

}  // namespace

bool SuitsWideColumns(const ReducePlan& plan) {
  const int64_t size = SizeOf(plan.input_dtype);
  return plan.layout != ReducePlan::Case::kRows && plan.reduced.size() == 1 &&
         plan.kept[0].strides[0] == size && plan.kept[0].size % kWideColumns == 0 &&
         plan.reduced[0].strides[0] % (kWideColumns * size) == 0 &&
         plan.reduced[0].size >= kMinWideLength &&
         CountSteps(plan.kept) >= CeilDiv(kMinWideInput, plan.reduced[0].size);
}

Teams Teams::Of(int size, int count, bool members_are_neighbors) {
  const int width = members_are_neighbors ? size : count;
  return {size, count, members_are_neighbors, width, static_cast<int>(CeilDiv(1 << 16, width))};
}

Partition Partition::Of(const ReducePlan& plan, const ReducerShape& reducer) {
  const int64_t results = CountSteps(plan.kept);
  const int64_t length = CountSteps(plan.reduced);
  const int64_t inner = plan.reduced[0].size;
  const int64_t packs = length == 0 ? 0 : length / inner * CeilDiv(inner, reducer.pack_length);
  const bool by_rows = plan.layout == ReducePlan::Case::kRows;
  const Teams teams =
      by_rows ? TeamsForRows(plan, reducer, packs) : TeamsForColumns(plan, reducer, packs);
  const int64_t groups = CeilDiv(results, teams.count);
  const int64_t per_thread = PacksPerThread(by_rows, reducer);
  if (packs <= teams.size * per_thread) return {teams, packs, packs, 1, groups};

  // If possible, a segment is a whole number of rounds. In a round, each member takes one batch.
  const int64_t round = int64_t{teams.size} * kPacksPerBatch;
  const auto cut_into = [&](int64_t most) {
    const int64_t shortest = std::max<int64_t>(per_thread / kPacksPerBatch, 1) * round;
    return RoundUp(CeilDiv(packs, std::min(CeilDiv(packs, shortest), most)), round);
  };
  int64_t each = cut_into(kWantedBlocks);
  if (!by_rows || plan.reduced.size() > 1) {
    const int64_t share =
        length / kInputBytesPerStateByte * SizeOf(plan.input_dtype) * reducer.columns;
    const int64_t affordable = std::max(kStateBytes / results, share) / reducer.state_bytes;
    const int64_t fewest = CeilDiv(kFewestBlocks, groups);
    each = cut_into(std::max(
        std::min(CeilDiv(by_rows ? kWantedBlocks : kWantedColumnBlocks, groups), affordable),
        fewest));
    // Rounding up may have left too few segments.
    if (CeilDiv(packs, each) < fewest &&
        length >= CeilDiv(kLargeInput, results * reducer.columns)) {
      const auto in_steps_of = [&](int64_t step) {
        const int64_t longer = RoundUp(CeilDiv(packs, fewest), step);
        return std::max(CeilDiv(packs, longer) < fewest ? longer - step : longer, round);
      };
      each = in_steps_of(CeilDiv(packs, in_steps_of(round)) <= affordable ? round : 1);
    }
  }
  return {teams, packs, each, CeilDiv(packs, each), groups};
}

Maybe<Grid> Grid::Of(ReducePlan plan, const ReducerShape& reducer, Device device,
                     std::array<Buffer, 2>& tables) {
  const int64_t column_stride = plan.kept[0].strides[1];
  plan.kept[0].size /= reducer.columns;
  for (int64_t& stride : plan.kept[0].strides) stride *= reducer.columns;
  const Partition partition = Partition::Of(plan, reducer);
  const Axis<2> inner = plan.reduced[0];
  Axes<2> packs = plan.reduced;
  packs[0] = Pieces(inner, reducer.pack_length);
  const GridAxes kept = JUST(GridAxes::Of(plan.kept, device, tables[0]));
  const GridAxes reduced = JUST(GridAxes::Of(packs, device, tables[1]));
  return Grid{.input = plan.input,
              .input_dtype = plan.input_dtype,
              .is_aligned = IsAligned(plan, reducer),
              .inner = inner,
              .regular_packs = packs.size() == 1 ? inner.size / reducer.pack_length : 0,
              .results = CountSteps(plan.kept),
              .column_stride = column_stride,
              .partition = partition,
              .blocks_side_by_side = Divisor::Of(
                  partition.teams.members_are_neighbors ? partition.segments : partition.groups),
              .destination = {.outputs = plan.outputs, .first_result = plan.first_result},
              .kept = kept,
              .reduced = reduced};
}

}  // namespace oneflow::kernels::cuda_reduce
