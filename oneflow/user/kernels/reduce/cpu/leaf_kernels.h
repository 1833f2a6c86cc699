// The interface between the two halves of the CPU reduction engine. The driver, compiled once,
// splits the input into blocks called leaves (see schedule.h) and merges their partial results. The
// leaf kernels, compiled for each reducer and SIMD target, do the arithmetic.

#ifndef ONEFLOW_USER_KERNELS_REDUCE_CPU_LEAF_KERNELS_H_
#define ONEFLOW_USER_KERNELS_REDUCE_CPU_LEAF_KERNELS_H_

#include <array>
#include <cstddef>
#include <cstdint>

#include "oneflow/user/kernels/reduce/plan.h"

namespace oneflow::kernels {

// The number of distant addresses to read at once, since one core needs several streams to reach
// memory bandwidth. Prefetching from memory does as well on some processors, but slows others by
// 20%.
inline constexpr int kStreams = 4;
// The maximum length of a leaf's row, which keeps sums of narrow integers from overflowing a lane.
inline constexpr int64_t kMaxRowLength = 1 << 15;
// The maximum size of a leaf that is copied to the staging buffer, chosen to be near the L1 size.
inline constexpr int64_t kStagingBytes = 32 << 10;
// The maximum size of a tile's states. Wider tiles read longer contiguous runs of each row.
inline constexpr int64_t kTileBytes = 64 << 10;
// Kernels read and write whole vectors, so every array has this much padding at its end.
inline constexpr int64_t kSlackBytes = 128;

// An array of states, stored as a struct of arrays: one array for each part.
struct States {
  std::byte* data;
  int64_t part_stride;  // In bytes.
};

// A two-dimensional block of input whose rows are contiguous.
struct Leaf {
  const std::byte* data;
  int64_t row_stride;  // In bytes.
  int64_t rows;
  int64_t columns;
  // Kernels may read past the end of a row, but not at or beyond this address.
  const std::byte* limit;
  // Whether the leaf is in the staging buffer. If so, its row stride does not affect the result.
  bool is_staged = false;
  bool prefetches = false;  // A hint, which does not affect the result either.
};

struct LeafKernels {
  using ReduceLeaf = void(const ReduceParameters&, const Leaf&, States);
  using Finish = void(const ReduceParameters&, States, int64_t count, void* results);

  int64_t parts;
  int64_t part_size;
  int64_t lane_size;
  int64_t max_short_row;  // A row up to this long is transposed, and then reduced as a column.
  int64_t max_column_length;
  int64_t cost;

  // Writes one state for each row, which depends only on that row. Positions are relative to the
  // start of the row. Requires that the rows are longer than max_short_row.
  ReduceLeaf* reduce_rows;
  // Writes one state for each column, with the same guarantees.
  ReduceLeaf* reduce_columns;
  void (*clear)(States, int64_t count);
  void (*merge)(const ReduceParameters&, States into, States from, int64_t count);
  // Replaces each state's position p with first + p * step. Null unless the reducer is positional.
  void (*place)(States, int64_t count, int64_t first, int64_t step);
  // Applies the reducer's Settle, before the states are finished. Null if the reducer has none.
  void (*settle)(const ReduceParameters&, States, int64_t count);
  std::array<Finish*, 2> finish;
  std::array<DType, 2> result_dtypes;
};

Maybe<void> ReduceOnCpu(const ReduceCall& call, const LeafKernels& kernels);

}  // namespace oneflow::kernels

#endif  // ONEFLOW_USER_KERNELS_REDUCE_CPU_LEAF_KERNELS_H_
