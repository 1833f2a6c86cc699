// Softmax and log_softmax. In general they run as a reduction followed by an elementwise pass.
// Lines that fit in the CPU's cache or in a GPU's shared memory use a fused kernel instead.

#ifndef ONEFLOW_USER_KERNELS_SOFTMAX_SOFTMAX_H_
#define ONEFLOW_USER_KERNELS_SOFTMAX_SOFTMAX_H_

#include "oneflow/core/common/dims.h"
#include "oneflow/core/common/maybe.h"
#include "oneflow/core/tensor/tensor.h"
#include "oneflow/user/kernels/iteration/lines.h"

namespace oneflow::kernels {

// Writes the softmax along `dims`, or its logarithm, to `output`, which is contiguous and has the
// input's shape, device and floating-point dtype. The result is deterministic in the same sense as
// Reduce.
Maybe<void> Softmax(bool takes_log, const Tensor& input, DimSet dims, const Tensor& output);

namespace detail {

// The arguments of the elementwise pass. `largest` and `total` are the results of
// Reduction::kSoftmax, or of kLogSoftmax if `takes_log`. They are float32 or float64, and broadcast
// to the input.
struct NormalizeCall {
  bool takes_log;
  const Tensor& input;
  const Tensor& largest;
  const Tensor& total;
  const Tensor& output;
};

Maybe<void> NormalizeOnCpu(const NormalizeCall& call);
Maybe<void> NormalizeOnCuda(const NormalizeCall& call);

// The fused CPU kernel, for lines that fit in the cache. It takes one exponential per element.
bool FitsInCache(const Shape& shape, int dim);
Maybe<void> SoftmaxInCache(bool takes_log, const Tensor& input, int dim, const Tensor& output);

// The fused CUDA kernel, for rows that fit in shared memory. It reads the input only once.
bool FitsOnChip(const LinePlan& plan, DType dtype);
Maybe<void> SoftmaxOnChip(bool takes_log, const Tensor& input, const LinePlan& plan,
                          const Tensor& output);

}  // namespace detail
}  // namespace oneflow::kernels

#endif  // ONEFLOW_USER_KERNELS_SOFTMAX_SOFTMAX_H_
