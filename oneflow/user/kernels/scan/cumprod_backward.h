// The gradient of cumprod, in two sequential passes over each line.
#ifndef ONEFLOW_USER_KERNELS_SCAN_CUMPROD_BACKWARD_H_
#define ONEFLOW_USER_KERNELS_SCAN_CUMPROD_BACKWARD_H_

#include "oneflow/user/kernels/iteration/line_blocks.h"
#include "oneflow/user/kernels/iteration/positions.h"

namespace oneflow::kernels {

// Requires contiguous tensors of one shape that is not empty, all float32 or all float64.
Maybe<void> CumProdBackward(const Tensor& grad, const Tensor& input, int dim, const Tensor& output);

namespace detail {

// The gradient is the product before each element times s, where s[i] = grad[i] + x[i + 1] * s[i +
// 1]. That divides by nothing. A position is up to `tile` lines that lie side by side.
template <typename T>
struct CumProdBackwardLines {
  // A factor may have overflowed on the way, so 0 wins against infinity.
  OF_HOST_DEVICE static double Times(double a, double b) {
    const double product = a * b;
    return product != product && a == a && b == b ? 0 : product;
  }

  OF_HOST_DEVICE void operator()(int64_t position, const KernelContext& /*context*/) const {
    const int64_t tiles = (size.width + tile - 1) / tile;
    const int64_t column = position % tiles * tile;
    const int64_t first = position / tiles * size.length * size.width + column;
    const int64_t last = first + (size.length - 1) * size.width;
    const int64_t lines = size.width - column < tile ? size.width - column : tile;
    if (lines == 1) {
      double carry = 0;
      for (int64_t i = last; i >= first; i -= size.width)
        carry = Times(x[i], sums[i] = grad[i] + carry);
      carry = 1;
      for (int64_t i = first; i <= last; carry *= x[i], i += size.width)
        output[i] = static_cast<T>(Times(carry, sums[i]));
      return;
    }
    for (int64_t row = last; row >= first; row -= size.width) {
      for (int64_t i = row; i < row + lines; ++i)
        sums[i] = grad[i] + (row == last ? 0 : Times(x[i + size.width], sums[i + size.width]));
    }
    // Each sum is replaced by the product up to its element.
    for (int64_t row = first; row <= last; row += size.width) {
      for (int64_t i = row; i < row + lines; ++i) {
        const double before = row == first ? 1 : sums[i - size.width];
        output[i] = static_cast<T>(Times(before, sums[i]));
        sums[i] = before * x[i];
      }
    }
  }

  const T* grad;
  const T* x;
  T* output;
  double* sums;
  Slabs size;
  int64_t tile;
};

}  // namespace detail

}  // namespace oneflow::kernels

#endif  // ONEFLOW_USER_KERNELS_SCAN_CUMPROD_BACKWARD_H_
