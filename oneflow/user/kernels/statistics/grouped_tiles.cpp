// The CPU engine of the grouped reductions. A task folds a tile of lines, in order, into a table
// that has a state for each group. Lines with the same labels take one SIMD lane each. If there are
// few tiles, the lines are also cut into pieces, whose number depends only on the shapes.

#include <cstring>
#include <utility>

#include "oneflow/user/kernels/copy/line_tiles.h"
#include "oneflow/user/kernels/statistics/grouped.h"
#include "oneflow/user/kernels/statistics/grouped_rows.h"

namespace oneflow::kernels {
namespace {

// With fewer lines side by side, most of a vector would be wasted.
constexpr int64_t kMinLanes = 3;
// A table of this many states fits the second-level cache.
constexpr int64_t kTableStates = 16 << 10;
// Rows that are contiguous in memory are read in runs of up to this many elements.
constexpr int64_t kWidestTile = 1024;
// Otherwise a tile is transposed, through a buffer of this many elements.
constexpr int64_t kTransposedTile = 16;
constexpr int64_t kStagedElements = 8 << 10;
// Lines are cut until there are this many tasks, but a piece must pay for its table.
constexpr int64_t kWantedTasks = 32;
constexpr int64_t kMinPieceElements = 32 << 10;
constexpr int64_t kMinPieceRowsPerGroup = 32;
constexpr int64_t kWorkPerElement = 24;

// Strides: {bytes of input, bytes of labels, results, lanes}.
using GroupAxes = Axes<4>;

GroupAxes AxesOfGroupedLines(const GroupCall& call, const Strides& results) {
  GroupAxes axes;
  for (int d = call.input.ndim() - 1; d >= 0; --d) {
    if (d == call.dim || call.input.shape()[d] == 1) continue;
    const int64_t label_stride = call.labels.shape()[d] > 1 ? ByteStride(call.labels, d) : 0;
    axes.push_back(
        {call.input.shape()[d], {ByteStride(call.input, d), label_stride, results[d], 0}});
  }
  Simplify(axes);
  return axes;
}

}  // namespace

Maybe<std::optional<Tensor>> detail::FoldGroupsOnCpu(const GroupCall& call, const Tensor* output) {
  const Tensor& input = call.input;
  const int64_t length = input.shape()[call.dim];
  const int64_t along = ByteStride(input, call.dim);
  const int64_t label_stride = ByteStride(call.labels, call.dim);
  const int64_t results = JUST(CountElements(call.ResultShape()));
  const Strides result_strides = ContiguousStrides(call.ResultShape());
  GroupAxes tiles = AxesOfGroupedLines(call, result_strides);

  Axis<4> lanes;
  int64_t width = 1;
  const auto found = std::ranges::find_if(
      tiles, [](const Axis<4>& axis) { return axis.size >= kMinLanes && axis.strides[1] == 0; });
  if (found != tiles.end()) {
    found->strides[3] = 1;
    lanes = *found;
    const int64_t widest =
        std::abs(lanes.strides[0]) < std::abs(along) ? kWidestTile : kTransposedTile;
    width =
        RoundUp(std::min({lanes.size, widest, CeilDiv(kTableStates, call.groups)}), kMaxGroupLanes);
    *found = Pieces(lanes, width);
  }
  const int64_t tile_count = CountSteps(tiles);
  const int64_t min_piece =
      std::max(kMinPieceElements / width, cpu::TotalWork(call.groups, kMinPieceRowsPerGroup));
  const int64_t pieces =
      std::max<int64_t>(1, std::min(length / min_piece, kWantedTasks / tile_count));
  const int64_t piece_length = CeilDiv(length, pieces);

  const DType dtype =
      call.lane == DType::kFloat64 && input.dtype() == DType::kFloat32 ? input.dtype() : call.lane;
  const GroupFunctions functions = FindGroupFunctions(call.statistic, dtype, width == 1);
  std::optional<Tensor> states;
  if (output == nullptr || pieces > 1)
    states = JUST(Tensor::Empty({pieces, functions.parts, results}, call.lane, input.device()));
  const Tensor& target = states.has_value() ? *states : *output;
  const int64_t target_size = SizeOf(target.dtype());
  const int64_t staged_rows = std::max<int64_t>(1, kStagedElements / width);
  const int64_t staged_bytes = staged_rows * width * 8;
  const int64_t table_bytes =
      JUST(CountElements({call.groups + 1, functions.parts, width, SizeOf(call.lane)}));

  const auto run = [&](int64_t task, std::byte* scratch, cpu::Interruption& interruption) {
    const auto at = OffsetsAt(tiles, task % tile_count);
    const int64_t piece = task / tile_count;
    const int64_t lines = std::min(width, lanes.size - at[3]);
    const GroupTable table{scratch + staged_bytes, call.groups,
                           width == 1 ? 1 : RoundUp(lines, kMaxGroupLanes)};
    const bool is_read_in_place = input.dtype() == dtype && lines == table.width &&
                                  (width == 1 || lanes.strides[0] == SizeOf(dtype));
    if (lines < table.width) std::memset(scratch, 0, staged_bytes);
    functions.clear(call.statistic, table);
    const int64_t end = std::min(length, (piece + 1) * piece_length);
    const int64_t step = is_read_in_place ? 128 * staged_rows : staged_rows;
    for (int64_t top = piece * piece_length; top < end; top += step) {
      if (top > 0 && interruption.ShouldStop()) return;
      const int64_t rows = std::min(step, end - top);
      Block elements{input.data() + at[0] + top * along, input.dtype(), along, lanes.strides[0]};
      if (!is_read_in_place) {
        const Block staged = Block::Dense(scratch, dtype, table.width);
        CopyTile(std::exchange(elements, staged), staged, rows, lines);
      }
      functions.fold(call.statistic, table,
                     {elements.data, elements.row_stride,
                      call.labels.data() + at[1] + top * label_stride, label_stride, rows});
    }
    if (!states.has_value()) functions.finish(call.statistic, table);
    for (int64_t part = 0; part < (states.has_value() ? functions.parts : 1); ++part) {
      const int64_t first = (piece * functions.parts + part) * results + at[2];
      CopyTile(
          {table.data + part * table.width * 8, call.lane, functions.parts * table.width * 8, 8},
          {target.data() + first * target_size, target.dtype(),
           result_strides[call.dim] * target_size, lanes.strides[2] * target_size},
          call.groups, lines);
    }
  };
  JUST(ForEachTile(pieces * tile_count,
                   cpu::TotalWork(std::max(input.numel(), results), kWorkPerElement),
                   staged_bytes + table_bytes, run));
  return states;
}

}  // namespace oneflow::kernels
