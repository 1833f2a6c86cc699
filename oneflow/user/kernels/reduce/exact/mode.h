// The thread-local mode behind flow.exact_reductions(), in which sums of floats are exact.

#ifndef ONEFLOW_USER_KERNELS_REDUCE_EXACT_MODE_H_
#define ONEFLOW_USER_KERNELS_REDUCE_EXACT_MODE_H_

#include "oneflow/core/common/dtype.h"
#include "oneflow/core/common/maybe.h"

namespace oneflow::kernels {

// A thread that has not set the mode takes it from the environment variable
// ONEFLOW_EXACT_REDUCTIONS. Fails if that variable is neither true nor false.
Maybe<bool> IsExactMode();
void SetExactMode(bool is_exact);

// Returns whether this thread's sums of `dtype` must use the exact algorithm.
inline Maybe<bool> SumsExactly(DType dtype) {
  if (!IsFloat(dtype)) return false;
  return IsExactMode();
}

}  // namespace oneflow::kernels

#endif  // ONEFLOW_USER_KERNELS_REDUCE_EXACT_MODE_H_
