// A batch of matrix products, as BLAS takes them.
#ifndef ONEFLOW_USER_KERNELS_MATMUL_PLAN_H_
#define ONEFLOW_USER_KERNELS_MATMUL_PLAN_H_

#include <cstddef>
#include <cstdint>

#include "oneflow/core/common/maybe.h"
#include "oneflow/core/device/kernel_assert.h"
#include "oneflow/core/tensor/tensor.h"
#include "oneflow/user/kernels/elementwise/numbers.h"
#include "oneflow/user/kernels/iteration/axes.h"

namespace oneflow::kernels::detail {

// One of its two strides is 1. The other, `leading`, is at least as long as a run of those.
struct Matrix {
  OF_HOST_DEVICE int64_t OffsetOf(int64_t row, int64_t column) const {
    return is_transposed ? row + column * leading : row * leading + column;
  }

  std::byte* data;
  int64_t leading;
  bool is_transposed;
};

// No size is 0.
struct MatMulPlan {
  Device device;
  DType dtype;
  int64_t m;
  int64_t n;
  int64_t k;
  Matrix a;
  Matrix b;
  Matrix output;  // Never transposed.
  Axes<3> batch;  // Strides in bytes, none negative: {output, a, b}.
};

// These two take floating-point and complex dtypes, and sizes that fit an int. The first takes no
// halves.
Maybe<void> MultiplyWithOpenBlas(const MatMulPlan& plan);
Maybe<void> MultiplyWithCublas(const MatMulPlan& plan);

// For what BLAS does not take: one element of the output at each position.
template <typename T>
struct MultiplyOne {
  OF_HOST_DEVICE void operator()(int64_t position, const KernelContext& /*context*/) const {
    const int64_t row = position / n % m;
    const int64_t column = position % n;
    const auto offsets = batch.At(position / n / m);
    T total{};
    for (int64_t i = 0; i < k; ++i) {
      total = ops::Plus(
          total,
          ops::Times(reinterpret_cast<const T*>(a.data + offsets[1])[a.OffsetOf(row, i)],
                     reinterpret_cast<const T*>(b.data + offsets[2])[b.OffsetOf(i, column)]));
    }
    output[position] = total;
  }

  int64_t m;
  int64_t n;
  int64_t k;
  Matrix a;
  Matrix b;
  T* output;
  FixedAxes<3> batch;
};

}  // namespace oneflow::kernels::detail

#endif  // ONEFLOW_USER_KERNELS_MATMUL_PLAN_H_
