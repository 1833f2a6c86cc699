// The fused CPU softmax. It makes three passes over a few lines that stay in the cache: to find the
// maximum, to compute and sum the exponentials, and to normalize. The second pass is the slowest,
// so it also prefetches the memory of the lines that come next.

#include <algorithm>

#include "oneflow/core/common/integer_math.h"
#include "oneflow/core/device/cpu/thread_pool.h"
#include "oneflow/user/kernels/iteration/line_blocks.h"
#include "oneflow/user/kernels/softmax/softmax.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "oneflow/user/kernels/softmax/in_cache.cpp"
#include "hwy/foreach_target.h"
#include "hwy/highway.h"
#include "oneflow/user/kernels/simd/load-inl.h"
#include "oneflow/user/kernels/simd/math-inl.h"

HWY_BEFORE_NAMESPACE();
namespace oneflow::kernels::HWY_NAMESPACE {

// The usual size of a block, in elements.
constexpr int64_t kSoftmaxBlockElements = 4096;
// A block of lines that lie side by side has at least this many: a whole number of cache lines.
constexpr int64_t kMinLinesSideBySide = 32;
// An input with gaps is staged one row at a time, which needs longer rows to pay off.
constexpr int64_t kMinStagedLines = 128;
// An element takes about as long as reading this many bytes.
constexpr int64_t kSoftmaxWorkPerElement = 48;

template <typename T, bool kTakesLog>
class Normalizer {
 public:
  // Merging the lanes at the end of a shorter line would cost more than transposing it.
  static bool TakesLineByLine(const Slabs& whole) {
    return whole.width == 1 && whole.length >= 4 * kN;
  }

  static void RunLineByLine(const LineBlock& block) {
    const int64_t length = block.size.length;
    for (int64_t i = 0; i < block.size.count * length; i += length) {
      T* const to = reinterpret_cast<T*>(block.to) + i;
      Normalize<true>({reinterpret_cast<const T*>(block.from) + i, kN}, {to, kN}, {to, kN},
                      CeilDiv(length, kN), length - kN, length);
    }
  }

  // Requires at least kN columns, and scratch for two strips (see NormalizeStrip).
  static void RunSideBySide(const LineBlock& block) {
    const auto [count, length, width] = block.size;
    const Walk<const T> from{reinterpret_cast<const T*>(block.from), block.from_stride};
    const Walk<T> to{reinterpret_cast<T*>(block.to), block.to_stride};
    T* const scratch = reinterpret_cast<T*>(block.scratch);
    for (int64_t row = 0; row < count * length; row += length)
      NormalizeSlab({from[row], from.step}, {to[row], to.step}, length, width, scratch);
  }

 private:
  using V = Vector<T>;
  using D = hn::ScalableTag<T>;

  static constexpr int64_t kN = kLanes<T>;
  static constexpr int64_t kSize = sizeof(T);

  // A sequence of addresses that are `step` elements apart.
  template <typename U>
  struct Walk {
    HWY_INLINE U* operator[](int64_t i) const { return first + i * step; }

    U* first;
    int64_t step;
  };

  // Normalizes `count` vectors. If kIsLine, they form one line, and the last is at offset `last`,
  // where it may overlap the one before. Otherwise each lane is a line. `kept` holds the vectors
  // between passes. Any of the three may be the same memory. The next call's vectors are expected
  // `ahead` elements further on.
  template <bool kIsLine>
  static HWY_INLINE void Normalize(Walk<const T> from, Walk<T> kept, Walk<T> to, int64_t count,
                                   int64_t last, int64_t ahead) {
    const int64_t others = count - 1;
    const V last_vector = hn::LoadU(D(), kIsLine ? from.first + last : from[others]);
    V largest = last_vector;
    V other_largest = last_vector;  // Two chains hide the latency of a maximum.
    for (int64_t i = 0; i < others; ++i) {
      const V x = hn::LoadU(D(), from[i]);
      if (!kIsLine) hn::StoreU(x, D(), kept[i]);
      largest = std::exchange(other_largest, Max(largest, x));
    }
    largest = Max(largest, other_largest);
    if (kIsLine) largest = hn::MaxOfLanes(D(), largest);

    // A NaN or an infinite maximum propagates to the sum through its term. The sum uses Kahan
    // compensation, applied after every few terms.
    const V last_shifted = Sub(last_vector, largest);
    const V last_term = ExpOfNonPositive(last_shifted);
    V sum = kIsLine ? IfThenZeroElse(hn::FirstN(D(), others * kN - last), last_term) : last_term;
    V lost = Splat<V>(0);
    for (int64_t begin = 0; begin < others; begin += 4) {
      V terms = lost;
      for (int64_t i = begin; i < std::min(begin + 4, others); ++i) {
        Prefetch<2>(from[i], ahead * kSize);
        Prefetch<2>(to[i], ahead * kSize);
        const V shifted = Sub(hn::LoadU(D(), kIsLine ? from[i] : kept[i]), largest);
        const V term = ExpOfNonPositive(shifted);
        hn::StoreU(kTakesLog ? shifted : term, D(), kept[i]);
        terms = Add(terms, term);
      }
      const V next = Add(sum, terms);
      lost = Sub(terms, Sub(next, sum));
      sum = next;
    }
    if (kIsLine) sum = hn::SumOfLanes(D(), sum);

    const auto is_nan = IsNaN(sum);
    const V nan = Splat<V>(std::numeric_limits<T>::quiet_NaN());
    const V total = kTakesLog ? LogOfNonNegative(sum) : Div(Splat<V>(1), sum);
    const auto store_share = [&](V x, T* at) HWY_ATTR {
      hn::StoreU(IfThenElse(is_nan, nan, kTakesLog ? Sub(x, total) : Mul(x, total)), D(), at);
    };
    for (int64_t i = 0; i < others; ++i) store_share(hn::LoadU(D(), kept[i]), to[i]);
    store_share(kTakesLog ? last_shifted : last_term, kIsLine ? to.first + last : to[others]);
  }

  // A "strip" is kN lines side by side.
  static HWY_NOINLINE void NormalizeStrip(Walk<const T> from, Walk<T> to, int64_t length, T* kept) {
    Normalize<false>(from, {kept, kN}, to, length, 0, 2 * kN);
  }

  static void NormalizeSlab(Walk<const T> from, Walk<T> to, int64_t length, int64_t width,
                            T* scratch) {
    // The last strip overlaps the one before, so it is read first and written last.
    const Walk<T> last{scratch + length * kN, kN};
    if (width % kN != 0)
      NormalizeStrip({from.first + width - kN, from.step}, last, length, scratch);
    for (int64_t j = 0; j + kN <= width; j += kN)
      NormalizeStrip({from.first + j, from.step}, {to.first + j, to.step}, length, scratch);
    if (width % kN == 0) return;
    for (int64_t i = 0; i < length; ++i)
      hn::StoreU(hn::LoadU(D(), last[i]), D(), to[i] + width - kN);
  }
};

// Returns a block of about `lines` lines, or of more if those would be too few to be efficient.
Slabs SideBySideBlockSize(const Slabs& whole, int64_t lines, bool is_contiguous) {
  lines = std::max(lines, kMinLinesSideBySide);
  if (whole.width <= lines)
    return {std::min(CeilDiv(lines, whole.width), whole.count), whole.length, whole.width};
  const int threads = cpu::ThreadsFor(
      cpu::TotalWork(whole.count * whole.length * whole.width, kSoftmaxWorkPerElement));
  const int64_t tiles = std::max(whole.width / std::max(lines, is_contiguous ? 0 : kMinStagedLines),
                                 CeilDiv(threads, whole.count));
  return {1, whole.length,
          std::min(whole.width, RoundUp(CeilDiv(whole.width, tiles), kMinLinesSideBySide))};
}

template <typename T, bool kTakesLog>
Maybe<void> NormalizeAs(const Tensor& input, int dim, const Tensor& output) {
  using Kernel = Normalizer<T, kTakesLog>;
  const Slabs whole = Slabs::Of(input.shape(), dim);
  const int64_t lines = CeilDiv(kSoftmaxBlockElements, whole.length);
  if (Kernel::TakesLineByLine(whole)) {
    const Slabs block{std::min(lines, whole.count), whole.length, 1};
    return ForEachLineBlock(
        input, dim, output,
        {kDTypeOf<T>, block, 1, 0, kSoftmaxWorkPerElement, Kernel::RunLineByLine});
  }
  const Slabs block = SideBySideBlockSize(whole, lines, input.is_contiguous());
  return ForEachLineBlock(input, dim, output,
                          {kDTypeOf<T>, block, kLanes<T>, 2 * whole.length * HWY_MAX_BYTES,
                           kSoftmaxWorkPerElement, Kernel::RunSideBySide});
}

Maybe<void> NormalizeLines(bool takes_log, const Tensor& input, int dim, const Tensor& output) {
  if (input.dtype() == DType::kFloat64)
    return (takes_log ? NormalizeAs<double, true> : NormalizeAs<double, false>)(input, dim, output);
  return (takes_log ? NormalizeAs<float, true> : NormalizeAs<float, false>)(input, dim, output);
}

}  // namespace oneflow::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace oneflow::kernels {

HWY_EXPORT(NormalizeLines);

// For contiguous lines the choice depends only on their length, so a line's result is the same in
// any batch.
bool detail::FitsInCache(const Shape& shape, int dim) {
  // A block of either kind stays in the second-level cache.
  constexpr int64_t kMaxContiguousLength = 64 << 10;
  constexpr int64_t kMaxStridedLength = 1 << 10;
  const Slabs slabs = Slabs::Of(shape, dim);
  return slabs.length <= (slabs.width == 1 ? kMaxContiguousLength : kMaxStridedLength);
}

Maybe<void> detail::SoftmaxInCache(bool takes_log, const Tensor& input, int dim,
                                   const Tensor& output) {
  return HWY_DYNAMIC_DISPATCH(NormalizeLines)(takes_log, input, dim, output);
}

}  // namespace oneflow::kernels
#endif
