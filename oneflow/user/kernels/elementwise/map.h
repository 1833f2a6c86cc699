// The CPU engine of elementwise ops.

#ifndef ONEFLOW_USER_KERNELS_ELEMENTWISE_MAP_H_
#define ONEFLOW_USER_KERNELS_ELEMENTWISE_MAP_H_

#include <array>

#include "oneflow/user/kernels/copy/copy.h"
#include "oneflow/user/kernels/layout/blocks.h"

namespace oneflow::kernels {

// The output, and then the inputs.
template <int kOperands>
using DenseOperands = std::array<void*, kOperands>;

// Covers the first operand, which is not empty, with calls of `loop` on dense runs of `dtype`. A
// block that is broadcast, has gaps or has another dtype goes through a dense copy.
template <int kOperands>
void MapOnCpu(void (*loop)(const DenseOperands<kOperands>&, int64_t count), DType dtype,
              const std::array<const Tensor*, kOperands>& operands) {
  const auto body = [&](const std::array<Block, kOperands>& blocks, int64_t rows, int64_t columns) {
    alignas(64) Complex<double> staging[kOperands][kBlockElements];
    DenseOperands<kOperands> dense;
    for (int k = 0; k < kOperands; ++k) {
      const bool is_ready = blocks[k].dtype == dtype && blocks[k].IsDense(rows, columns);
      dense[k] = is_ready ? static_cast<void*>(blocks[k].data) : staging[k];
      if (!is_ready && k > 0)
        CopyBlock(blocks[k], Block::Dense(dense[k], dtype, columns), rows, columns);
    }
    loop(dense, rows * columns);
    if (dense[0] != blocks[0].data)
      CopyBlock(Block::Dense(dense[0], dtype, columns), blocks[0], rows, columns);
  };
  ForEachBlock<kOperands>(operands, body);
}

}  // namespace oneflow::kernels

#endif  // ONEFLOW_USER_KERNELS_ELEMENTWISE_MAP_H_
