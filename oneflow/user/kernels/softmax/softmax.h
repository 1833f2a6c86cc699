#ifndef ONEFLOW_USER_KERNELS_SOFTMAX_SOFTMAX_H_
#define ONEFLOW_USER_KERNELS_SOFTMAX_SOFTMAX_H_

#include "oneflow/core/common/dims.h"
#include "oneflow/core/common/maybe.h"
#include "oneflow/core/tensor/tensor.h"
#include "oneflow/user/kernels/iteration/lines.h"

namespace oneflow::kernels {

// Writes the softmax along `dims`, or its logarithm, to `output`. That has the input's shape,
// device and floating-point dtype. The bits are fixed as a reduction's are.
Maybe<void> Softmax(bool takes_log, const Tensor& input, DimSet dims, const Tensor& output);

namespace detail {

// The second of two passes. `largest` and `total` are the results of Reduction::kSoftmax, or of
// kLogSoftmax if `takes_log`, as float32 or float64. They broadcast to the input.
struct NormalizeCall {
  bool takes_log;
  const Tensor& input;
  const Tensor& largest;
  const Tensor& total;
  const Tensor& output;
};

void NormalizeOnCpu(const NormalizeCall& call);
Maybe<void> NormalizeOnCuda(const NormalizeCall& call);

// Lines that fit in the CPU's cache need only one exponential for each element.
bool FitsInCache(const LinePlan& plan);
void SoftmaxInCache(bool takes_log, const Tensor& input, const LinePlan& plan,
                    const Tensor& output);

// Rows that fit in a GPU's shared memory are read only once.
bool FitsOnChip(const LinePlan& plan, DType dtype);
Maybe<void> SoftmaxOnChip(bool takes_log, const Tensor& input, const LinePlan& plan,
                          const Tensor& output);

}  // namespace detail
}  // namespace oneflow::kernels

#endif  // ONEFLOW_USER_KERNELS_SOFTMAX_SOFTMAX_H_
