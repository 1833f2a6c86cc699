#include "oneflow/user/kernels/reduce/cpu/schedule.h"

#include "oneflow/core/common/integer_math.h"
#include "oneflow/core/device/cpu/allocator.h"

namespace oneflow::kernels {
namespace {

// For a smaller leaf, call overhead exceeds the arithmetic, so a longer axis is chosen.
constexpr int64_t kSmallLeaf = 256;
// By rows, a leaf is about this large, or smaller for an expensive reducer. Its four streams are a
// quarter of this apart.
constexpr int64_t kRowTileBytes = 512 << 10;
// A longer row is itself split into kStreams streams.
constexpr int64_t kLongRowBytes = 64 << 10;
// Where each result has few elements, the states of a tile stay in the first-level cache.
constexpr int64_t kShortTileStateBytes = 8 << 10;
// Narrow rows are joined up to this width. A larger width leaves more columns to merge at the end.
constexpr int64_t kFoldedRowBytes = 2048;
// The minimum column lengths of a staged leaf and of a folded leaf, which amortize their states.
constexpr int64_t kMinColumnLength = 8;
constexpr int64_t kMinFoldedLength = 256;
// Tiles are narrowed, in steps of this many columns, to give every thread work and to save memory.
constexpr int64_t kMinTileColumns = 128;

// Returns the index of the longest axis, or of the first if several are equally long.
size_t Longest(const Axes<2>& axes) {
  return std::max_element(axes.begin(), axes.end(),
                          [](const auto& a, const auto& b) { return a.size < b.size; }) -
         axes.begin();
}

Cut CutAxis(Axes<2>& axes, size_t index, int64_t length) {
  Cut cut{.axis = axes[index], .length = std::min(length, axes[index].size)};
  axes[index] = Pieces(cut.axis, length);
  cut.pieces = axes[index].size;
  for (size_t d = 0; d < index; ++d) cut.period *= axes[d].size;
  return cut;
}

// The longest tile along a kept axis that leaves work for each thread.
int64_t ShareOfAxis(const Schedule& s, size_t across, int threads) {
  const int64_t size = s.tiles[across].size;
  if (threads == 1) return size;
  const int64_t others = CountSteps(s.leaves) * (CountSteps(s.tiles) / size);
  return others >= 4 * threads ? size : CeilDiv(size, threads);
}

void ScheduleRows(Schedule& s, const ReducePlan& plan, const LeafKernels& kernels, int threads) {
  const int64_t size = SizeOf(plan.read_as);
  s.staged = plan.read_as != plan.input_dtype || s.leaves[0].strides[0] != size;
  const int64_t tile_bytes = kRowTileBytes / FloorPowerOfTwo(std::min<int64_t>(kernels.cost, 4));
  if (!s.staged && s.leaves[0].size > std::min(kLongRowBytes / size, kMaxRowLength)) {
    s.fold = kStreams;

    s.run = CutAxis(s.leaves, 0, std::min(tile_bytes / size, kStreams * kMaxRowLength));
    s.across = CutAxis(s.tiles, 0, 1);
    return;
  }
  s.run = CutAxis(s.leaves, 0, s.staged ? kStagingBytes / kStreams / size : kMaxRowLength);
  const int64_t most_rows = std::min(tile_bytes / (s.run.length * size),
                                     kShortTileStateBytes / (kernels.parts * kernels.part_size));
  const int64_t batch = std::max<int64_t>(most_rows / kStreams, 1) * kStreams;
  size_t across = 0;
  if (s.tiles[0].size * s.run.length < kSmallLeaf) {
    across = Longest(s.tiles);
    const size_t group = Longest(s.leaves);
    if (s.leaves[group].size > s.tiles[across].size) {
      s.group = CutAxis(s.leaves, group, batch);
      s.across = CutAxis(s.tiles, 0, 1);
      return;
    }
  }
  s.across =
      CutAxis(s.tiles, across, std::min(batch, RoundUp(ShareOfAxis(s, across, threads), kStreams)));
}

void ScheduleColumns(Schedule& s, const ReducePlan& plan, const LeafKernels& kernels,
                     const ResourceLimits& limits) {
  size_t across = 0;
  size_t run = 0;
  if (s.tiles[0].size * s.leaves[0].size < kSmallLeaf) {
    const bool kept_is_longer = s.tiles[Longest(s.tiles)].size > s.leaves[Longest(s.leaves)].size;
    (kept_is_longer ? across : run) = Longest(kept_is_longer ? s.tiles : s.leaves);
  }
  const int64_t size = SizeOf(plan.read_as);
  const int64_t width = s.tiles[across].size;
  const Axis<2> down = s.leaves[run];
  int64_t max_width = (down.size <= kMinColumnLength ? kShortTileStateBytes : kTileBytes) /
                      (kernels.parts * kernels.part_size);
  int64_t length = kernels.max_column_length;

  s.staged = plan.read_as != plan.input_dtype || (width > 1 && s.tiles[across].strides[0] != size);
  if (width < kFoldedRowBytes / size) {
    const bool is_dense = down.strides[0] == width * size;
    // Non-contiguous rows are worth packing only if they are shorter than a cache line.
    if (s.staged || is_dense || width * size < cpu::kCacheLine) {
      const int64_t folded_width = std::min(
          kFoldedRowBytes / size, kShortTileStateBytes / (kernels.parts * kernels.part_size));
      // Rows are always joined up to a cache line, to fill the vectors.
      const int64_t least = std::min(CeilPowerOfTwo(CeilDiv(cpu::kCacheLine, width * size)),
                                     down.size / kMinColumnLength);
      s.fold = FloorPowerOfTwo(
          std::min(folded_width / width, std::max(least, down.size / kMinFoldedLength)));
      s.staged = s.staged || (s.fold > 1 && !is_dense);
    }
  }
  if (s.staged) {
    max_width = std::min(max_width, kStagingBytes / kMinColumnLength / size);
    length = std::min(length, kStagingBytes / (std::min(width, max_width) * s.fold * size));
  }
  // Leaves get about equal lengths, so that none is too short to amortize its states.
  const int64_t folded_rows = std::max<int64_t>(CeilDiv(down.size, s.fold), 1);
  const int64_t pieces = CeilDiv(folded_rows, length);
  s.run = CutAxis(s.leaves, run, CeilDiv(folded_rows, pieces) * s.fold);

  if (s.fold == 1) {
    const int64_t column_bytes =
        StackDepth(CountSteps(s.leaves)) * kernels.parts * kernels.part_size;
    const int64_t affordable = FloorPowerOfTwo(limits.stack_bytes / column_bytes);
    max_width = std::min(
        max_width,
        RoundUp(std::min(affordable, ShareOfAxis(s, across, limits.threads)), kMinTileColumns));
  }
  s.across = CutAxis(s.tiles, across, max_width);
}

}  // namespace

Schedule::Schedule(const ReducePlan& plan, const LeafKernels& kernels, const ResourceLimits& limits)
    : by_rows(plan.layout == ReducePlan::Case::kRows), tiles(plan.kept), leaves(plan.reduced) {
  if (by_rows) {
    ScheduleRows(*this, plan, kernels, limits.threads);
  } else {
    ScheduleColumns(*this, plan, kernels, limits);
  }
}

}  // namespace oneflow::kernels
