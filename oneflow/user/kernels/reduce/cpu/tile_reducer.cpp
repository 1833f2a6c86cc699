#include "oneflow/user/kernels/reduce/cpu/tile_reducer.h"

#include <bit>
#include <cstring>

#include "oneflow/core/common/integer_math.h"
#include "oneflow/core/device/cpu/allocator.h"
#include "oneflow/user/kernels/copy/copy.h"
#include "oneflow/user/kernels/reduce/cpu/results.h"

namespace oneflow::kernels {
namespace {

constexpr int64_t kPaddedStagingBytes = kStagingBytes + kSlackBytes;
// Short rows are transposed in batches of about this size, which leaves room in the first-level
// cache for the input and the states.
constexpr int64_t kTransposedBytes = 8 << 10;
// The size of a large second-level cache.
constexpr int64_t kCacheBytes = 2 << 20;
// A row of this size is long enough to prefetch, whatever follows it.
constexpr int64_t kStreamBytes = 2048;

}  // namespace

TileReducer::Job::Job(const ReducePlan& plan, const LeafKernels& kernels,
                      const ResourceLimits& limits, const std::byte* input_end)
    : kernels(kernels),
      plan(plan),
      schedule(plan, kernels, limits),
      input_end(input_end),
      fits_in_cache(CountSteps(plan.kept) * CountSteps(plan.reduced) <=
                    limits.threads * kCacheBytes / SizeOf(plan.input_dtype)),
      leaves(CountSteps(schedule.leaves)),
      part_stride(RoundUp(schedule.StatesPerLeaf() * kernels.part_size, cpu::kCacheLine) +
                  kSlackBytes),
      entry_bytes(part_stride * kernels.parts),
      scratch_bytes(kPaddedStagingBytes + StackDepth(leaves) * entry_bytes) {}

TileReducer::TileReducer(const Job& job, std::byte* scratch, int64_t tile)
    : job_(job),
      kernels_(job.kernels),
      schedule_(job.schedule),
      staging_(scratch),
      offsets_(OffsetsAt(schedule_.tiles, tile)),
      width_(schedule_.across.LengthAt(tile)) {}

void TileReducer::AddLeaves(int64_t begin, int64_t end) {
  for (int64_t leaf = begin; leaf < end; ++leaf) {
    const auto [offset, first_position] = OffsetsAt(schedule_.leaves, leaf);
    const std::byte* const data = job_.plan.input + offsets_[0] + offset;
    if (schedule_.run.axis.size == 0) {
      kernels_.clear(Entry(depth_), width_);
    } else if (schedule_.by_rows && schedule_.fold > 1) {
      ReduceLongRow(data, leaf, first_position, Entry(depth_));
    } else if (schedule_.by_rows) {
      ReduceRows(data, leaf, first_position, Entry(depth_));
    } else {
      ReduceColumns(data, leaf, first_position, Entry(depth_));
    }
    PushAndMerge();
  }
}

void TileReducer::AddSaved(const std::byte* entry) {
  std::memcpy(Entry(depth_).data, entry, job_.entry_bytes);
  PushAndMerge();
}

void TileReducer::Save(std::byte* entry) {
  while (depth_ > 1) MergeTop();
  std::memcpy(entry, Entry(0).data, job_.entry_bytes);
}

void TileReducer::Finish() {
  while (depth_ > 1) MergeTop();
  if (job_.states == nullptr && schedule_.fused.empty()) {
    return StoreResults(kernels_, job_.plan.parameters, Entry(0), width_, job_.plan.outputs,
                        offsets_[1], schedule_.across.axis.strides[1]);
  }
  Axes<2> places = schedule_.fused;
  if (places.empty()) places.push_back({0, {1, schedule_.across.axis.strides[1]}});
  places.back().size = CeilDiv(width_, places.back().strides[0]);
  if (job_.states == nullptr) {
    return ScatterResults(kernels_, job_.plan.parameters, Entry(0), width_, job_.plan.outputs,
                          offsets_[1], places, staging_);
  }
  Place(Entry(0), width_, job_.plan.first_position, 1);
  PackStates(kernels_, Entry(0), job_.states, job_.plan.first_result + offsets_[1], places);
}

States TileReducer::Entry(int level) const {
  return {staging_ + kPaddedStagingBytes + level * job_.entry_bytes, job_.part_stride};
}

States TileReducer::From(States states, int64_t index) const {
  return {states.data + index * kernels_.part_size, states.part_stride};
}

void TileReducer::PushAndMerge() {
  ++depth_;
  for (int carries = std::countr_one(added_++); carries > 0; --carries) MergeTop();
}

void TileReducer::MergeTop() {
  --depth_;
  kernels_.merge(job_.plan.parameters, Entry(depth_ - 1), Entry(depth_), width_);
}

void TileReducer::ReduceRows(const std::byte* data, int64_t leaf, int64_t first_position,
                             States states) const {
  const bool is_grouped = schedule_.group.axis.size > 1;
  const Axis<2>& down = is_grouped ? schedule_.group.axis : schedule_.across.axis;
  const Axis<2>& along = schedule_.run.axis;
  const int64_t rows = is_grouped ? schedule_.group.LengthAt(leaf) : width_;
  ReduceEachRow(data, down.strides[0], rows, schedule_.run.LengthAt(leaf), states);
  Place(states, rows, first_position, along.strides[1]);
  if (is_grouped) Collapse(states, rows, down.strides[1]);
}

void TileReducer::ReduceLongRow(const std::byte* data, int64_t leaf, int64_t first_position,
                                States states) const {
  const auto [size, step] = schedule_.run.axis.strides;
  const int64_t length = schedule_.run.LengthAt(leaf);
  const int64_t fold = std::min(schedule_.fold, length);
  const int64_t part = length / fold;
  ReduceEachRow(data, part * size, fold, part, states);
  Place(states, fold, first_position, step);
  Collapse(states, fold, part * step);
  if (const int64_t done = part * fold; done < length) {
    const States spare = Entry(depth_ + 1);
    ReduceEachRow(data + done * size, 0, 1, length - done, spare);
    Place(spare, 1, first_position + done * step, step);
    kernels_.merge(job_.plan.parameters, states, spare, 1);
  }
}

void TileReducer::ReduceEachRow(const std::byte* data, int64_t row_stride, int64_t rows,
                                int64_t length, States states) const {
  const int64_t column_stride = schedule_.run.axis.strides[0];
  const int64_t row_bytes = length * SizeOf(job_.plan.read_as);
  if (length <= kernels_.max_short_row) {
    const int64_t batch = FloorPowerOfTwo(kTransposedBytes / row_bytes);
    for (int64_t row = 0; row < rows; row += batch) {
      kernels_.reduce_columns(job_.plan.parameters,
                              Stage(data + row * row_stride, column_stride, row_stride, length,
                                    std::min(batch, rows - row)),
                              From(states, row));
    }
    return;
  }
  const int64_t batch = schedule_.staged ? kStagingBytes / row_bytes : rows;
  for (int64_t row = 0; row < rows; row += batch) {
    kernels_.reduce_rows(job_.plan.parameters,
                         Read(data + row * row_stride, row_stride, column_stride,
                              std::min(batch, rows - row), length),
                         From(states, row));
  }
}

void TileReducer::ReduceColumns(const std::byte* data, int64_t leaf, int64_t first_position,
                                States states) const {
  const Axis<2>& down = schedule_.run.axis;
  const Leaf narrow = Read(data, down.strides[0], schedule_.across.axis.strides[0],
                           schedule_.run.LengthAt(leaf), width_);
  const int64_t fold = std::min(schedule_.fold, narrow.rows);
  Leaf wide = narrow;
  wide.row_stride *= fold;
  wide.rows /= fold;
  const int64_t pitch = width_ + schedule_.gap;
  wide.columns = (fold - 1) * pitch + width_;
  kernels_.reduce_columns(job_.plan.parameters, wide, states);
  Place(states, wide.columns, first_position, fold * down.strides[1]);
  if (const int64_t done = wide.rows * fold; done < narrow.rows) {
    const Leaf rest{narrow.data + done * narrow.row_stride, 0, 1,
                    (narrow.rows - done - 1) * pitch + width_, narrow.limit};
    const States spare = Entry(depth_ + 1);
    kernels_.reduce_columns(job_.plan.parameters, rest, spare);
    Place(spare, rest.columns, first_position + done * down.strides[1], 1);
    kernels_.merge(job_.plan.parameters, states, spare, rest.columns);
  }
  Collapse(states, fold, down.strides[1]);
}

Leaf TileReducer::Read(const std::byte* data, int64_t row_stride, int64_t column_stride,
                       int64_t rows, int64_t columns) const {
  if (schedule_.staged) return Stage(data, row_stride, column_stride, rows, columns);
  // From the cache, prefetching helps loads that span two cache lines. From memory, it helps a
  // reducer whose arithmetic keeps later loads from starting early. Otherwise it is slower, as it
  // is when it would fetch the gaps between short rows.
  const bool is_aligned = (reinterpret_cast<uintptr_t>(data) | row_stride) % cpu::kCacheLine == 0;
  const int64_t row_bytes = columns * column_stride;
  const bool is_stream = row_bytes >= kStreamBytes || row_stride <= row_bytes + cpu::kCacheLine;
  const bool prefetches = is_stream && (job_.fits_in_cache ? !is_aligned : kernels_.cost > 1);
  return {data, row_stride, rows, columns, job_.input_end, /*is_staged=*/false, prefetches};
}

Leaf TileReducer::Stage(const std::byte* data, int64_t row_stride, int64_t column_stride,
                        int64_t rows, int64_t columns) const {
  const Block staged = Block::Dense(staging_, job_.plan.read_as, columns);
  Block source{const_cast<std::byte*>(data), job_.plan.input_dtype, row_stride, column_stride};
  if (schedule_.packed.has_value()) {
    const int64_t inner = schedule_.fused[0].size;
    source.column_stride = schedule_.packed->inner_stride;
    CopyBlocks(source, schedule_.packed->outer_stride, staged, inner * staged.column_stride,
               columns / inner, rows, inner);
  } else {
    CopyBlock(source, staged, rows, columns);
  }
  return {staged.data, staged.row_stride, rows, columns, staging_ + kPaddedStagingBytes, true};
}

void TileReducer::Place(States states, int64_t count, int64_t first, int64_t step) const {
  if (kernels_.place != nullptr && (first != 0 || step != 1))
    kernels_.place(states, count, first, step);
}

// Merges `rows` rows of width_ states, with the schedule's gap between them, into the first row.
// The positions in row r still need r * position_step added.
void TileReducer::Collapse(States states, int64_t rows, int64_t position_step) const {
  const int64_t pitch = width_ + schedule_.gap;
  while (rows > 1) {
    const int64_t kept = CeilDiv(rows, 2);
    const States upper = From(states, kept * pitch);
    const int64_t count = (rows - kept - 1) * pitch + width_;
    Place(upper, count, kept * position_step, 1);
    kernels_.merge(job_.plan.parameters, states, upper, count);
    rows = kept;
  }
}

}  // namespace oneflow::kernels
