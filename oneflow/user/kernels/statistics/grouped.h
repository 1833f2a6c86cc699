// Grouped reductions: the elements of each line that have the same label are reduced together.
#ifndef ONEFLOW_USER_KERNELS_STATISTICS_GROUPED_H_
#define ONEFLOW_USER_KERNELS_STATISTICS_GROUPED_H_

#include <optional>

#include "oneflow/core/common/maybe.h"
#include "oneflow/core/tensor/tensor.h"
#include "oneflow/user/kernels/statistics/statistic.h"

namespace oneflow::kernels {

struct GroupCall {
  // The input's shape, with `groups` along `dim`.
  Shape ResultShape() const {
    Shape shape = input.shape();
    shape[dim] = groups;
    return shape;
  }

  Statistic statistic;
  // What the elements are converted to: float64, or int64 for a sum, a product or an extremum.
  DType lane;
  const Tensor& input;  // It is real, and has at least one dimension.
  // These are int64, and broadcast to the input except along `dim`. A label that is not in
  // [0, groups) leaves its element out.
  const Tensor& labels;
  int dim;
  int64_t groups;
};

// Returns the results, converted to `dtype`. They do not depend on the number of threads.
Maybe<Tensor> ReduceGroups(const GroupCall& call, DType dtype);

// The same in two steps, for an input that is split along `dim`. The states of one piece have shape
// [1, parts, results], and FinishGroups takes those of all the pieces, concatenated.
Maybe<Tensor> GroupStates(const GroupCall& call);
Maybe<Tensor> FinishGroups(const Statistic& statistic, const Tensor& states, const Shape& shape,
                           DType dtype);

namespace detail {

// These return the states of one or more pieces of the input. If `output` is given and there is one
// piece, the CPU writes the results to it, and returns nothing. They require that there are
// results.
Maybe<std::optional<Tensor>> FoldGroupsOnCpu(const GroupCall& call, const Tensor* output);
Maybe<Tensor> FoldGroupsOnCuda(const GroupCall& call);

Maybe<void> MergePiecesOnCuda(const Statistic& statistic, DType lane, const PieceStates& states,
                              int device);

}  // namespace detail
}  // namespace oneflow::kernels

#endif  // ONEFLOW_USER_KERNELS_STATISTICS_GROUPED_H_
