// How the CPU engine cuts a reduction up. Results are made a tile at a time; a tile's input is a
// series of leaves, whose states are merged pairwise. The leaves fix the tree, and depend on the
// layout alone. The size of a tile may depend on the threads, since no result's tree does.

#ifndef ONEFLOW_USER_KERNELS_REDUCE_CPU_SCHEDULE_H_
#define ONEFLOW_USER_KERNELS_REDUCE_CPU_SCHEDULE_H_

#include <algorithm>
#include <bit>
#include <cstdint>

#include "oneflow/user/kernels/reduce/cpu/leaf_kernels.h"
#include "oneflow/user/kernels/reduce/plan.h"

namespace oneflow::kernels {

// One axis of a nest, which has been replaced by its Pieces.
struct Cut {
  // How many steps of the axis the piece at step `index` of the nest covers.
  int64_t LengthAt(int64_t index) const {
    if (pieces == 1) return axis.size;
    return std::min(length, axis.size - index / period % pieces * length);
  }

  Axis<2> axis;
  int64_t length = 1;
  int64_t pieces = 1;
  int64_t period = 1;  // Steps of the nest for each piece.
};

// The entries that merging so many leaves takes, and a spare one.
inline int64_t StackDepth(int64_t leaves) {
  return static_cast<int64_t>(std::bit_width(static_cast<uint64_t>(leaves))) + 1;
}

// What a reduction may use.
struct Allowance {
  int threads;
  int64_t stack_bytes;  // For the states of each thread.
};

struct Schedule {
  Schedule(const ReducePlan& plan, const LeafKernels& kernels, const Allowance& allowance);

  // The most states that a leaf has at any time.
  int64_t StatesPerLeaf() const { return across.length * fold * group.length; }

  bool by_rows;
  // Whether a leaf is first copied, since its elements are not adjacent or are of another dtype.
  bool staged = false;
  Axes<2> tiles;
  Axes<2> leaves;
  // The kept axis along a tile.
  Cut across;
  // The reduced axis along a leaf's rows, or down its columns.
  Cut run;
  // By rows, where there are too few results to make a batch: a second reduced axis makes it.
  Cut group;
  // By columns, this many narrow rows count as one wide row. By rows, a long row counts as this
  // many shorter ones.
  int64_t fold = 1;
};

}  // namespace oneflow::kernels

#endif  // ONEFLOW_USER_KERNELS_REDUCE_CPU_SCHEDULE_H_
