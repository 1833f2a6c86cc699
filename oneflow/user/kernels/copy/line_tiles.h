// Helpers for kernels that work on a "tile" of lines at a time, whatever the tensors' layout. A
// line is a one-dimensional slice along `dim`.
#ifndef ONEFLOW_USER_KERNELS_COPY_LINE_TILES_H_
#define ONEFLOW_USER_KERNELS_COPY_LINE_TILES_H_

#include <algorithm>

#include "oneflow/core/common/integer_math.h"
#include "oneflow/core/device/blocking_region.h"
#include "oneflow/core/device/cpu/allocator.h"
#include "oneflow/core/device/cpu/thread_pool.h"
#include "oneflow/user/kernels/copy/copy.h"

namespace oneflow::kernels {

inline int64_t ByteStride(const Tensor& tensor, int dim) {
  return tensor.strides()[dim] * SizeOf(tensor.dtype());
}

// Returns the nest that steps from line to line, sorted by the first operand's strides. The other
// operands broadcast to it, except along `dim`. Requires that there is a line.
template <int kOperands>
Axes<kOperands> AxesOfLines(const std::array<const Tensor*, kOperands>& operands, int dim) {
  Shape shape = operands[0]->shape();
  shape[dim] = 1;
  Axes<kOperands> axes = detail::AxesOf<kOperands>(shape, operands);
  Simplify(axes);
  return axes;
}

// Returns a view in which two dimensions have changed places.
inline Maybe<Tensor> WithSwappedDims(const Tensor& tensor, int a, int b) {
  Shape shape = tensor.shape();
  Strides strides = tensor.strides();
  std::swap(shape[a], shape[b]);
  std::swap(strides[a], strides[b]);
  return tensor.View(std::move(shape), std::move(strides));
}

// Like CopyBlock, but it writes in the target's own order, and takes an empty block too.
inline void CopyTile(const Block& source, const Block& target, int64_t rows, int64_t columns) {
  if (rows == 0 || columns == 0) return;
  if (columns == 1 || (rows > 1 && std::abs(target.row_stride) < std::abs(target.column_stride))) {
    CopyBlock(source.Transposed(), target.Transposed(), columns, rows);
  } else {
    CopyBlock(source, target, rows, columns);
  }
}

// Calls `body(task, scratch, interruption)` for each task, in parallel. Each thread has
// `scratch_bytes` of its own, aligned to a cache line.
inline Maybe<void> ForEachTile(
    int64_t tasks, int64_t work, int64_t scratch_bytes,
    absl::FunctionRef<void(int64_t task, std::byte* scratch, cpu::Interruption&)> body) {
  const auto threads = static_cast<int>(std::min<int64_t>(cpu::ThreadsFor(work), tasks));
  const int64_t bytes = RoundUp(scratch_bytes, cpu::kCacheLine);
  const Buffer memory = JUST(cpu::Allocate(cpu::TotalWork(threads, bytes)));
  const BlockingRegion region(work >= cpu::kBlockingWork);
  cpu::Interruption interruption;
  cpu::ParallelForParts(
      tasks, cpu::TasksFor(work, threads), threads,
      [&](int64_t begin, int64_t end, int thread_index) {
        for (int64_t task = begin; task < end; ++task)
          body(task, memory.data() + thread_index * bytes, interruption);
      },
      &interruption);
  return std::move(interruption).Outcome();
}

}  // namespace oneflow::kernels

#endif  // ONEFLOW_USER_KERNELS_COPY_LINE_TILES_H_
