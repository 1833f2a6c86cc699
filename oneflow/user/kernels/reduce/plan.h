// The simplified layout of a reduction, from which the CPU and CUDA engines both start.
//
// The input's dimensions are divided into "reduced" axes and "kept" axes; each step over the kept
// axes is one "result". Dimensions of size 1 are dropped, negative strides are flipped, and the
// rest are sorted by stride and coalesced. The reduction is then "by rows" if a reduced axis is
// innermost in memory, and "by columns" if a kept axis is. A "position" is an element's row-major
// index within the reduced dimensions, which is what argmax returns.

#ifndef ONEFLOW_USER_KERNELS_REDUCE_PLAN_H_
#define ONEFLOW_USER_KERNELS_REDUCE_PLAN_H_

#include <array>
#include <cstddef>
#include <cstdint>

#include "oneflow/user/kernels/iteration/axes.h"
#include "oneflow/user/kernels/reduce/reduce.h"

namespace oneflow::kernels {

// The parameters of the call that a reducer can read.
struct ReduceParameters {
  Reduction reduction;
  double scalar;
  double count;  // The number of elements that are reduced into each result.
};

struct ReduceOutput {
  static ReduceOutput Of(const Tensor* tensor, int64_t first = 0);

  std::byte* data;  // Null if this output is not wanted.
  DType dtype;
  int64_t element_size;
};

struct ReducePlan {
  enum class Case {
    kRows,     // A reduced axis is innermost in memory.
    kColumns,  // A kept axis is innermost in memory.
  };

  // With `positional`, the reduced axes also track positions, and their negative strides are not
  // flipped. Requires that there is at least one result.
  ReducePlan(const ReduceCall& call, bool positional);

  const std::byte* input;
  DType input_dtype;
  DType read_as;
  std::array<ReduceOutput, 2> outputs{};
  ReduceParameters parameters{};
  // Neither `kept` nor `reduced` is empty. Strides: {bytes of input, elements of output}.
  Axes<2> kept;
  // Strides: {bytes of input, positions}. An empty input gives one axis of size 0.
  Axes<2> reduced;
  Case layout = Case::kColumns;
  // For a shard of a global tensor, the global position of its first element.
  int64_t first_position = 0;
  // Add this to an offset along `kept` to get the result's index. Flipped axes make it nonzero.
  int64_t first_result = 0;
};

}  // namespace oneflow::kernels

#endif  // ONEFLOW_USER_KERNELS_REDUCE_PLAN_H_
