// The line between the CPU engine's two halves. The driver cuts a reduction into leaves and merges
// them; it is compiled once. The kernels here are compiled for each reducer and SIMD target.

#ifndef ONEFLOW_USER_KERNELS_REDUCE_CPU_LEAF_KERNELS_H_
#define ONEFLOW_USER_KERNELS_REDUCE_CPU_LEAF_KERNELS_H_

#include <array>
#include <cstddef>
#include <cstdint>

#include "oneflow/user/kernels/reduce/plan.h"

namespace oneflow::kernels {

// The longest row of a leaf. It fixes the tree; longer leaves would fall out of the first-level
// cache when they are staged, and shorter ones pay for more calls.
inline constexpr int64_t kLeafBytes = 32 << 10;
// The most bytes of states in a tile of results. Wider tiles read longer runs of each row.
inline constexpr int64_t kTileBytes = 32 << 10;
// Kernels read and write whole vectors, so every array has this many bytes to spare at its end.
inline constexpr int64_t kSlackBytes = 128;

// An array of states, stored part by part.
struct States {
  std::byte* data;
  int64_t part_stride;  // In bytes.
};

// Rows of adjacent elements.
struct Leaf {
  const std::byte* data;
  int64_t row_stride;  // In bytes.
  int64_t rows;
  int64_t columns;
  // Kernels may read past the end of a row, but not from here on.
  const std::byte* limit;
};

struct LeafKernels {
  using ReduceLeaf = void(const ReduceParameters&, const Leaf&, States);
  using Finish = void(const ReduceParameters&, States, int64_t count, void* results);

  int64_t parts;
  int64_t part_size;
  int64_t max_column_length;
  int64_t cost;

  // One state for each row. Its bits depend on the row alone. Positions count from its start.
  ReduceLeaf* reduce_rows;
  // One state for each column, likewise.
  ReduceLeaf* reduce_columns;
  void (*clear)(States, int64_t count);
  void (*merge)(const ReduceParameters&, States into, States from, int64_t count);
  // Turns each position p into first + p * step. Null unless the reducer is positional.
  void (*place)(States, int64_t count, int64_t first, int64_t step);
  std::array<Finish*, 2> finish;
  std::array<DType, 2> result_dtypes;
};

Maybe<void> ReduceOnCpu(const ReduceCall& call, const LeafKernels& kernels);

}  // namespace oneflow::kernels

#endif  // ONEFLOW_USER_KERNELS_REDUCE_CPU_LEAF_KERNELS_H_
