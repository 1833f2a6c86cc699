// How CPU kernels cut a loop nest into two-dimensional blocks.

#ifndef ONEFLOW_USER_KERNELS_LAYOUT_BLOCKS_H_
#define ONEFLOW_USER_KERNELS_LAYOUT_BLOCKS_H_

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

#include "oneflow/core/device/cpu/thread_pool.h"
#include "oneflow/core/tensor/tensor.h"
#include "oneflow/user/kernels/layout/broadcast.h"

namespace oneflow::kernels {

// Rows and columns of elements in host memory. Strides are in bytes.
struct Block {
  static Block Dense(void* data, DType dtype, int64_t columns) {
    return {static_cast<std::byte*>(data), dtype, columns * SizeOf(dtype), SizeOf(dtype)};
  }

  Block At(int64_t row, int64_t column) const {
    return {data + row * row_stride + column * column_stride, dtype, row_stride, column_stride};
  }

  bool IsDense(int64_t rows, int64_t columns) const {
    return column_stride == SizeOf(dtype) && (rows == 1 || row_stride == columns * column_stride);
  }

  std::byte* data;
  DType dtype;
  int64_t row_stride;
  int64_t column_stride;
};

// A block of each operand stays in the first-level cache, and is long enough to hide a call.
inline constexpr int64_t kBlockElements = 2048;
// Where an operand is transposed, a block is nearly square, so that each cache line is used whole.
inline constexpr int64_t kTransposedBlockColumns = 64;

// Covers the first operand, to whose shape the others broadcast, with calls of
// `body(blocks, rows, columns)`, in parallel if there is enough work.
template <int kOperands, typename Body>
void ForEachBlock(const std::array<const Tensor*, kOperands>& operands, const Body& body) {
  Axes<kOperands> axes = BroadcastAxes<kOperands>(operands);
  if (axes.size() == 1) axes.emplace_back();
  int64_t max_columns = kBlockElements;
  int64_t work_each = SizeOf(operands[0]->dtype());
  for (int k = 1; k < kOperands; ++k) {
    const int64_t size = SizeOf(operands[k]->dtype());
    work_each += size;
    if (std::abs(axes[0].strides[k]) <= size) continue;
    for (size_t d = 1; d < axes.size(); ++d) {
      if (std::abs(axes[d].strides[k]) != size) continue;
      std::swap(axes[1], axes[d]);
      max_columns = std::max(kTransposedBlockColumns, kBlockElements / axes[1].size);
    }
  }
  const Axis<kOperands> across = axes[0];
  const Axis<kOperands> down = axes[1];
  const int64_t columns = std::min(across.size, max_columns);
  const int64_t rows = std::min(down.size, kBlockElements / columns);
  axes[0] = Pieces(across, columns);
  axes[1] = Pieces(down, rows);

  cpu::ParallelForRanges(
      CountSteps(axes), rows * columns * work_each, [&](int64_t begin, int64_t end) {
        for (int64_t index = begin; index < end; ++index) {
          const auto offsets = OffsetsAt(axes, index);
          std::array<Block, kOperands> blocks;
          for (int k = 0; k < kOperands; ++k) {
            blocks[k] = {operands[k]->data() + offsets[k], operands[k]->dtype(), down.strides[k],
                         across.strides[k]};
          }
          body(blocks, std::min(rows, down.size - index / axes[0].size % axes[1].size * rows),
               std::min(columns, across.size - index % axes[0].size * columns));
        }
      });
}

}  // namespace oneflow::kernels

#endif  // ONEFLOW_USER_KERNELS_LAYOUT_BLOCKS_H_
