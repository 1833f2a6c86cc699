#include "oneflow/user/kernels/reduce/cpu/schedule.h"

#include "oneflow/core/common/integer_math.h"
#include "oneflow/core/device/cpu/allocator.h"

namespace oneflow::kernels {
namespace {

// For a smaller leaf, call overhead exceeds the arithmetic, so a longer axis is chosen.
constexpr int64_t kSmallLeaf = 256;
// For a smaller leaf, call overhead exceeds the cost of packing several side by side.
constexpr int64_t kSmallLeafBytes = 1024;
// By rows, a leaf is about this large, or smaller for an expensive reducer. Its four streams are a
// quarter of this apart.
constexpr int64_t kRowTileBytes = 512 << 10;
// An input of more than kRowTileBytes gets at least this many leaves, so that threads can share
// them evenly.
constexpr int64_t kMinLeaves = 8;
// A longer row is itself split into kStreams streams.
constexpr int64_t kLongRowBytes = 64 << 10;
// The same for a staged row. kStreams shorter ones fit in the staging buffer.
constexpr int64_t kStagedRowBytes = kStagingBytes / kStreams;
// Where each result has few elements, the states of a tile stay in the first-level cache.
constexpr int64_t kShortTileStateBytes = 8 << 10;
// Narrow rows are joined up to this width. A larger width leaves more columns to merge at the end.
constexpr int64_t kFoldedRowBytes = 2048;
// The minimum column lengths, which amortize the states: of a staged leaf, of one that is shortened
// to reach kMinLeaves, and of a folded leaf.
constexpr int64_t kMinColumnLength = 8;
constexpr int64_t kMinSharedLength = 64;
constexpr int64_t kMinFoldedLength = 256;
// Tiles are narrowed, in steps of this many columns, to give every thread work and to save memory.
constexpr int64_t kMinTileColumns = 128;
// Reducing a gap of up to a cache line is faster than packing the elements around it, if one column
// in kMaxSparsity is of use, and each column is long enough to outweigh its dropped result.
constexpr int64_t kMaxSparsity = 3;
constexpr int64_t kMinLengthWithGaps = 16;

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

// Returns the length of the tiles along a kept axis: `most`, or a lesser multiple of `step` if that
// gives the threads more equal shares.
int64_t TileLength(const Schedule& s, size_t across, int threads, int64_t most, int64_t step) {
  const int64_t size = s.tiles[across].size;
  const int64_t others = CountSteps(s.leaves) * (CountSteps(s.tiles) / size);
  if (threads == 1 || others >= 4 * threads) return most;
  return std::min(most, RoundUp(CeilDiv(size, RoundUp(CeilDiv(size, most), threads)), step));
}

// Returns the length of the leaves along a reduced axis of `size`, given the most that one may
// have.
int64_t LeafLength(int64_t size, int64_t most, int64_t step) {
  return size <= most ? most : std::min(most, RoundUp(CeilDiv(size, kMinLeaves), step));
}

// Replaces the first kept axes with a single one that steps by `unit` bytes (see Schedule::fused),
// unless it would have fewer than `min_width` steps. At least one in `sparsity` of those steps is
// not a gap, and one step of the last fused axis covers at most `max_pitch` of them.
void FuseKeptAxes(Schedule& s, int64_t unit, int64_t sparsity, int64_t max_pitch,
                  int64_t min_width) {
  if (unit == 0) return;
  Axes<2> fused;
  int64_t width = 1;
  int64_t results = 1;
  for (const Axis<2>& axis : s.tiles) {
    const int64_t pitch = axis.strides[0] / unit;
    if (axis.strides[0] % unit != 0 || pitch < width ||
        pitch > std::min({results * sparsity, width + cpu::kCacheLine / unit, max_pitch}))
      break;
    fused.push_back({axis.size, {pitch, axis.strides[1]}});
    width += (axis.size - 1) * pitch;
    results *= axis.size;
  }
  if (width < min_width || (fused.size() < 2 && width == results)) return;
  s.tiles.erase(s.tiles.begin() + 1, s.tiles.begin() + std::ssize(fused));
  s.tiles[0] = {width, {unit, 0}};
  s.fused = std::move(fused);
}

// Fuses the first kept axis with another, whose steps are then packed side by side when a leaf is
// staged (see Schedule::packed).
void PackKeptAxes(Schedule& s) {
  const Axis<2> inner = s.tiles[0];
  s.tiles.erase(s.tiles.begin());
  std::swap(s.tiles[0],
            s.tiles[inner.size * s.tiles[0].size < kMinTileColumns ? Longest(s.tiles) : 0]);
  const Axis<2> outer = s.tiles[0];
  s.fused = {{inner.size, {1, inner.strides[1]}}, {outer.size, {inner.size, outer.strides[1]}}};
  s.packed = {inner.strides[0], outer.strides[0]};
  s.tiles[0] = {inner.size * outer.size, {}};
}

// Cuts the kept axis `index` into tiles of about `length`, or less.
void CutTiles(Schedule& s, size_t index, int64_t length) {
  if (s.fused.empty()) {
    s.across = CutAxis(s.tiles, index, length);
    return;
  }
  const auto [pitch, output_stride] = s.fused.back().strides;
  const int64_t steps = std::max<int64_t>(std::min(length, kMaxFusedWidth) / pitch, 1);
  s.across = CutAxis(s.tiles, 0, steps * pitch);
  s.tiles[0].strides[1] = steps * output_stride;
  if (s.packed.has_value()) s.tiles[0].strides[0] = steps * s.packed->outer_stride;
}

void ScheduleRows(Schedule& s, const ReducePlan& plan, const LeafKernels& kernels, int threads) {
  const int64_t size = SizeOf(plan.read_as);
  s.staged = plan.read_as != plan.input_dtype || s.leaves[0].strides[0] != size;
  const int64_t cost = kernels.cost * CeilDiv(kernels.lane_size, size);
  const int64_t tile_bytes = kRowTileBytes / FloorPowerOfTwo(std::min<int64_t>(cost, 4));
  if (s.leaves[0].size >
      (s.staged ? kStagedRowBytes / size : std::min(kLongRowBytes / size, kMaxRowLength))) {
    s.fold = kStreams;
    const int64_t most =
        std::min((s.staged ? kStagingBytes : tile_bytes) / size, kStreams * kMaxRowLength);
    // Staged leaves are small enough as they are.
    s.run =
        CutAxis(s.leaves, 0,
                s.staged ? most : LeafLength(s.leaves[0].size, most, kStreams * cpu::kCacheLine));
    s.across = CutAxis(s.tiles, 0, 1);
    return;
  }
  s.run = CutAxis(s.leaves, 0, kMaxRowLength);
  const int64_t most_rows = std::min(tile_bytes / (s.run.length * size),
                                     kShortTileStateBytes / (kernels.parts * kernels.part_size));
  const int64_t batch = std::max<int64_t>(most_rows / kStreams, 1) * kStreams;
  if (s.tiles.size() > 1 && s.run.length > 0) {
    FuseKeptAxes(s, s.tiles[0].strides[0], 1, std::min(batch, kMaxFusedWidth) / 2,
                 CeilDiv(kSmallLeaf, s.run.length));
  }
  size_t across = 0;
  if (s.fused.empty() &&
      (s.tiles[0].size * s.run.length < kSmallLeaf || s.tiles[0].size < kStreams)) {
    across = Longest(s.tiles);
    const size_t group = Longest(s.leaves);
    if (s.leaves[group].size > s.tiles[across].size) {
      // Leaves of very short rows are small enough as they are.
      const bool is_large = most_rows == tile_bytes / (s.run.length * size);
      s.group = CutAxis(s.leaves, group,
                        is_large ? LeafLength(s.leaves[group].size, batch, kStreams) : batch);
      s.across = CutAxis(s.tiles, 0, 1);
      return;
    }
  }
  CutTiles(s, across, TileLength(s, across, threads, batch, kStreams));
}

void ScheduleColumns(Schedule& s, const ReducePlan& plan, const LeafKernels& kernels,
                     const ResourceLimits& limits) {
  const int64_t size = SizeOf(plan.read_as);
  // A tile holds at least one step of the last fused axis, so that step must fit the narrowest
  // tile.
  const int64_t max_pitch = std::min(kShortTileStateBytes / (kernels.parts * kernels.part_size),
                                     kStagingBytes / kMinColumnLength / size / 4);
  const bool takes_gaps = kernels.cost <= 2 && CountSteps(s.leaves) >= kMinLengthWithGaps;
  if (s.leaves[0].size > 0) {
    FuseKeptAxes(s, SizeOf(plan.input_dtype), takes_gaps ? kMaxSparsity : 1, max_pitch,
                 std::max(CeilDiv(kSmallLeaf, s.leaves[0].size), 2 * cpu::kCacheLine / size));
  }
  const size_t run = s.fused.empty() && s.tiles[0].size * s.leaves[0].size < kSmallLeaf &&
                             s.leaves[Longest(s.leaves)].size >= s.tiles[Longest(s.tiles)].size
                         ? Longest(s.leaves)
                         : 0;
  const int64_t row_bytes = s.tiles[0].size * size;
  const bool is_small = row_bytes * s.leaves[run].size < kSmallLeafBytes;
  // Alone, such a tile would use a small part of each cache line that it reads.
  const bool is_scattered = row_bytes < cpu::kCacheLine && s.tiles.size() > 1 &&
                            Spacing(s.tiles[1]) < Spacing(s.leaves[run]);
  if (s.fused.empty() && s.tiles.size() > 1 && s.tiles[0].size <= max_pitch &&
      (is_small || is_scattered))
    PackKeptAxes(s);
  const int64_t width = s.tiles[0].size;
  const Axis<2> down = s.leaves[run];
  int64_t max_width = (down.size <= kMinColumnLength ? kShortTileStateBytes : kTileBytes) /
                      (kernels.parts * kernels.part_size);
  int64_t length = kernels.max_column_length;

  s.staged = plan.read_as != plan.input_dtype || s.packed.has_value() ||
             (width > 1 && s.tiles[0].strides[0] != size);
  if (width < kFoldedRowBytes / size) {
    const int64_t gap = down.strides[0] / size - width;
    const bool is_small_gap = takes_gaps && !s.staged && width * size < cpu::kCacheLine &&
                              0 < gap && gap + width <= kMaxSparsity * width;
    const int64_t pitch = width + (is_small_gap ? gap : 0);
    const bool is_dense = down.strides[0] == pitch * size;
    // Non-contiguous rows are worth packing only if they are shorter than a cache line.
    if (s.staged || is_dense || width * size < cpu::kCacheLine) {
      const int64_t folded_width = std::min(
          kFoldedRowBytes / size, kShortTileStateBytes / (kernels.parts * kernels.part_size));
      // Rows are always joined up to a cache line, to fill the vectors.
      const int64_t least = std::min(CeilPowerOfTwo(CeilDiv(cpu::kCacheLine, pitch * size)),
                                     down.size / kMinColumnLength);
      s.fold = FloorPowerOfTwo(
          std::min(folded_width / pitch, std::max(least, down.size / kMinFoldedLength)));
      s.staged = s.staged || (s.fold > 1 && !is_dense);
      if (s.fold > 1) s.gap = pitch - width;
    }
  }
  if (s.staged) {
    max_width = std::min(max_width, kStagingBytes / kMinColumnLength / size);
    length = std::min(length, kStagingBytes / (std::min(width, max_width) * s.fold * size));
  }
  // Leaves get about equal lengths, so that none is too short to amortize its states.
  const int64_t folded_rows = std::max<int64_t>(CeilDiv(down.size, s.fold), 1);
  int64_t pieces = CeilDiv(folded_rows, length);
  if (width * down.size > kRowTileBytes / size)
    pieces = std::max(pieces, std::min(kMinLeaves, folded_rows / kMinSharedLength));
  s.run = CutAxis(s.leaves, run, CeilDiv(folded_rows, pieces) * s.fold);

  if (s.fold == 1) {
    const int64_t column_bytes =
        StackDepth(CountSteps(s.leaves)) * kernels.parts * kernels.part_size;
    const int64_t affordable = FloorPowerOfTwo(limits.stack_bytes / column_bytes);
    max_width = std::min(max_width, RoundUp(affordable, kMinTileColumns));
    max_width = TileLength(s, 0, limits.threads, max_width, kMinTileColumns);
  }
  CutTiles(s, 0, max_width);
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
