// The operator and the identity of a scan, shared by the CPU and CUDA kernels.

#ifndef ONEFLOW_USER_KERNELS_SCAN_TOTALS_H_
#define ONEFLOW_USER_KERNELS_SCAN_TOTALS_H_

#include "oneflow/user/kernels/elementwise/numbers.h"
#include "oneflow/user/kernels/scan/scan.h"

namespace oneflow::kernels {

template <ScanOp kOp, typename Total>
OF_HOST_DEVICE Total Combine(Total a, Total b) {
  return kOp == ScanOp::kSum ? ops::Plus(a, b) : ops::Times(a, b);
}

template <ScanOp kOp, typename Total>
OF_HOST_DEVICE Total NoTotal() {
  return ElementCast<Total>(int64_t{kOp == ScanOp::kSum ? 0 : 1});
}

Maybe<void> ScanOnCuda(ScanOp op, const Tensor& input, int dim, const Tensor& output);

}  // namespace oneflow::kernels

#endif  // ONEFLOW_USER_KERNELS_SCAN_TOTALS_H_
