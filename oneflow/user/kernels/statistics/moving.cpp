// The CPU engine. It cuts each line into "segments" of whole blocks, copies a tile of segments side
// by side into a buffer, and reduces them as SIMD lanes. The lanes are neighboring lines or, if
// there are few of those, consecutive segments of one line. The results do not depend on which.

#include "oneflow/user/kernels/statistics/moving.h"

#include <limits>

#include "oneflow/core/common/config.h"
#include "oneflow/user/kernels/copy/line_tiles.h"
#include "oneflow/user/kernels/statistics/moving_rows.h"

namespace oneflow::kernels {
namespace {

using detail::WindowRows;

// A longer block would not stay in the cache, so it is reduced in chunks of this many rows.
constexpr int64_t kChunkRows = 1024;
// A segment also reads the block after it, so it has several blocks if they are short.
constexpr int64_t kBlocksPerSegment = 6;
// The float32 lanes of a cache line.
constexpr int64_t kLaneStep = 16;
// Memory is read fastest in long runs. Those go along the lines if each is contiguous, and across
// them otherwise. So these give the least rows of a segment, and the elements of a tile.
constexpr int64_t kRowsAlong = 500;
constexpr int64_t kRowsAcross = 32;
constexpr int64_t kTileElementsAlong = 8 << 10;
constexpr int64_t kTileElementsAcross = 48 << 10;
constexpr int64_t kWorkPerElement = 48;

class WindowRunner {
 public:
  WindowRunner(const Statistic& statistic, const Tensor& input, int dim, Window window,
               const Tensor& output)
      : statistic_(statistic),
        input_(input),
        output_(output),
        window_(window),
        length_(input.shape()[dim]),
        along_{ByteStride(input, dim), ByteStride(output, dim)},
        dtype_(output.dtype() == DType::kFloat32 ? DType::kFloat32 : DType::kFloat64),
        reduce_(detail::FindWindowRowsFunction(statistic, dtype_)) {
    const Axes<2> lines = AxesOfLines<2>({&input, &output}, dim);
    const bool is_across =
        lines[0].size >= kLaneStep && std::abs(lines[0].strides[0]) < std::abs(along_[0]);
    const int64_t rows = std::max(std::min(kBlocksPerSegment * window.length, 2 * kChunkRows),
                                  is_across ? kRowsAcross : kRowsAlong);
    segment_ = std::min(length_, is_chunked() ? window.length : RoundUp(rows, window.length));
    for (const Axis<2>& axis : lines)
      tasks_.push_back({axis.size, {axis.strides[0], axis.strides[1], 0, 0}});
    tasks_.push_back({CeilDiv(length_, segment_), {0, 0, segment_, 0}});

    auto lanes = std::ranges::find_if(tasks_, [](auto& axis) { return axis.size >= kLaneStep; });
    if (lanes == tasks_.end()) lanes = std::ranges::max_element(tasks_, {}, &Axis<4>::size);
    lanes->strides[3] = 1;
    lanes_ = *lanes;
    rows_ = is_chunked() ? 2 * kChunkRows : RoundUp(segment_, window.length) + window.length;
    const int64_t elements = is_across ? kTileElementsAcross : kTileElementsAlong;
    width_ = std::min(RoundUp(CeilDiv(elements, rows_), kLaneStep),
                      RoundUp(lanes_.size, detail::kMaxWindowLanes));
    // Rows that are a multiple of a page apart would compete for one set of the cache.
    stride_ = width_ % 64 == 0 ? width_ + kLaneStep : width_;
    *lanes = Pieces(lanes_, width_);
  }

  int64_t tasks() const { return CountSteps(tasks_); }

  int64_t scratch_bytes() const {
    const int64_t states = is_chunked() ? CeilDiv(window_.length, kChunkRows) + 1 : 0;
    return 2 * BufferBytes() + (SuffixNumbers() + states * StateNumbers()) * 8;
  }

  void Run(int64_t task, std::byte* scratch, cpu::Interruption& interruption) const {
    const auto at = OffsetsAt(tasks_, task);
    const Tile tile{input_.data() + at[0], output_.data() + at[1], at[2],
                    std::min(width_, lanes_.size - at[3])};
    WindowRows rows{.first = scratch,
                    .next = scratch + std::min(window_.length, kChunkRows) * RowBytes(),
                    .results = scratch + BufferBytes(),
                    .stride = stride_,
                    .width = RoundUp(tile.lanes, detail::kMaxWindowLanes),
                    .block_rows = window_.length,
                    .result_rows = std::min(segment_, length_ - tile.start),
                    .scratch = reinterpret_cast<double*>(scratch + 2 * BufferBytes())};
    if (is_chunked()) return RunChunks(tile, scratch, rows, interruption);
    Load(tile, 0, RoundUp(rows.result_rows, window_.length) + window_.length, scratch);
    reduce_(statistic_, rows);
    Store(tile, 0, rows.result_rows, rows.results);
  }

 private:
  struct Tile {
    std::byte* input;  // The start of the first lane's line, as is `output`.
    std::byte* output;
    int64_t start;  // The position of the first lane's first result.
    int64_t lanes;
  };

  bool is_chunked() const { return window_.length > kChunkRows; }
  int64_t RowBytes() const { return stride_ * SizeOf(dtype_); }
  int64_t BufferBytes() const { return RoundUp(rows_ * RowBytes(), cpu::kCacheLine); }
  int64_t StateNumbers() const { return detail::kMaxWindowParts * width_; }
  int64_t SuffixNumbers() const {
    return std::min(window_.length, kChunkRows) * detail::kMaxWindowParts * detail::kMaxWindowLanes;
  }
  Block Staged(std::byte* buffer) const { return {buffer, dtype_, RowBytes(), SizeOf(dtype_)}; }

  // A first pass, backwards, keeps the suffix that follows each chunk.
  void RunChunks(const Tile& tile, std::byte* buffer, WindowRows rows,
                 cpu::Interruption& interruption) const {
    const int64_t results = rows.result_rows;
    const int64_t last = (window_.length - 1) / kChunkRows;
    double* const suffixes = rows.scratch + SuffixNumbers();
    const auto load_chunk = [&](int64_t chunk) {
      rows.block_rows = std::min(kChunkRows, window_.length - chunk * kChunkRows);
      rows.suffix = chunk < last ? suffixes + chunk * StateNumbers() : nullptr;
      Load(tile, chunk * kChunkRows, rows.block_rows, buffer);
    };
    rows.result_rows = 0;
    for (int64_t chunk = last; chunk > 0 && !interruption.ShouldStop(); --chunk) {
      load_chunk(chunk);
      rows.longer_suffix = suffixes + (chunk - 1) * StateNumbers();
      reduce_(statistic_, rows);
    }
    rows.longer_suffix = nullptr;
    rows.prefix = suffixes + last * StateNumbers();
    for (int64_t top = 0; top < results && !interruption.ShouldStop(); top += kChunkRows) {
      load_chunk(top / kChunkRows);
      rows.starts_block = top == 0;
      rows.result_rows = std::min(rows.block_rows, results - top);
      Load(tile, top + window_.length, rows.result_rows, buffer + kChunkRows * RowBytes());
      reduce_(statistic_, rows);
      Store(tile, top, rows.result_rows, rows.results);
    }
  }

  // Takes `count` positions from `first` on in the first lane, and the matching ones in the others.
  // For each run of lanes in which the same rows are inside the line, it calls
  // `visit(lane, lanes, begin, end, elements)`, where `elements` starts at row `begin`.
  template <typename Visit>
  void ForEachRun(const Tile& tile, int operand, int64_t first, int64_t count,
                  const Visit& visit) const {
    const int64_t step = lanes_.strides[2];
    const int64_t lane_stride = lanes_.strides[operand] + step * along_[operand];
    for (int64_t lane = 0, run = 0; lane < tile.lanes; lane += run) {
      const int64_t position = first + lane * step;
      const int64_t begin = std::clamp<int64_t>(-position, 0, count);
      const int64_t end = std::clamp(length_ - position, begin, count);
      run = tile.lanes - lane;
      if (step > 0)
        run = end - begin < count ? 1 : std::min(run, (length_ - count - position) / step + 1);
      const int64_t offset =
          begin < end ? lane * lane_stride + (first + begin) * along_[operand] : 0;
      visit(lane, run, begin, end,
            Block{(operand == 0 ? tile.input : tile.output) + offset,
                  (operand == 0 ? input_ : output_).dtype(), along_[operand], lane_stride});
    }
  }

  void Load(const Tile& tile, int64_t top, int64_t count, std::byte* buffer) const {
    double nan = std::numeric_limits<double>::quiet_NaN();
    float short_nan = std::numeric_limits<float>::quiet_NaN();
    const Block nans{dtype_ == DType::kFloat32 ? reinterpret_cast<std::byte*>(&short_nan)
                                               : reinterpret_cast<std::byte*>(&nan),
                     dtype_, 0, 0};
    const Block to = Staged(buffer);
    ForEachRun(tile, 0, tile.start + top - window_.lead, count,
               [&](int64_t lane, int64_t lanes, int64_t begin, int64_t end, const Block& from) {
                 CopyTile(nans, to.At(0, lane), begin, lanes);
                 CopyTile(from, to.At(begin, lane), end - begin, lanes);
                 CopyTile(nans, to.At(end, lane), count - end, lanes);
               });
    CopyTile(nans, to.At(0, tile.lanes), count,
             RoundUp(tile.lanes, detail::kMaxWindowLanes) - tile.lanes);
  }

  void Store(const Tile& tile, int64_t top, int64_t count, std::byte* buffer) const {
    ForEachRun(tile, 1, tile.start + top, count,
               [&](int64_t lane, int64_t lanes, int64_t /*begin*/, int64_t end, const Block& to) {
                 CopyTile(Staged(buffer).At(0, lane), to, end, lanes);
               });
  }

  const Statistic statistic_;
  const Tensor& input_;
  const Tensor& output_;
  const Window window_;
  const int64_t length_;
  const std::array<int64_t, 2> along_;  // The byte strides of the input and of the output.
  const DType dtype_;                   // Of the buffers.
  const detail::WindowRowsFunction reduce_;
  int64_t segment_;
  // Strides: {bytes of input, bytes of output, positions in the line, lanes}.
  Axes<4> tasks_;
  Axis<4> lanes_;
  // The size of a buffer.
  int64_t rows_;
  int64_t width_;
  int64_t stride_;
};

}  // namespace

Maybe<void> ReduceWindows(const Statistic& statistic, const Tensor& input, int dim, Window window,
                          const Tensor& output) {
  if (input.numel() == 0) return Ok();
  if constexpr (kWithCuda) {
    if (input.device().is_cuda())
      return detail::ReduceWindowsOnCuda(statistic, input, dim, window, output);
  }
  const WindowRunner runner(statistic, input, dim, window, output);
  return ForEachTile(runner.tasks(), cpu::TotalWork(input.numel(), kWorkPerElement),
                     runner.scratch_bytes(),
                     [&](int64_t task, std::byte* scratch, cpu::Interruption& interruption) {
                       runner.Run(task, scratch, interruption);
                     });
}

}  // namespace oneflow::kernels
