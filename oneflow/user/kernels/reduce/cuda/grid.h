// How the CUDA engine divides a reduction among threads. The division depends only on the layout
// and the reducer, never on the GPU or on addresses, so the order of merging is deterministic.
//
// - A "pack" is a few adjacent elements along the innermost reduced axis. Where those are
//   contiguous, it is one vector load.
// - A "segment" is a range of the packs that make up one result's input.
// - A "team" is the threads that reduce one segment. Its "members" take the packs round-robin.
// - A "batch" is the kPacksPerBatch packs that a member loads at once.
// - A "group" is the adjacent results whose teams share a thread block.
//
// If a result has several segments, a second kernel merges their partial results ("states").
#ifndef ONEFLOW_USER_KERNELS_REDUCE_CUDA_GRID_H_
#define ONEFLOW_USER_KERNELS_REDUCE_CUDA_GRID_H_

#include <array>
#include <cstddef>
#include <cstdint>

#include "oneflow/core/common/integer_math.h"
#include "oneflow/core/device/cuda/block.h"
#include "oneflow/user/kernels/reduce/cuda/grid_axes.h"
#include "oneflow/user/kernels/reduce/plan.h"

namespace oneflow::kernels::cuda_reduce {

// A thread keeps this many loads in flight, which is enough to saturate memory bandwidth.
inline constexpr int kPacksPerBatch = 4;
// The pack length in ReduceShortKernel, for every dtype.
inline constexpr int kShortPack = 4;

// The results of one thread of ReduceWideColumnsKernel.
inline constexpr int kWideColumns = 4;

// Whether that kernel can take the layout, and is the faster one for it.
bool SuitsWideColumns(const ReducePlan& plan);

// The properties of a reducer that affect the grid.
struct ReducerShape {
  int pack_length;
  int state_bytes;
  bool merges_cheaply;
  int columns = 1;  // The neighboring results that a thread takes.
};

// How a block's threads form teams.
struct Teams {
  static Teams Of(int size, int count, bool members_are_neighbors);

  // Returns the number of threads in the block, rounded up to whole warps.
  int threads() const { return static_cast<int>(RoundUp(int64_t{size} * count, cuda::kWarpSize)); }

  int size;  // Threads in a team. A power of two if members_are_neighbors.
  int count;
  // If true, consecutive threads belong to the same team. Otherwise they have consecutive results.
  bool members_are_neighbors;
  int width;    // `size` if the members are neighbors, and otherwise `count`.
  int inverse;  // thread / width is (thread * inverse) >> 16.
};

// Where a kernel writes its results.
struct Destination {
  std::array<ReduceOutput, 2> outputs;
  // If not null, unfinished states are written here instead, indexed by result and then by segment.
  void* states = nullptr;
  int64_t segments = 1;
  int64_t first_result = 0;  // See ReducePlan::first_result.
};

struct Partition {
  static Partition Of(const ReducePlan& plan, const ReducerShape& reducer);

  Teams teams;
  int64_t packs;  // The number of packs in one result's input.
  int64_t packs_per_segment;
  int64_t segments;
  int64_t groups;  // The number of groups of results.
};

// The parameters of the kernels that read the input.
struct Grid {
  // Builds the grid. `tables` receives the device memory that it refers to, and must outlive the
  // launch.
  static Maybe<Grid> Of(ReducePlan plan, const ReducerShape& reducer, Device device,
                        std::array<Buffer, 2>& tables);

  const std::byte* input;
  DType input_dtype;
  // Whether every full pack, or row of wide columns, can be read with one vector load. This affects
  // how elements are loaded, but not the order in which they are merged.
  bool is_aligned;
  Axis<2> inner;  // The innermost reduced axis.
  // The number of leading packs that are full and evenly spaced.
  int64_t regular_packs;
  int64_t results;        // A thread's columns count as one.
  int64_t column_stride;  // The elements of output between those.
  Partition partition;
  // Consecutive blocks read adjacent memory: by rows they take the segments of one group, and by
  // columns the groups of one segment. This is the number of those segments or groups.
  Divisor blocks_side_by_side;
  int64_t first_block = 0;
  Destination destination;
  GridAxes kept;     // Strides: {bytes of input, elements of output}.
  GridAxes reduced;  // Each step is a pack. Strides: {bytes of input, positions}.
};

// The parameters of the kernel that merges segments.
struct MergeGrid {
  const void* states;  // Indexed by result, and then by segment.
  int64_t results;
  int64_t segments;
  Destination destination;
  int64_t first_position = 0;  // Added to each state's position.
};

}  // namespace oneflow::kernels::cuda_reduce

#endif  // ONEFLOW_USER_KERNELS_REDUCE_CUDA_GRID_H_
