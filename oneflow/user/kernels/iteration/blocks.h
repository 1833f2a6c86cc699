// Splits a loop nest into two-dimensional, cache-sized blocks for the CPU kernels.

#ifndef ONEFLOW_USER_KERNELS_ITERATION_BLOCKS_H_
#define ONEFLOW_USER_KERNELS_ITERATION_BLOCKS_H_

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

#include "oneflow/core/tensor/tensor.h"
#include "oneflow/user/kernels/iteration/broadcast.h"

namespace oneflow::kernels {

// A strided two-dimensional array in host memory. Strides are in bytes.
struct Block {
  static Block Dense(void* data, DType dtype, int64_t columns) {
    return {static_cast<std::byte*>(data), dtype, columns * SizeOf(dtype), SizeOf(dtype)};
  }

  Block At(int64_t row, int64_t column) const {
    return {data + row * row_stride + column * column_stride, dtype, row_stride, column_stride};
  }

  Block Transposed() const { return {data, dtype, column_stride, row_stride}; }

  bool IsDense(int64_t rows, int64_t columns) const {
    return column_stride == SizeOf(dtype) && (rows == 1 || row_stride == columns * column_stride);
  }

  std::byte* data;
  DType dtype;
  int64_t row_stride;
  int64_t column_stride;
};

// Small enough for a block of each operand to stay in the L1 cache, and large enough to amortize a
// function call.
inline constexpr int64_t kBlockElements = 2048;
// If an operand is transposed, blocks are nearly square, so that each cache line is fully used.
inline constexpr int64_t kTransposedBlockColumns = 64;
// With fewer columns, such a block only writes parts of cache lines. It then has at most this many
// rows, so that those lines are still in the L1 cache when the next block continues them.
inline constexpr int64_t kNarrowBlockColumns = 16;
inline constexpr int64_t kNarrowBlockRows = 256;
// A smaller block costs more to set up than to copy.
inline constexpr int64_t kTinyBlockElements = 96;
// Transposing an element takes about as long as reading this many bytes.
inline constexpr int64_t kTransposingWork = 24;

// The blocks that tile the first operand, which must not be empty. The others broadcast to it.
template <int kOperands>
class BlockGrid {
 public:
  // A block has at most `elements` elements, or at most kBlockElements if an operand is transposed.
  BlockGrid(const std::array<const Tensor*, kOperands>& operands, int64_t elements)
      : operands_(operands), axes_(BroadcastAxes<kOperands>(operands)) {
    if (axes_.size() == 1) axes_.emplace_back();
    int64_t max_columns = elements;
    for (int k = 1; k < kOperands; ++k) {
      const int64_t size = SizeOf(operands[k]->dtype());
      if (std::abs(axes_[0].strides[k]) <= size) continue;
      for (size_t d = 1; d < axes_.size(); ++d) {
        if (std::abs(axes_[d].strides[k]) != size) continue;
        std::swap(axes_[1], axes_[d]);
        is_transposed_ = true;
        elements = kBlockElements;
        max_columns = std::max(kTransposedBlockColumns, kBlockElements / axes_[1].size);
      }
    }
    const bool is_tiny = is_transposed_ && axes_[0].size * axes_[1].size < kTinyBlockElements;
    if (is_tiny) {
      std::swap(axes_[1], *std::max_element(axes_.begin() + 1, axes_.end(),
                                            [](auto& a, auto& b) { return a.size < b.size; }));
    }
    const bool is_narrow = is_tiny || (is_transposed_ && axes_[0].size < kNarrowBlockColumns);
    across_ = axes_[0];
    down_ = axes_[1];
    columns_ = std::min(across_.size, max_columns);
    rows_ = std::min(down_.size, elements / columns_);
    if (is_narrow && axes_.size() > 2) rows_ = std::min(rows_, kNarrowBlockRows);
    axes_[0] = Pieces(across_, columns_);
    axes_[1] = Pieces(down_, rows_);
    row_pieces_ = axes_[1].size;
    if (is_narrow) std::rotate(axes_.begin() + 1, axes_.begin() + 2, axes_.end());
    row_period_ = is_narrow ? count() / row_pieces_ : axes_[0].size;
  }

  int64_t count() const { return CountSteps(axes_); }

  // Returns the work (see cpu/thread_pool.h) of one block: its memory traffic, plus `work_each` for
  // each element. The output counts twice, because a cache line is read before it is written.
  int64_t WorkPerBlock(int64_t work_each) const {
    work_each += SizeOf(operands_[0]->dtype()) + (is_transposed_ ? kTransposingWork : 0);
    for (const Tensor* const operand : operands_) work_each += SizeOf(operand->dtype());
    return rows_ * columns_ * work_each;
  }

  // Calls `body(blocks, rows, columns)` for each of the blocks in [begin, end).
  template <typename Body>
  void Visit(int64_t begin, int64_t end, const Body& body) const {
    const Axis<kOperands> step = axes_[0];
    for (int64_t index = begin; index < end;) {
      const auto offsets = OffsetsAt(axes_, index);
      std::array<Block, kOperands> blocks;
      for (int k = 0; k < kOperands; ++k) {
        blocks[k] = {operands_[k]->data() + offsets[k], operands_[k]->dtype(), down_.strides[k],
                     across_.strides[k]};
      }
      const int64_t rows = std::min(rows_, down_.size - index / row_period_ % row_pieces_ * rows_);
      for (int64_t column = index % step.size * columns_; column < across_.size && index < end;
           column += columns_, ++index) {
        body(blocks, rows, std::min(columns_, across_.size - column));
        for (int k = 0; k < kOperands; ++k) blocks[k].data += step.strides[k];
      }
    }
  }

 private:
  std::array<const Tensor*, kOperands> operands_;
  Axes<kOperands> axes_;
  Axis<kOperands> across_;
  Axis<kOperands> down_;
  int64_t rows_;
  int64_t columns_;
  // The number of blocks along `down_`, and the difference between the indices of two neighbors.
  int64_t row_pieces_;
  int64_t row_period_;
  bool is_transposed_ = false;
};

}  // namespace oneflow::kernels

#endif  // ONEFLOW_USER_KERNELS_ITERATION_BLOCKS_H_
