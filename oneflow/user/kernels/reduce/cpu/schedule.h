// How the CPU engine splits up a reduction.
//
// A "tile" is a group of results that are computed together. A tile's input is split along the
// reduced axes into "leaves", each small enough for one call of a leaf kernel. Every leaf yields a
// partial result (a "state") for each result of the tile, and these are merged pairwise in a fixed
// tree. The leaves, and so the tree, depend only on the layout. Only the size of a tile may depend
// on the thread count, and it affects no result's tree, so the thread count never changes a result.

#ifndef ONEFLOW_USER_KERNELS_REDUCE_CPU_SCHEDULE_H_
#define ONEFLOW_USER_KERNELS_REDUCE_CPU_SCHEDULE_H_

#include <algorithm>
#include <bit>
#include <cstdint>
#include <optional>

#include "oneflow/user/kernels/reduce/cpu/leaf_kernels.h"
#include "oneflow/user/kernels/reduce/plan.h"

namespace oneflow::kernels {

// An axis of a loop nest that has been split into `pieces` chunks of `length` steps.
struct Cut {
  // Returns the length of the chunk at iteration `index` of the nest. The last may be shorter.
  int64_t LengthAt(int64_t index) const {
    if (pieces == 1) return axis.size;
    return std::min(length, axis.size - index / period % pieces * length);
  }

  Axis<2> axis;
  int64_t length = 1;
  int64_t pieces = 1;
  int64_t period = 1;  // The iterations of the nest from one chunk to the next.
};

// Returns the stack entries needed to merge this many leaves pairwise, plus one spare.
inline int64_t StackDepth(int64_t leaves) {
  return static_cast<int64_t>(std::bit_width(static_cast<uint64_t>(leaves))) + 1;
}

// The resources that a reduction may use.
struct ResourceLimits {
  int threads;
  int64_t stack_bytes;  // The memory for each thread's stack of states.
};

// The most states in a tile of fused axes. Their results, of any dtype, fit in the staging buffer.
inline constexpr int64_t kMaxFusedWidth = kStagingBytes / SizeOf(DType::kComplex128);

struct Schedule {
  Schedule(const ReducePlan& plan, const LeafKernels& kernels, const ResourceLimits& limits);

  // Returns the most states that are live at once while a leaf is reduced.
  int64_t StatesPerLeaf() const { return (across.length + gap) * fold * group.length; }

  bool by_rows;
  // Whether each leaf is first copied to a staging buffer, to make it contiguous or convert it.
  bool staged = false;
  Axes<2> tiles;
  Axes<2> leaves;
  // The kept axis that a tile's results lie along.
  Cut across;
  // The reduced axis that runs along a leaf's rows (by rows) or down its columns (by columns).
  Cut run;
  // Used by rows when there are too few results to fill a batch of rows: this second reduced axis
  // supplies the rows instead.
  Cut group;
  // By columns, this many narrow rows are treated as one wide row. By rows, one long row is treated
  // as this many shorter ones.
  int64_t fold = 1;
  // By columns, the elements between narrow rows that are joined in place. They are reduced too,
  // and their results are dropped.
  int64_t gap = 0;
  // If not empty, `across` stands for these kept axes, which are adjacent in the input but not in
  // the output, or have small gaps between them. The gaps are reduced too, and their results are
  // dropped. A tile has all of each axis but the last. Strides: {states, elements of output}.
  Axes<2> fused;
  // If set, two axes are fused although they are not adjacent: staging packs them. These are their
  // strides in the input, in bytes.
  struct Packed {
    int64_t inner_stride;
    int64_t outer_stride;
  };
  std::optional<Packed> packed;
};

}  // namespace oneflow::kernels

#endif  // ONEFLOW_USER_KERNELS_REDUCE_CPU_SCHEDULE_H_
