// Describes a batched matrix multiplication in the form that BLAS takes.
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

// A BLAS matrix. One stride is 1, and the other, `leading`, is at least the size of the dimension
// whose stride is 1.
struct Matrix {
  OF_HOST_DEVICE int64_t OffsetOf(int64_t row, int64_t column) const {
    return is_transposed ? row + column * leading : row * leading + column;
  }
  // Returns an element's address, in the matrix that starts `batch_offset` bytes after the first.
  template <typename T>
  T* At(int64_t batch_offset, int64_t row, int64_t column) const {
    return reinterpret_cast<T*>(data + batch_offset) + OffsetOf(row, column);
  }

  std::byte* data;
  int64_t leading;
  bool is_transposed;
};

// None of the sizes may be 0.
struct MatMulPlan {
  Device device;
  DType dtype;
  DType output_dtype;
  int64_t m;
  int64_t n;
  int64_t k;
  Matrix a;
  Matrix b;
  Matrix output;  // Never transposed.
  Axes<3> batch;  // Strides in bytes, none negative: {output, a, b}.
};

// Both require a floating-point or complex dtype, and sizes that fit in an int. OpenBLAS does not
// support float16 or bfloat16.
Maybe<void> MultiplyWithOpenBlas(const MatMulPlan& plan);
Maybe<void> MultiplyWithCublas(const MatMulPlan& plan);

// For up to kMaxThinRows rows on the CPU. It reads each element of `b` once, in its own dtype:
// float32, float16 or bfloat16. `a`, which is not transposed, and the output are float32.
inline constexpr int64_t kMaxThinRows = 8;
Maybe<void> MultiplyThinOnCpu(const MatMulPlan& plan, DType b_dtype);

// For any number of rows of bfloat16, with the processor's own instruction for their dot products.
// `b` is transposed and `a` is not, and the output is float32. Subnormal numbers count as 0.
bool HasBFloat16Dots();
Maybe<void> MultiplyWithBFloat16Dots(const MatMulPlan& plan);

// Requires int32 or int64 on the CPU, and that `b` is not transposed.
Maybe<void> MultiplyIntegersOnCpu(const MatMulPlan& plan);

// The fallback for what BLAS does not support. Each position computes one output element.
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
