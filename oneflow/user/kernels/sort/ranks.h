// Order statistics: the elements that would have given ranks if their line were sorted. The order
// is that of ArgSort (sort.h). The CPU finds them by quickselect, without sorting.
#ifndef ONEFLOW_USER_KERNELS_SORT_RANKS_H_
#define ONEFLOW_USER_KERNELS_SORT_RANKS_H_

#include "oneflow/core/common/maybe.h"
#include "oneflow/core/tensor/tensor.h"

namespace oneflow::kernels {

// Writes the elements at `ranks`, or if `wants_positions` their indices, to `output`. `input` is
// real, on the CPU and not empty. `ranks` is int64, and has its shape except along `dim`. A rank
// that is out of range counts as the nearest valid one. `output` has the shape of `ranks`.
Maybe<void> SelectRanksOnCpu(const Tensor& input, int dim, const Tensor& ranks,
                             bool wants_positions, const Tensor& output);

}  // namespace oneflow::kernels

#endif  // ONEFLOW_USER_KERNELS_SORT_RANKS_H_
