#ifndef ONEFLOW_USER_KERNELS_SCAN_SCAN_H_
#define ONEFLOW_USER_KERNELS_SCAN_SCAN_H_

#include "oneflow/core/common/maybe.h"
#include "oneflow/core/tensor/tensor.h"

namespace oneflow::kernels {

enum class ScanOp { kSum, kProduct };

// Writes the running totals along `dim` to `output`, which has the input's shape and device. They
// are kept as int64, float64 or complex128, by the output's dtype. The bits depend only on the
// layout and the kind of device; along a last dimension of stride 1, only on the row.
Maybe<void> Scan(ScanOp op, const Tensor& input, int dim, const Tensor& output);

}  // namespace oneflow::kernels

#endif  // ONEFLOW_USER_KERNELS_SCAN_SCAN_H_
