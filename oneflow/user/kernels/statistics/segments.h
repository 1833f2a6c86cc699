// The gradient of the extrema of segments along the last dimension, on the CPU.
#ifndef ONEFLOW_USER_KERNELS_STATISTICS_SEGMENTS_H_
#define ONEFLOW_USER_KERNELS_STATISTICS_SEGMENTS_H_

#include "oneflow/core/common/maybe.h"
#include "oneflow/core/tensor/tensor.h"

namespace oneflow::kernels {

// The elements that tie, or those that are NaN, share their segment's gradient. The tensors are
// contiguous, and `data` is float32 or float64 and not empty. A line has one more of the int64
// `offsets` than of `grad`. An offset that is out of order or range is clamped.
Maybe<Tensor> SegmentExtremumGrad(const Tensor& grad, const Tensor& data, const Tensor& offsets,
                                  bool is_max);

}  // namespace oneflow::kernels

#endif  // ONEFLOW_USER_KERNELS_STATISTICS_SEGMENTS_H_
