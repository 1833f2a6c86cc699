// How the CUDA engine shares a reduction among threads. It depends on the layout and the reducer
// alone, never on the card or on addresses, so it fixes the order of merging.
//
// A *pack* is a few neighbors along the innermost reduced axis. Each result's input is a series of
// packs, which is cut into *segments*. A *team* of threads reduces one segment of one result, and
// its *members* take the packs in turn, a *batch* of kPacksPerBatch at a time. A block holds the
// teams of some neighboring results. If there are several segments, a second kernel merges them.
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

// A thread has the loads of this many packs in flight, which is what it takes to fill the bus.
inline constexpr int kPacksPerBatch = 4;
// The length of a pack in the kernel for short results, whatever the dtype.
inline constexpr int kShortPack = 4;

// What the grid needs to know of a reducer.
struct ReducerShape {
  int pack_length;
  int state_bytes;
  bool merges_cheaply;
};

// How a block's threads form teams.
struct Teams {
  static Teams Of(int size, int count, bool members_are_neighbors);

  // Of the block: whole warps.
  int threads() const { return static_cast<int>(RoundUp(int64_t{size} * count, cuda::kWarpSize)); }

  int size;  // A power of two if its members are neighbors.
  int count;
  // Otherwise neighboring threads belong to neighboring results.
  bool members_are_neighbors;
  int width;    // `size` if the members are neighbors, and otherwise `count`.
  int inverse;  // thread / width is (thread * inverse) >> 16.
};

// Where a kernel leaves its work.
struct Destination {
  std::array<ReduceOutput, 2> outputs;
  // If not null, the states go here instead, by result and then by segment.
  void* states = nullptr;
  int64_t segments = 1;
  int64_t first_result = 0;  // ReducePlan's.
};

struct Partition {
  static Partition Of(const ReducePlan& plan, const ReducerShape& reducer);

  Teams teams;
  int64_t packs;  // Of one result.
  int64_t packs_per_segment;
  int64_t segments;
  int64_t groups;  // Of the results that share a block.
};

// The parameters of the kernels that read the input.
struct Grid {
  // `tables` gets the device memory that the grid refers to.
  static Maybe<Grid> Of(const ReducePlan& plan, const ReducerShape& reducer, Device device,
                        std::array<Buffer, 2>& tables);

  const std::byte* input;
  DType input_dtype;
  // Whether one instruction can load any full pack. It picks how elements are loaded, but not how
  // they are merged.
  bool is_aligned;
  Axis<2> inner;  // The innermost reduced axis.
  // How many of the first packs are full, and evenly spaced.
  int64_t regular_packs;
  int64_t results;
  Partition partition;
  // Blocks that run side by side read neighboring memory: by rows they take a result's segments,
  // and by columns the groups of one segment. This is the number of those.
  Divisor blocks_side_by_side;
  int64_t first_block = 0;
  Destination destination;
  GridAxes kept;     // Strides: {bytes of input, elements of output}.
  GridAxes reduced;  // Its steps are packs. Strides: {bytes of input, positions}.
};

// The parameters of the kernel that merges segments.
struct MergeGrid {
  const void* states;  // By result, and then by segment.
  int64_t results;
  int64_t segments;
  Destination destination;
  int64_t first_position = 0;  // It is added to each state's position.
};

}  // namespace oneflow::kernels::cuda_reduce

#endif  // ONEFLOW_USER_KERNELS_REDUCE_CUDA_GRID_H_
