// The layout of a reduction, simplified for any device.

#ifndef ONEFLOW_USER_KERNELS_REDUCE_PLAN_H_
#define ONEFLOW_USER_KERNELS_REDUCE_PLAN_H_

#include <array>
#include <cstddef>
#include <cstdint>

#include "oneflow/user/kernels/iteration/axes.h"
#include "oneflow/user/kernels/reduce/reduce.h"

namespace oneflow::kernels {

// What a reducer knows of the call.
struct ReduceParameters {
  Reduction reduction;
  double scalar;
  double count;  // Of the elements behind each result.
};

struct ReduceOutput {
  static ReduceOutput Of(const Tensor* tensor, int64_t first = 0);

  std::byte* data;  // Null if the result is not wanted.
  DType dtype;
  int64_t element_size;
};

struct ReducePlan {
  enum class Case {
    kRows,     // A reduced axis is innermost in memory.
    kColumns,  // A kept axis is.
  };

  // With `positional`, each reduced axis also counts positions, and keeps its direction. Requires
  // that there are results.
  ReducePlan(const ReduceCall& call, bool positional);

  const std::byte* input;
  DType input_dtype;
  DType read_as;
  std::array<ReduceOutput, 2> outputs{};
  ReduceParameters parameters{};
  // Neither is empty. Strides: {bytes of input, elements of output}.
  Axes<2> kept;
  // Strides: {bytes of input, positions}. An empty input gives one axis of size 0.
  Axes<2> reduced;
  Case layout = Case::kColumns;
  int64_t first_position = 0;  // Of a piece, in the whole.
  int64_t first_result =
      0;  // What to add to an offset in the outputs to number the results from 0.
};

}  // namespace oneflow::kernels

#endif  // ONEFLOW_USER_KERNELS_REDUCE_PLAN_H_
