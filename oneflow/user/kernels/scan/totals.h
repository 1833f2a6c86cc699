// The arithmetic of a scan, for every device.

#ifndef ONEFLOW_USER_KERNELS_SCAN_TOTALS_H_
#define ONEFLOW_USER_KERNELS_SCAN_TOTALS_H_

#include "oneflow/user/kernels/scan/scan.h"

namespace oneflow::kernels {

template <typename T>
using TotalOf = std::conditional_t<ComplexElement<T>, Complex<double>,
                                   std::conditional_t<FloatElement<T>, double, int64_t>>;

// Integers wrap.
template <ScanOp kOp, typename Total>
OF_HOST_DEVICE Total Combine(Total a, Total b) {
  if constexpr (ComplexElement<Total>) {
    if constexpr (kOp == ScanOp::kSum) return {a.real + b.real, a.imag + b.imag};
    return {a.real * b.real - a.imag * b.imag, a.real * b.imag + a.imag * b.real};
  } else {
    using Wrapping = std::conditional_t<std::integral<Total>, uint64_t, Total>;
    return static_cast<Total>(kOp == ScanOp::kSum ? Wrapping(a) + Wrapping(b)
                                                  : Wrapping(a) * Wrapping(b));
  }
}

template <ScanOp kOp, typename Total>
OF_HOST_DEVICE Total NoTotal() {
  return ElementCast<Total>(int64_t{kOp == ScanOp::kSum ? 0 : 1});
}

Maybe<void> ScanOnCuda(ScanOp op, const Tensor& input, int dim, const Tensor& output);

}  // namespace oneflow::kernels

#endif  // ONEFLOW_USER_KERNELS_SCAN_TOTALS_H_
