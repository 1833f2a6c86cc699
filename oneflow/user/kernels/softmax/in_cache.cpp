// The fused CPU softmax. It makes three passes over a few lines that stay in the cache: to find the
// maximum, to compute and sum the exponentials, and to normalize.

#include <algorithm>

#include "oneflow/core/common/integer_math.h"
#include "oneflow/user/kernels/copy/copy.h"
#include "oneflow/user/kernels/softmax/softmax.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "oneflow/user/kernels/softmax/in_cache.cpp"
#include "hwy/foreach_target.h"
#include "hwy/highway.h"
#include "oneflow/core/device/cpu/thread_pool.h"
#include "oneflow/user/kernels/simd/load-inl.h"
#include "oneflow/user/kernels/simd/math-inl.h"

HWY_BEFORE_NAMESPACE();
namespace oneflow::kernels::HWY_NAMESPACE {

// A tile's size in elements, and its minimum width, which exceeds the lane count of any vector.
constexpr int64_t kTileElements = 8192;
constexpr int64_t kMinWidth = 32;
// An element takes about as long as reading this many bytes.
constexpr int64_t kWorkPerElement = 32;

// Processes `count` vectors that are `step` elements apart, with the last at offset `last`. If
// kIsRow, they form one line, and the last may overlap the one before. Otherwise each lane is a
// separate line. `to` may equal `from`.
template <typename T, bool kIsRow, bool kTakesLog>
void NormalizeVectors(const T* from, T* to, int64_t count, int64_t step, int64_t last) {
  using V = Vector<T>;
  const hn::ScalableTag<T> d;
  const V last_vector = hn::LoadU(d, from + last);
  V largest = last_vector;
  for (int64_t i = 0; i < last; i += step) largest = Max(largest, hn::LoadU(d, from + i));
  if (kIsRow) largest = hn::MaxOfLanes(d, largest);

  // A NaN or an infinite maximum propagates to the sum through its term. The sum uses Kahan
  // compensation, applied after every few terms.
  const V last_term = ExpOfNonPositive(Sub(last_vector, largest));
  V sum = kIsRow ? IfThenZeroElse(hn::FirstN(d, (count - 1) * step - last), last_term) : last_term;
  V lost = Splat<V>(0);
  for (int64_t begin = 0; begin < last; begin += 4 * step) {
    V terms = lost;
    for (int64_t i = begin; i < std::min(begin + 4 * step, last); i += step) {
      const V term = ExpOfNonPositive(Sub(hn::LoadU(d, from + i), largest));
      if (!kTakesLog) hn::StoreU(term, d, to + i);
      terms = Add(terms, term);
    }
    const V next = Add(sum, terms);
    lost = Sub(terms, Sub(next, sum));
    sum = next;
  }
  if (kIsRow) sum = hn::SumOfLanes(d, sum);

  const auto is_nan = IsNaN(sum);
  const V nan = Splat<V>(std::numeric_limits<T>::quiet_NaN());
  const V total = kTakesLog ? LogOfNonNegative(sum) : Div(Splat<V>(1), sum);
  const auto store_share = [&](V x, int64_t at) HWY_ATTR {
    const V share = kTakesLog ? Sub(Sub(x, largest), total) : Mul(x, total);
    hn::StoreU(IfThenElse(is_nan, nan, share), d, to + at);
  };
  for (int64_t i = 0; i < last; i += step)
    store_share(hn::LoadU(d, (kTakesLog ? from : to) + i), i);
  store_share(kTakesLog ? last_vector : last_term, last);
}

template <typename T, bool kTakesLog>
void NormalizeTiles(const Tensor& input, LinePlan plan, const Tensor& output) {
  constexpr int64_t kN = kLanes<T>;
  const Axis<2> across = plan.lines[0];
  const int64_t length = plan.along.size;
  const int64_t tile =
      std::min(across.size, plan.by_rows ? kTileElements / length
                                         : kTileElements / length / kMinWidth * kMinWidth);
  plan.lines[0] = Pieces(across, tile);
  cpu::ParallelForRanges(
      CountSteps(plan.lines), tile * length * kWorkPerElement,
      [&](int64_t begin, int64_t end) HWY_ATTR {
        alignas(64) T staging[kTileElements];
        for (int64_t index = begin; index < end; ++index) {
          const auto offsets = OffsetsAt(plan.lines, index);
          const int64_t width = std::min(tile, across.size - index % plan.lines[0].size * tile);
          const auto [down, along] =
              plan.by_rows ? std::pair(across, plan.along) : std::pair(plan.along, across);
          const auto [rows, columns] =
              plan.by_rows ? std::pair(width, length) : std::pair(length, width);
          const int64_t padded = plan.by_rows ? columns : RoundUp(columns, kN);
          Block blocks[2];
          Block dense[2];
          for (int k = 0; k < 2; ++k) {
            blocks[k] = {(k == 0 ? input : output).data() + offsets[k], input.dtype(),
                         down.strides[k], along.strides[k]};
            const bool is_ready = input.dtype() == kDTypeOf<T> && padded == columns &&
                                  blocks[k].IsDense(rows, columns);
            dense[k] = Block::Dense(is_ready ? static_cast<void*>(blocks[k].data) : staging,
                                    kDTypeOf<T>, padded);
          }
          if (dense[0].data != blocks[0].data) CopyBlock(blocks[0], dense[0], rows, columns);
          const auto* const from = reinterpret_cast<const T*>(dense[0].data);
          auto* const to = reinterpret_cast<T*>(dense[1].data);
          if (plan.by_rows) {
            for (int64_t i = 0; i < rows * length; i += length)
              NormalizeVectors<T, true, kTakesLog>(from + i, to + i, CeilDiv(length, kN), kN,
                                                   length - kN);
          } else {
            for (int64_t i = 0; i < padded; i += kN)
              NormalizeVectors<T, false, kTakesLog>(from + i, to + i, length, padded,
                                                    (length - 1) * padded);
          }
          if (dense[1].data != blocks[1].data) CopyBlock(dense[1], blocks[1], rows, columns);
        }
      });
}

void NormalizeLines(bool takes_log, const Tensor& input, const LinePlan& plan,
                    const Tensor& output) {
  if (input.dtype() == DType::kFloat64) {
    (takes_log ? NormalizeTiles<double, true> : NormalizeTiles<double, false>)(input, plan, output);
  } else {
    (takes_log ? NormalizeTiles<float, true> : NormalizeTiles<float, false>)(input, plan, output);
  }
}

}  // namespace oneflow::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace oneflow::kernels {

HWY_EXPORT(NormalizeLines);

// By rows, the choice depends only on the row's length, so a row's result is the same in any batch.
bool detail::FitsInCache(const LinePlan& plan) {
  using HWY_NAMESPACE::kMinWidth;
  using HWY_NAMESPACE::kTileElements;
  if (plan.by_rows) return kMinWidth <= plan.along.size && plan.along.size <= kTileElements;
  return plan.along.size > 1 && plan.lines[0].size >= kMinWidth &&
         plan.along.size <= kTileElements / kMinWidth;
}

void detail::SoftmaxInCache(bool takes_log, const Tensor& input, const LinePlan& plan,
                            const Tensor& output) {
  HWY_DYNAMIC_DISPATCH(NormalizeLines)(takes_log, input, plan, output);
}

}  // namespace oneflow::kernels
#endif
