#ifndef ONEFLOW_USER_KERNELS_SOFTMAX_SOFTMAX_H_
#define ONEFLOW_USER_KERNELS_SOFTMAX_SOFTMAX_H_

#include "oneflow/core/common/maybe.h"
#include "oneflow/core/tensor/tensor.h"

namespace oneflow::kernels {

// The second pass of a softmax. `largest` and `total` are the results of Reduction::kSoftmax, or of
// kLogSoftmax if `takes_log`, as float32 or float64. They broadcast to the input.
struct NormaliseCall {
  bool takes_log;
  const Tensor& input;
  const Tensor& largest;
  const Tensor& total;
  const Tensor& output;
};

// Requires that the input is not empty.
Maybe<void> Normalise(const NormaliseCall& call);

namespace detail {

Maybe<void> NormaliseOnCuda(const NormaliseCall& call);

}  // namespace detail
}  // namespace oneflow::kernels

#endif  // ONEFLOW_USER_KERNELS_SOFTMAX_SOFTMAX_H_
