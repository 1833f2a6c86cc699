#ifndef ONEFLOW_USER_KERNELS_ELEMENTWISE_BINARY_H_
#define ONEFLOW_USER_KERNELS_ELEMENTWISE_BINARY_H_

#include "oneflow/core/common/maybe.h"
#include "oneflow/core/tensor/tensor.h"

namespace oneflow::kernels {

enum class BinaryOp { kMaximum, kMinimum };

// Writes `op` of `a` and `b`, broadcast and converted to the output's dtype, to `output`. All are
// on one device.
Maybe<void> Binary(BinaryOp op, const Tensor& a, const Tensor& b, const Tensor& output);

namespace detail {

Maybe<void> BinaryOnCuda(BinaryOp op, const Tensor& a, const Tensor& b, const Tensor& output);

}  // namespace detail
}  // namespace oneflow::kernels

#endif  // ONEFLOW_USER_KERNELS_ELEMENTWISE_BINARY_H_
