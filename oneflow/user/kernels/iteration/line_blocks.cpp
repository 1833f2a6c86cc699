#include "oneflow/user/kernels/iteration/line_blocks.h"

#include <algorithm>
#include <cstring>

#include "oneflow/core/common/integer_math.h"
#include "oneflow/core/device/blocking_region.h"
#include "oneflow/core/device/cpu/allocator.h"
#include "oneflow/core/device/cpu/thread_pool.h"
#include "oneflow/user/kernels/copy/elements.h"

namespace oneflow::kernels {
namespace {

// A long line is one task, so it checks for an interrupt itself.
constexpr int64_t kBlocksBetweenInterrupts = 256;

// Passes blocks to a kernel, through a staging buffer where a tensor has gaps or another dtype.
class LineBlockRunner {
 public:
  LineBlockRunner(const Tensor& input, const Tensor& output, Slabs whole, const LineKernel& kernel)
      : kernel_(kernel),
        whole_(whole),
        input_(input),
        output_(Block::Dense(output.data(), output.dtype(), whole.width)),
        converts_input_(input.dtype() != kernel.dtype),
        converts_output_(output.dtype() != kernel.dtype),
        column_tiles_(CeilDiv(whole.width, kernel.block.width)) {
    const Slabs& most = kernel.block;
    const auto bytes = [&](int64_t columns) {
      return RoundUp(most.length * columns * SizeOf(kernel.dtype), cpu::kCacheLine);
    };
    if (!input.is_contiguous() || converts_input_ || converts_output_)
      staging_bytes_ = bytes(most.count * most.width);
    const int64_t narrow_lines = most.count * std::min(most.width, kernel.min_width - 1);
    gathered_bytes_ = bytes(RoundUp(narrow_lines, kernel.min_width));
  }

  // A task is the blocks that cover some whole lines.
  int64_t tasks() const { return CeilDiv(whole_.count, kernel_.block.count) * column_tiles_; }

  int64_t bytes_per_thread() const {
    return staging_bytes_ + gathered_bytes_ + RoundUp(kernel_.scratch_bytes, cpu::kCacheLine);
  }

  void RunTask(int64_t task, std::byte* memory, cpu::Interruption& interruption) const {
    std::byte* const staging = memory;
    std::byte* const gathered = memory + staging_bytes_;
    const Slabs& most = kernel_.block;
    const int64_t slab = task / column_tiles_ * most.count;
    const int64_t column = task % column_tiles_ * most.width;
    for (int64_t start = 0; start < whole_.length; start += most.length) {
      if (start / most.length % kBlocksBetweenInterrupts == kBlocksBetweenInterrupts - 1 &&
          interruption.ShouldStop())
        return;
      const Slabs size{std::min(most.count, whole_.count - slab),
                       std::min(most.length, whole_.length - start),
                       std::min(most.width, whole_.width - column)};
      const int64_t row = slab * whole_.length + start;
      const int64_t rows = size.count * size.length;
      const int64_t first = row * whole_.width + column;
      const Block target = output_.At(row, column);
      const std::byte* const from =
          converts_input_ ? nullptr : input_.Find(first, (rows - 1) * whole_.width + size.width);
      if (from == nullptr) Stage(first, rows, size.width, staging);
      const LineBlock block{.size = size,
                            .from = from != nullptr ? from : staging,
                            .to = converts_output_ ? staging : target.data,
                            .from_stride = from != nullptr ? whole_.width : size.width,
                            .to_stride = converts_output_ ? size.width : whole_.width,
                            .is_first = start == 0,
                            .scratch = gathered + gathered_bytes_};
      if (size.width < kernel_.min_width) {
        GatherAndRun(block, gathered);
      } else {
        kernel_.run(block);
      }
      if (converts_output_)
        CopyBlock(Block::Dense(staging, kernel_.dtype, size.width), target, rows, size.width);
    }
  }

 private:
  void GatherAndRun(const LineBlock& narrow, std::byte* gathered) const {
    const auto [count, length, width] = narrow.size;
    const DType dtype = kernel_.dtype;
    const int64_t size = SizeOf(dtype);
    const int64_t lines = RoundUp(count * width, kernel_.min_width);
    const Block wide = Block::Dense(gathered, dtype, lines);
    const Block from = Block::Dense(const_cast<std::byte*>(narrow.from), dtype, narrow.from_stride);
    const Block to = Block::Dense(narrow.to, dtype, narrow.to_stride);
    for (int64_t row = 0; row < length && lines > count * width; ++row)
      std::memset(wide.At(row, count * width).data, 0, (lines - count * width) * size);
    CopyBlocks(from, length * from.row_stride, wide, width * size, count, length, width);
    kernel_.run(
        {{1, length, lines}, gathered, gathered, lines, lines, narrow.is_first, narrow.scratch});
    CopyBlocks(wide, width * size, to, length * to.row_stride, count, length, width);
  }

  void Stage(int64_t first, int64_t rows, int64_t columns, std::byte* staging) const {
    if (std::byte* const dense = input_.DenseFrom(first)) {
      return CopyBlock(Block::Dense(dense, input_.dtype(), whole_.width),
                       Block::Dense(staging, kernel_.dtype, columns), rows, columns);
    }
    // Whole rows are one range of elements.
    if (columns == whole_.width) columns *= std::exchange(rows, 1);
    for (int64_t row = 0; row < rows; ++row) {
      input_.CopyTo(first + row * whole_.width, columns,
                    staging + row * columns * SizeOf(kernel_.dtype), kernel_.dtype);
    }
  }

  const LineKernel& kernel_;
  const Slabs whole_;
  const Elements input_;
  const Block output_;
  const bool converts_input_;
  const bool converts_output_;
  const int64_t column_tiles_;
  int64_t staging_bytes_ = 0;
  int64_t gathered_bytes_ = 0;
};

}  // namespace

bool IsTransposed(const Tensor& tensor) {
  if (tensor.is_contiguous()) return false;
  const Axes<1> axes = RowMajorAxes<1>(tensor.shape(), {&tensor});
  return std::ranges::any_of(axes, [&](const Axis<1>& axis) {
    return axes[0].strides[0] != 0 && Spacing(axis) < Spacing(axes[0]);
  });
}

Slabs Slabs::Of(const Shape& shape, int dim) {
  Slabs slabs{1, 1, 1};
  for (int d = 0; d < std::ssize(shape); ++d)
    (d < dim ? slabs.count : d == dim ? slabs.length : slabs.width) *= shape[d];
  return slabs;
}

Maybe<void> ForEachLineBlock(const Tensor& input, int dim, const Tensor& output,
                             const LineKernel& kernel) {
  // Copy transposes in tiles that use whole cache lines. The kernel then runs in place.
  if (IsTransposed(input)) {
    JUST(Copy(input, output));
    return ForEachLineBlock(output, dim, output, kernel);
  }
  const LineBlockRunner runner(input, output, Slabs::Of(input.shape(), dim), kernel);
  const int64_t work = cpu::TotalWork(input.numel(), kernel.work_per_element);
  const auto threads = static_cast<int>(std::min<int64_t>(cpu::ThreadsFor(work), runner.tasks()));
  const int64_t bytes = runner.bytes_per_thread();
  const Buffer memory = JUST(cpu::Allocate(threads * bytes));
  const BlockingRegion region(work >= cpu::kBlockingWork);
  cpu::Interruption interruption;
  cpu::ParallelForParts(
      runner.tasks(), cpu::TasksFor(work, threads), threads,
      [&](int64_t begin, int64_t end, int thread_index) {
        for (int64_t task = begin; task < end; ++task)
          runner.RunTask(task, memory.data() + thread_index * bytes, interruption);
      },
      &interruption);
  return std::move(interruption).Outcome();
}

}  // namespace oneflow::kernels
