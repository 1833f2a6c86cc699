#ifndef ONEFLOW_USER_KERNELS_MATMUL_MATMUL_H_
#define ONEFLOW_USER_KERNELS_MATMUL_MATMUL_H_

#include "oneflow/core/common/maybe.h"
#include "oneflow/core/tensor/tensor.h"

namespace oneflow::kernels {

// output[..., m, n] = a[..., m, k] b[..., k, n], where the leading dimensions broadcast. All have
// one device and one dtype, which is not bool, and the output is contiguous. Halves are added up as
// float32, and integers wrap.
Maybe<void> MatMul(const Tensor& a, const Tensor& b, const Tensor& output);

}  // namespace oneflow::kernels

#endif  // ONEFLOW_USER_KERNELS_MATMUL_MATMUL_H_
