// Batched matrix multiplication on the CPU and CUDA.

#ifndef ONEFLOW_USER_KERNELS_MATMUL_MATMUL_H_
#define ONEFLOW_USER_KERNELS_MATMUL_MATMUL_H_

#include "oneflow/core/common/maybe.h"
#include "oneflow/core/tensor/tensor.h"

namespace oneflow::kernels {

// Computes output[..., m, n] = a[..., m, k] @ b[..., k, n], broadcasting the leading dimensions.
// All three must have the same device and the same dtype, which is not bool, and the output must be
// contiguous. float16 and bfloat16 accumulate in float32, which may also be their output's dtype.
// Integers wrap.
Maybe<void> MatMul(const Tensor& a, const Tensor& b, const Tensor& output);

}  // namespace oneflow::kernels

#endif  // ONEFLOW_USER_KERNELS_MATMUL_MATMUL_H_
