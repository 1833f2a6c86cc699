// Inclusive scans along one dimension: cumsum and cumprod.

#ifndef ONEFLOW_USER_KERNELS_SCAN_SCAN_H_
#define ONEFLOW_USER_KERNELS_SCAN_SCAN_H_

#include "oneflow/core/common/maybe.h"
#include "oneflow/core/tensor/tensor.h"

namespace oneflow::kernels {

enum class ScanOp { kSum, kProduct };

// Writes the inclusive scan along `dim` to `output`, which is contiguous and has the input's shape
// and device, and may be the input. It accumulates in int64, float64 or complex128, according to
// the output's dtype. The result is deterministic in the same sense as Reduce. Along a last
// dimension of stride 1, a row's result depends only on that row.
Maybe<void> Scan(ScanOp op, const Tensor& input, int dim, const Tensor& output);

}  // namespace oneflow::kernels

#endif  // ONEFLOW_USER_KERNELS_SCAN_SCAN_H_
