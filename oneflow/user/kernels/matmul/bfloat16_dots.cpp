// Multiplies bfloat16 matrices with AVX512-BF16, which takes twice as many factors at once as a
// multiplication of float32. Neither OpenBLAS's wheel nor Highway 1.0 has that instruction.
#include <algorithm>

#include "oneflow/core/common/integer_math.h"
#include "oneflow/core/device/cpu/simd_target.h"
#include "oneflow/core/device/cpu/thread_pool.h"
#include "oneflow/user/kernels/matmul/plan.h"

#ifdef __x86_64__
#include <immintrin.h>

#define OF_BFLOAT16_TARGET [[gnu::target("avx512f,avx512vl,avx512dq,avx512bw,avx512bf16")]]

namespace oneflow::kernels::detail {
namespace {

// A tile has this many rows and as many columns, so that its sums fill one vector.
constexpr int kDotTile = 4;
constexpr int64_t kDotStep = 32;
// A task's rows of `a` take about this much of the second cache, while the columns stream past
// them.
constexpr int64_t kRowBlockBytes = 384 << 10;
constexpr int64_t kTaskColumns = 16;

// Returns the sums of neighboring lanes: first those of `a`, and then those of `b`.
OF_BFLOAT16_TARGET inline __m512 AddNeighbors(__m512 a, __m512 b) {
  const __m512i even = _mm512_setr_epi32(0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30);
  const __m512i odd = _mm512_setr_epi32(1, 3, 5, 7, 9, 11, 13, 15, 17, 19, 21, 23, 25, 27, 29, 31);
  return _mm512_add_ps(_mm512_permutex2var_ps(a, even, b), _mm512_permutex2var_ps(a, odd, b));
}

struct DotOperands {
  const BFloat16* a[kDotTile];
  const BFloat16* b[kDotTile];
};

template <int kRows>
OF_BFLOAT16_TARGET [[gnu::always_inline]] inline void AddDots(const DotOperands& tile, int64_t i,
                                                              __mmask32 lanes, __m512* sums) {
  __m512i weights[kDotTile];
  OF_UNROLL
  for (int c = 0; c < kDotTile; ++c) weights[c] = _mm512_maskz_loadu_epi16(lanes, tile.b[c] + i);
  OF_UNROLL
  for (int r = 0; r < kRows; ++r) {
    const __m512i factors = _mm512_maskz_loadu_epi16(lanes, tile.a[r] + i);
    OF_UNROLL
    for (int c = 0; c < kDotTile; ++c) {
      __m512& sum = sums[r * kDotTile + c];
      sum = _mm512_dpbf16_ps(sum, reinterpret_cast<__m512bh>(factors),
                             reinterpret_cast<__m512bh>(weights[c]));
    }
  }
}

// Writes the tile's sums in row-major order. It fetches `step` bytes from `ahead` on for each
// vector.
template <int kRows>
OF_BFLOAT16_TARGET void SumDots(const DotOperands& operands, int64_t depth, uintptr_t ahead,
                                int64_t step, float* totals) {
  const DotOperands tile = operands;
  __m512 sums[kDotTile * kDotTile];
  OF_UNROLL
  for (__m512& sum : sums) sum = _mm512_setzero_ps();
  int64_t i = 0;
  for (; i + kDotStep <= depth; i += kDotStep, ahead += step) {
    for (int64_t line = 0; line < step; line += 64)
      __builtin_prefetch(reinterpret_cast<const void*>(ahead + line));
    AddDots<kRows>(tile, i, ~__mmask32{0}, sums);
  }
  if (i < depth) AddDots<kRows>(tile, i, (__mmask32{1} << (depth - i)) - 1, sums);
  __m512 rows[kDotTile];
  OF_UNROLL
  for (int64_t r = 0; r < kDotTile; ++r)
    rows[r] = AddNeighbors(AddNeighbors(sums[4 * r], sums[4 * r + 1]),
                           AddNeighbors(sums[4 * r + 2], sums[4 * r + 3]));
  _mm512_storeu_ps(totals,
                   AddNeighbors(AddNeighbors(rows[0], rows[1]), AddNeighbors(rows[2], rows[3])));
}

// Past the last row or column, a tile repeats that one.
void MultiplyDotBlock(const MatMulPlan& plan, const BFloat16* a, const BFloat16* b, float* output,
                      int64_t rows, int64_t columns) {
  const int64_t tile_bytes = kDotTile * plan.b.leading * 2;
  DotOperands tile{};
  for (int64_t column = 0; column < columns; column += kDotTile) {
    for (int c = 0; c < kDotTile; ++c)
      tile.b[c] = b + std::min(column + c, columns - 1) * plan.b.leading;
    for (int64_t row = 0; row < rows; row += kDotTile) {
      for (int r = 0; r < kDotTile; ++r)
        tile.a[r] = a + std::min(row + r, rows - 1) * plan.a.leading;
      // The first tiles of these columns share the fetching of later ones.
      const int64_t sharers = rows >= 4 * kDotTile ? 4 : rows >= 2 * kDotTile ? 2 : 1;
      const int64_t share = row / kDotTile;
      float totals[kDotTile][kDotTile];
      (rows - row == 1 ? SumDots<1>
                       : SumDots<kDotTile>)(tile, plan.k,
                                            reinterpret_cast<uintptr_t>(tile.b[0]) +
                                                2 * tile_bytes + share * tile_bytes / sharers,
                                            share < sharers ? kDotTile * 64 / sharers : 0,
                                            &totals[0][0]);
      const int64_t width = std::min<int64_t>(kDotTile, columns - column);
      for (int64_t r = 0; r < std::min<int64_t>(kDotTile, rows - row); ++r) {
        float* const target = output + (row + r) * plan.n + column;
        if (width == kDotTile) {
          __builtin_memcpy(target, totals[r], sizeof totals[r]);
        } else {
          std::copy_n(totals[r], width, target);
        }
      }
    }
  }
}

}  // namespace

bool HasBFloat16Dots() { return cpu::VectorBytes() == 64 && __builtin_cpu_supports("avx512bf16"); }

Maybe<void> MultiplyWithBFloat16Dots(const MatMulPlan& plan) {
  const int64_t height =
      std::min(RoundUp(std::max(kRowBlockBytes / 2 / plan.k, kMaxThinRows), kDotTile), plan.m);
  const int64_t down = CeilDiv(plan.m, height);
  const int64_t across = CeilDiv(plan.n, kTaskColumns);
  const int64_t work = kTaskColumns * plan.k * (height / 2 + 2);
  return cpu::InterruptibleFor(
      CountSteps(plan.batch) * down * across, work, [&](int64_t begin, int64_t end) {
        for (int64_t index = begin; index < end; ++index) {
          const auto offsets = OffsetsAt(plan.batch, index / across / down);
          const int64_t row = index / across % down * height;
          const int64_t column = index % across * kTaskColumns;
          MultiplyDotBlock(plan, plan.a.At<BFloat16>(offsets[1], row, 0),
                           plan.b.At<BFloat16>(offsets[2], 0, column),
                           plan.output.At<float>(offsets[0], row, column),
                           std::min(height, plan.m - row), std::min(kTaskColumns, plan.n - column));
        }
      });
}

}  // namespace oneflow::kernels::detail

#else

namespace oneflow::kernels::detail {

bool HasBFloat16Dots() { return false; }

Maybe<void> MultiplyWithBFloat16Dots(const MatMulPlan& /*plan*/) {
  return Error::NotImplementedError() << "this processor has no dot products of bfloat16";
}

}  // namespace oneflow::kernels::detail

#endif
