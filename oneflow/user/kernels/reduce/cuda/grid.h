// How the CUDA engine shares a reduction among threads. It depends on the layout alone, never on
// the card or on addresses, so it fixes the tree.

#ifndef ONEFLOW_USER_KERNELS_REDUCE_CUDA_GRID_H_
#define ONEFLOW_USER_KERNELS_REDUCE_CUDA_GRID_H_

#include <array>
#include <cstddef>
#include <cstdint>

#include "oneflow/user/kernels/reduce/plan.h"

namespace oneflow::kernels {

// A thread has this many loads in flight, which is what it takes to fill the memory bus.
inline constexpr int kLoadsInFlight = 4;

// A pack is a few neighbours along the innermost axis, which a thread loads at once. A unit is what
// one team of threads reduces: a result (by rows) or a pack of results (by columns). Its input is a
// series of items, one pack each. The series is cut into segments, which blocks reduce on their
// own; if there are several, a second kernel merges their states.
struct ReduceGrid {
  ReduceGrid(const ReducePlan& plan, int pack_length);

  const std::byte* input;
  DType input_dtype;
  // Whether a pack's elements are adjacent and need no conversion.
  bool is_packed;
  // Whether, besides, every pack is full and aligned. A leaner kernel then builds the same tree.
  bool is_whole;
  std::array<ReduceOutput, 2> outputs;
  int64_t results;

  Axis<2> inner;
  int64_t packs;  // Along `inner`.
  int64_t units;
  int64_t items;
  int64_t items_per_segment;
  int64_t segments;
  int team;        // Threads; a power of two, up to a block.
  int64_t blocks;  // One for each segment of each block's worth of units.
  // The states of the segments, by result and then by segment. Null if there is one segment and no
  // other rank.
  void* partials = nullptr;
  int64_t first_result;

  // The plan's, with `inner` replaced by its packs.
  FixedAxes<2> kept;
  FixedAxes<2> reduced;
};

// The work of the kernel that merges states.
struct MergeGrid {
  const void* states;  // By result, and then by segment.
  int64_t results;
  int64_t segments;
  // Where the results go, numbered from 0. If `merged` is not null, their states go there instead,
  // with first_position added to their positions.
  std::array<ReduceOutput, 2> outputs;
  void* merged = nullptr;
  int64_t first_position = 0;
};

}  // namespace oneflow::kernels

#endif  // ONEFLOW_USER_KERNELS_REDUCE_CUDA_GRID_H_
