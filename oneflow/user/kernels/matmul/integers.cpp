// Multiplies integer matrices on the CPU. A few rows of the output stay in the L1 cache, and gain a
// multiple of one row of `b` at a time.
#include <algorithm>

#include "oneflow/core/common/integer_math.h"
#include "oneflow/core/device/cpu/thread_pool.h"
#include "oneflow/user/kernels/matmul/plan.h"
#include "oneflow/user/kernels/simd/vectorized.h"

namespace oneflow::kernels::detail {
namespace {

// The size of a tile of the output. Its rows share each load from `b`.
constexpr int64_t kIntegerTileRows = 4;
constexpr int64_t kIntegerTileColumns = 256;

// T is unsigned, so that it wraps.
template <typename T>
void MultiplyIntegerTile(const MatMulPlan& plan, const T* a, const T* b, T* output, int64_t rows,
                         int64_t columns) {
  T totals[kIntegerTileRows][kIntegerTileColumns] = {};
  for (int64_t step = 0; step < plan.k; ++step, b += plan.b.leading) {
    T factors[kIntegerTileRows];
    for (int64_t i = 0; i < kIntegerTileRows; ++i)
      factors[i] = a[plan.a.OffsetOf(std::min(i, rows - 1), step)];
    for (int64_t j = 0; j < columns; ++j) {
      OF_UNROLL
      for (int64_t i = 0; i < kIntegerTileRows; ++i) totals[i][j] += factors[i] * b[j];
    }
  }
  for (int64_t i = 0; i < rows; ++i) std::copy_n(totals[i], columns, output + i * plan.n);
}

template <typename T>
Maybe<void> MultiplyIntegers(const MatMulPlan& plan) {
  const int64_t down = CeilDiv(plan.m, kIntegerTileRows);
  const int64_t across = CeilDiv(plan.n, kIntegerTileColumns);
  const int64_t work =
      cpu::TotalWork(plan.k, kIntegerTileRows * std::min(plan.n, kIntegerTileColumns) * sizeof(T));
  return cpu::InterruptibleFor(
      CountSteps(plan.batch) * across * down, work, [&](int64_t begin, int64_t end) {
        for (int64_t tile = begin; tile < end; ++tile) {
          const auto offsets = OffsetsAt(plan.batch, tile / down / across);
          const int64_t row = tile % down * kIntegerTileRows;
          const int64_t column = tile / down % across * kIntegerTileColumns;
          RunVectorized([&] {
            MultiplyIntegerTile(plan, plan.a.At<T>(offsets[1], row, 0),
                                plan.b.At<T>(offsets[2], 0, column),
                                plan.output.At<T>(offsets[0], row, column),
                                std::min(kIntegerTileRows, plan.m - row),
                                std::min(kIntegerTileColumns, plan.n - column));
          });
        }
      });
}

}  // namespace

Maybe<void> MultiplyIntegersOnCpu(const MatMulPlan& plan) {
  return (plan.dtype == DType::kInt32 ? MultiplyIntegers<uint32_t>
                                      : MultiplyIntegers<uint64_t>)(plan);
}

}  // namespace oneflow::kernels::detail
