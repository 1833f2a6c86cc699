// The line between the CPU engine's two halves. The driver cuts a reduction into leaves and merges
// them; it is compiled once. The kernels here are compiled for each reducer and SIMD target.

#ifndef ONEFLOW_USER_KERNELS_REDUCE_CPU_LEAF_KERNELS_H_
#define ONEFLOW_USER_KERNELS_REDUCE_CPU_LEAF_KERNELS_H_

#include <array>
#include <cstddef>
#include <cstdint>

#include "oneflow/user/kernels/reduce/plan.h"

namespace oneflow::kernels {

// One core reaches the speed of memory only while it reads several distant places at once. Software
// prefetching does as well on some processors, but slows others by a fifth.
inline constexpr int kStreams = 4;
// The most elements in one row of a leaf, so that narrow integers cannot overflow their lanes.
inline constexpr int64_t kMaxRowLength = 1 << 15;
// A leaf that is staged is at most this large, to stay near the first-level cache.
inline constexpr int64_t kStagingBytes = 32 << 10;
// The most bytes of states in a tile of results. Wider tiles read longer runs of each row.
inline constexpr int64_t kTileBytes = 64 << 10;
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
  int64_t lane_size;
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
  // Null unless the reducer has such a step before it finishes.
  void (*settle)(const ReduceParameters&, States, int64_t count);
  std::array<Finish*, 2> finish;
  std::array<DType, 2> result_dtypes;
};

Maybe<void> ReduceOnCpu(const ReduceCall& call, const LeafKernels& kernels);

}  // namespace oneflow::kernels

#endif  // ONEFLOW_USER_KERNELS_REDUCE_CPU_LEAF_KERNELS_H_
