// Moving-window reductions, by van Herk's method. A line is cut into blocks of the window's length,
// so that each window is a suffix of one block followed by a prefix of the next. One pass folds all
// the suffixes, another the prefixes, and each result merges one of each. The cost does not depend
// on the window, and no element has any effect on a window that does not hold it.
#ifndef ONEFLOW_USER_KERNELS_STATISTICS_MOVING_H_
#define ONEFLOW_USER_KERNELS_STATISTICS_MOVING_H_

#include "oneflow/core/common/maybe.h"
#include "oneflow/core/tensor/tensor.h"
#include "oneflow/user/kernels/statistics/statistic.h"

namespace oneflow::kernels {

// The window of result i starts at element i - lead. Past either end of the line it holds NaNs.
struct Window {
  int64_t length;
  int64_t lead;
};

// Requires a real input with at least one dimension, a contiguous output of the same shape, a
// statistic up to Statistic::kMin that skips NaNs, and 0 <= lead < length <= the size of `dim`.
Maybe<void> ReduceWindows(const Statistic& statistic, const Tensor& input, int dim, Window window,
                          const Tensor& output);

namespace detail {

Maybe<void> ReduceWindowsOnCuda(const Statistic& statistic, const Tensor& input, int dim,
                                Window window, const Tensor& output);

}  // namespace detail
}  // namespace oneflow::kernels

#endif  // ONEFLOW_USER_KERNELS_STATISTICS_MOVING_H_
