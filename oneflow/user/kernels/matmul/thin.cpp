// Multiplies a few rows by a large matrix, as a language model does for each token. The time goes
// to reading that matrix, so it is neither converted nor packed first, as it would be for BLAS.
#include <algorithm>

#include "oneflow/core/common/integer_math.h"
#include "oneflow/core/device/cpu/thread_pool.h"
#include "oneflow/user/kernels/matmul/plan.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "oneflow/user/kernels/matmul/thin.cpp"
#include "hwy/foreach_target.h"
#include "hwy/highway.h"
#include "oneflow/user/kernels/simd/load-inl.h"

HWY_BEFORE_NAMESPACE();
namespace oneflow::kernels::HWY_NAMESPACE {

// The columns of one task. If `b` is transposed, each is contiguous. Otherwise a task reads a run
// of each row, which must be long for the memory to stream.
constexpr int64_t kDotColumns = 12;
constexpr int64_t kRunColumns = 512;

// Some columns of one product of the batch.
template <typename T>
struct ThinTask {
  const detail::MatMulPlan& plan;
  const float* a;
  const T* b;
  float* output;
  int64_t columns;
};

// The dot products of kRows rows and kColumns columns, which share their loads. Past the last row
// or column, it repeats that one.
template <int kRows, int kColumns, typename T>
HWY_INLINE void DotTile(const ThinTask<T>& task, int64_t row, int64_t column) {
  const hn::ScalableTag<float> d;
  const detail::MatMulPlan& plan = task.plan;
  const float* a[kRows];
  const T* b[kColumns];
  Vector<float> sums[kRows][kColumns];
  OF_UNROLL
  for (int r = 0; r < kRows; ++r) {
    a[r] = task.a + std::min(row + r, plan.m - 1) * plan.a.leading;
    OF_UNROLL
    for (int c = 0; c < kColumns; ++c) {
      b[c] = task.b + std::min(column + c, task.columns - 1) * plan.b.leading;
      sums[r][c] = hn::Zero(d);
    }
  }
  // The tiles after this one are fetched in the order of their addresses.
  constexpr auto kSize = static_cast<int64_t>(sizeof(T));
  int64_t ahead = 2 * kColumns * plan.b.leading * kSize;
  int64_t i = 0;
  for (; i + kLanes<float> <= plan.k; i += kLanes<float>) {
    constexpr int64_t kStepBytes = kColumns * kLanes<float> * kSize;
    OF_UNROLL
    for (int64_t line = 0; line < kStepBytes; line += 64) Prefetch(b[0], ahead + line);
    ahead += kStepBytes;
    Vector<float> weights[kColumns];
    OF_UNROLL
    for (int c = 0; c < kColumns; ++c) weights[c] = LoadLanes<float>(b[c] + i);
    OF_UNROLL
    for (int r = 0; r < kRows; ++r) {
      const Vector<float> factors = hn::LoadU(d, a[r] + i);
      OF_UNROLL
      for (int c = 0; c < kColumns; ++c) sums[r][c] = hn::MulAdd(factors, weights[c], sums[r][c]);
    }
  }
  float totals[kRows][kColumns];
  OF_UNROLL
  for (int r = 0; r < kRows; ++r) {
    OF_UNROLL
    for (int c = 0; c < kColumns; ++c) totals[r][c] = hn::GetLane(hn::SumOfLanes(d, sums[r][c]));
  }
  for (int r = 0; r < kRows && row + r < plan.m; ++r) {
    for (int c = 0; c < kColumns && column + c < task.columns; ++c) {
      for (int64_t j = i; j < plan.k; ++j) totals[r][c] += a[r][j] * ElementCast<float>(b[c][j]);
      task.output[(row + r) * plan.n + column + c] = totals[r][c];
    }
  }
}

template <int kRows, int kColumns, typename T>
HWY_NOINLINE void MultiplyByDots(const ThinTask<T>& task) {
  for (int64_t column = 0; column < task.columns; column += kColumns) {
    for (int64_t row = 0; row < task.plan.m; row += kRows)
      DotTile<kRows, kColumns>(task, row, column);
  }
}

// Adds multiples of kSteps rows of `b` to each row of the output.
template <int kSteps, typename T>
HWY_INLINE void AddRuns(const ThinTask<T>& task, int64_t step) {
  const hn::ScalableTag<float> d;
  const int64_t leading = task.plan.b.leading;
  const T* const b = task.b + step * leading;
  for (int64_t row = 0; row < task.plan.m; ++row) {
    const float* const a = task.a + row * task.plan.a.leading + step;
    float* const totals = task.output + row * task.plan.n;
    Vector<float> factors[kSteps];
    OF_UNROLL
    for (int s = 0; s < kSteps; ++s) factors[s] = hn::Set(d, a[s]);
    int64_t j = 0;
    for (const int64_t last = task.columns - kLanes<float>; j <= last; j += kLanes<float>) {
      Vector<float> sum = hn::Zero(d);
      OF_UNROLL
      for (int s = 0; s < kSteps; ++s)
        sum = hn::MulAdd(factors[s], LoadLanes<float>(b + s * leading + j), sum);
      hn::StoreU(hn::Add(hn::LoadU(d, totals + j), sum), d, totals + j);
    }
    for (; j < task.columns; ++j) {
      float sum = 0;
      for (int s = 0; s < kSteps; ++s) sum += a[s] * ElementCast<float>(b[s * leading + j]);
      totals[j] += sum;
    }
  }
}

template <typename T>
HWY_NOINLINE void MultiplyByRuns(const ThinTask<T>& task) {
  for (int64_t row = 0; row < task.plan.m; ++row)
    std::fill_n(task.output + row * task.plan.n, task.columns, 0.0F);
  constexpr int kSteps = 8;
  int64_t step = 0;
  for (; step + kSteps <= task.plan.k; step += kSteps) AddRuns<kSteps>(task, step);
  for (; step < task.plan.k; ++step) AddRuns<1>(task, step);
}

template <typename T>
Maybe<void> MultiplyThinAs(const detail::MatMulPlan& plan) {
  const auto multiply = !plan.b.is_transposed ? MultiplyByRuns<T>
                        : plan.m == 1         ? MultiplyByDots<1, 4, T>
                        : plan.m == 2         ? MultiplyByDots<2, 4, T>
                                              : MultiplyByDots<4, 3, T>;
  const int64_t width = plan.b.is_transposed ? kDotColumns : kRunColumns;
  const int64_t across = CeilDiv(plan.n, width);
  const int64_t work = std::min(width, plan.n) * plan.k * (plan.m + 2);
  return cpu::InterruptibleFor(
      CountSteps(plan.batch) * across, work, [&](int64_t begin, int64_t end) {
        for (int64_t index = begin; index < end; ++index) {
          const auto offsets = OffsetsAt(plan.batch, index / across);
          const int64_t column = index % across * width;
          multiply({plan, plan.a.At<float>(offsets[1], 0, 0), plan.b.At<T>(offsets[2], 0, column),
                    plan.output.At<float>(offsets[0], 0, column),
                    std::min(width, plan.n - column)});
        }
      });
}

Maybe<void> MultiplyThin(const detail::MatMulPlan& plan, DType b_dtype) {
  return (b_dtype == DType::kFloat32   ? MultiplyThinAs<float>
          : b_dtype == DType::kFloat16 ? MultiplyThinAs<Float16>
                                       : MultiplyThinAs<BFloat16>)(plan);
}

}  // namespace oneflow::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace oneflow::kernels {

HWY_EXPORT(MultiplyThin);

Maybe<void> detail::MultiplyThinOnCpu(const MatMulPlan& plan, DType b_dtype) {
  return HWY_DYNAMIC_DISPATCH(MultiplyThin)(plan, b_dtype);
}

}  // namespace oneflow::kernels
#endif
