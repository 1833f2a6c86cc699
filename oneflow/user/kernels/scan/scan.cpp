// The CPU scan. Lines that lie side by side take one SIMD lane each. A contiguous line is scanned a
// vector at a time.

#include "oneflow/user/kernels/scan/scan.h"

#include <algorithm>

#include "oneflow/core/common/config.h"
#include "oneflow/core/common/integer_math.h"
#include "oneflow/core/device/cpu/thread_pool.h"
#include "oneflow/user/kernels/iteration/line_blocks.h"
#include "oneflow/user/kernels/scan/totals.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "oneflow/user/kernels/scan/scan.cpp"
#include "hwy/foreach_target.h"
#include "hwy/highway.h"
#include "oneflow/user/kernels/simd/load-inl.h"
#include "oneflow/user/kernels/simd/math-inl.h"

HWY_BEFORE_NAMESPACE();
namespace oneflow::kernels::HWY_NAMESPACE {

// The size of a block, in elements. A staged block stays in the first-level cache. It is a multiple
// of any vector's length, so a line's result does not depend on how it is split into blocks.
constexpr int64_t kScanBlockElements = 2048;
// Lines that lie side by side are scanned this many rows at a time, which reads several streams.
constexpr int64_t kScanRowsAtOnce = 4;
// A shorter contiguous line is not worth scanning by vectors. Floats are then transposed, so that
// their lines lie side by side too, and wider elements are taken one at a time.
constexpr int64_t kMinScanLineLength = 24;
// A block is narrowed, in steps of this many columns, to give every thread work.
constexpr int64_t kScanColumnStep = 64;
// An element takes about as long as reading this many bytes.
constexpr int64_t kScanWorkPerElement = 40;

// Scans blocks of T. With kForHalves, the floats that it writes will be rounded again, to 16 bits.
template <ScanOp kOp, typename T, bool kForHalves = false>
class Scanner {
 public:
  static void RunLineByLine(const LineBlock& block) {
    const auto* const from = reinterpret_cast<const T*>(block.from);
    auto* const to = reinterpret_cast<T*>(block.to);
    const int64_t length = block.size.length;
    const int64_t end = block.size.count * length;
    if (block.is_first && length < kMinScanLineLength) {
      for (int64_t i = 0; i < end; i += length)
        ScanLine<1>(from + i, to + i, length, NoTotal<kOp, Total>());
      return;
    }
    auto* const carry = reinterpret_cast<Total*>(block.scratch);
    for (int64_t i = 0; i < end; i += length)
      *carry = ScanLine(from + i, to + i, length, block.is_first ? NoTotal<kOp, Total>() : *carry);
  }

  static void RunSideBySide(const LineBlock& block) {
    const auto [count, length, width] = block.size;
    const auto* const from = reinterpret_cast<const T*>(block.from);
    auto* const to = reinterpret_cast<T*>(block.to);
    for (int64_t top = 0; top < count * length; top += length) {
      for (int64_t row = top; row < top + length; row += kScanRowsAtOnce) {
        ScanRows(from + row * block.from_stride, block.from_stride, to + row * block.to_stride,
                 block.to_stride, std::min(kScanRowsAtOnce, top + length - row), width,
                 block.is_first && row == top, reinterpret_cast<Total*>(block.scratch));
      }
    }
  }

 private:
  using Total = ops::Total<T>;
  // Complex numbers do not use vectors.
  using Lane = std::conditional_t<ComplexElement<T>, double, Total>;
  // What is left after the whole vectors is done with vectors of half the size, and so on.
  template <int64_t kN>
  using Tag = hn::FixedTag<Lane, kN>;

  static constexpr int64_t kWidest = ComplexElement<T> ? 1 : kLanes<Lane>;

  template <typename V>
  static HWY_INLINE V CombineLanes(V a, V b) {
    if constexpr (kOp == ScanOp::kSum) return Add(a, b);
    using Factor = std::conditional_t<std::integral<Lane>, uint64_t, Lane>;
    return Reinterpret<Lane>(Mul(Reinterpret<Factor>(a), Reinterpret<Factor>(b)));
  }

  // Truncates to float's precision, and sets the last bit if that loses anything (rounding to odd).
  // Rounding that to 16 bits then equals rounding the total itself.
  template <typename Totals>
  static HWY_INLINE Totals PrepareToRound(Totals totals) {
    if constexpr (kForHalves) {
      const auto bits = Reinterpret<uint64_t>(totals);
      using Bits = std::remove_const_t<decltype(bits)>;
      constexpr uint64_t kDropped = (uint64_t{1} << (kDigits<double> - kDigits<float>)) - 1;
      const Bits sticky = Add(And(bits, Splat<Bits>(kDropped)), Splat<Bits>(kDropped));
      return Reinterpret<double>(And(Or(bits, sticky), Splat<Bits>(~kDropped)));
    } else {
      return totals;
    }
  }

  template <typename D>
  static HWY_INLINE hn::Vec<D> LoadTerms(D d, const T* from) {
    if constexpr (std::same_as<T, float>) {
      return hn::PromoteTo(d, hn::LoadU(hn::Rebind<float, D>(), from));
    } else {
      return hn::LoadU(d, from);
    }
  }

  template <typename V>
  static HWY_INLINE void StoreTotals(V totals, T* to) {
    const hn::Rebind<T, hn::DFromV<V>> d;
    if constexpr (std::same_as<T, float>) {
      hn::StoreU(hn::DemoteTo(d, PrepareToRound(totals)), d, to);
    } else {
      hn::StoreU(totals, d, to);
    }
  }

  static HWY_INLINE Total Step(Total carry, const T* from, T* to) {
    carry = Combine<kOp>(carry, ElementCast<Total>(*from));
    *to = ElementCast<T>(PrepareToRound(carry));
    return carry;
  }

  // Sklansky's scan of the lanes: in each step, the upper half of a group takes the total of its
  // lower half. Unlike a scan by shifts, its sums of non-negative terms never decrease.
  template <int kHalf = 1, typename V>
  static HWY_INLINE V ScanLanes(V x) {
    using D = hn::DFromV<V>;
    if constexpr (kHalf == hn::MaxLanes(D())) {
      return x;
    } else {
      const hn::RebindToSigned<D> d;
      const auto lane = hn::Iota(d, 0);
      const auto source = Or(And(lane, hn::Set(d, -2 * kHalf)), hn::Set(d, kHalf - 1));
      const V lower = hn::TableLookupLanes(x, hn::IndicesFromVec(D(), source));
      const auto is_upper = hn::RebindMask(D(), Lt(source, lane));
      return ScanLanes<2 * kHalf>(IfThenElse(is_upper, CombineLanes(lower, x), x));
    }
  }

  // Returns whether combining the terms with each other first, and then with the carry, has gone
  // out of range exactly where taking them in order would have.
  template <typename D, typename V = hn::Vec<D>>
  static HWY_INLINE bool MatchesInOrder(D d, V carries, V terms, V totals) {
    [[maybe_unused]] const auto within = [](V x, double low, double high) HWY_ATTR {
      return And(Lt(Splat<V>(low), Abs(x)), Lt(Abs(x), Splat<V>(high)));
    };
    [[maybe_unused]] constexpr double kInfinity = kHighest<double>;
    if constexpr (kOp == ScanOp::kProduct && std::floating_point<T>) {
      // Up to eight such terms have a product in range. A carry of 0 or infinity stays what it is.
      const auto is_stuck = Not(within(carries, 0, kInfinity));
      return hn::AllTrue(d, And(within(terms, 0x1p-120, 0x1p120),
                                Or(within(totals, 0x1p-1022, kInfinity), is_stuck)));
    } else if constexpr (std::same_as<T, double>) {
      return hn::AllTrue(d, Lt(Abs(totals), Splat<V>(kInfinity)));
    } else {
      return true;
    }
  }

  template <int64_t kN = kWidest>
  static HWY_INLINE Total ScanLine(const T* from, T* to, int64_t length, Total carry) {
    int64_t i = 0;
    if constexpr (kN == 1) {
      for (; i < length; ++i) carry = Step(carry, from + i, to + i);
      return carry;
    } else {
      const Tag<kN> d;
      const auto last = hn::IndicesFromVec(d, hn::Set(hn::RebindToSigned<Tag<kN>>(), kN - 1));
      auto carries = hn::Set(d, carry);
      for (; i + kN <= length; i += kN) {
        const auto x = LoadTerms(d, from + i);
        const auto partial = ScanLanes(x);
        const auto totals = CombineLanes(carries, partial);
        if (HWY_LIKELY(MatchesInOrder(d, carries, x, totals))) {
          StoreTotals(totals, to + i);
          carries = CombineLanes(carries, hn::TableLookupLanes(partial, last));
        } else {
          carries = hn::Set(d, ScanLine<1>(from + i, to + i, kN, hn::GetLane(carries)));
        }
      }
      return ScanLine<kN / 2>(from + i, to + i, length & (kN - 1), hn::GetLane(carries));
    }
  }

  template <int64_t kN = kWidest>
  static HWY_INLINE void ScanRows(const T* from, int64_t from_stride, T* to, int64_t to_stride,
                                  int64_t rows, int64_t width, bool is_first, Total* carries) {
    int64_t j = 0;
    if constexpr (kN == 1) {
      for (; j < width; ++j) {
        Total total = is_first ? NoTotal<kOp, Total>() : carries[j];
        for (int64_t i = 0; i < rows; ++i)
          total = Step(total, from + i * from_stride + j, to + i * to_stride + j);
        carries[j] = total;
      }
    } else {
      const Tag<kN> d;
      for (; j + kN <= width; j += kN) {
        auto totals = is_first ? hn::Set(d, NoTotal<kOp, Total>()) : hn::LoadU(d, carries + j);
        OF_UNROLL
        for (int64_t i = 0; i < kScanRowsAtOnce; ++i) {
          if (i == rows) break;
          totals = CombineLanes(totals, LoadTerms(d, from + i * from_stride + j));
          StoreTotals(totals, to + i * to_stride + j);
        }
        hn::StoreU(totals, d, carries + j);
      }
      ScanRows<kN / 2>(from + j, from_stride, to + j, to_stride, rows, width & (kN - 1), is_first,
                       carries + j);
    }
  }
};

Slabs ScanBlockSize(const Slabs& whole) {
  const int64_t area = whole.length * whole.width;
  if (area <= kScanBlockElements)
    return {std::min(whole.count, kScanBlockElements / area), whole.length, whole.width};
  const int threads = cpu::ThreadsFor(cpu::TotalWork(whole.count * area, kScanWorkPerElement));
  const int64_t tiles =
      std::max(CeilDiv(threads, whole.count), CeilDiv(whole.width, kScanBlockElements));
  const int64_t width =
      std::min(whole.width, RoundUp(CeilDiv(whole.width, tiles), kScanColumnStep));
  const int64_t rows = RoundUp(CeilDiv(kScanBlockElements, width), kScanRowsAtOnce);
  return {1, std::min(whole.length, rows), width};
}

template <ScanOp kOp, typename T, bool kForHalves = false>
Maybe<void> ScanAs(const Tensor& input, int dim, const Tensor& output) {
  using Kernel = Scanner<kOp, T, kForHalves>;
  const Slabs whole = Slabs::Of(input.shape(), dim);
  const Slabs block = ScanBlockSize(whole);
  const bool is_line_by_line =
      whole.width == 1 && (sizeof(T) > 4 || whole.length >= kMinScanLineLength);
  const int64_t min_width = whole.width == 1 && !is_line_by_line ? kLanes<float> : 1;
  const int64_t carries = RoundUp(block.count * block.width, min_width);
  return ForEachLineBlock(
      input, dim, output,
      {kDTypeOf<T>, block, min_width, carries * SizeOf(WidestLike(kDTypeOf<T>)),
       kScanWorkPerElement, is_line_by_line ? Kernel::RunLineByLine : Kernel::RunSideBySide});
}

template <ScanOp kOp>
Maybe<void> ScanWith(const Tensor& input, int dim, const Tensor& output) {
  const DType dtype = output.dtype();
  if (IsIntegerOrBool(dtype)) return ScanAs<kOp, int64_t>(input, dim, output);
  if (IsComplex(dtype)) return ScanAs<kOp, Complex<double>>(input, dim, output);
  if (dtype == DType::kFloat64) return ScanAs<kOp, double>(input, dim, output);
  if (dtype == DType::kFloat32) return ScanAs<kOp, float>(input, dim, output);
  return ScanAs<kOp, float, /*kForHalves=*/true>(input, dim, output);
}

Maybe<void> ScanOnCpu(ScanOp op, const Tensor& input, int dim, const Tensor& output) {
  return op == ScanOp::kSum ? ScanWith<ScanOp::kSum>(input, dim, output)
                            : ScanWith<ScanOp::kProduct>(input, dim, output);
}

}  // namespace oneflow::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace oneflow::kernels {

HWY_EXPORT(ScanOnCpu);

Maybe<void> Scan(ScanOp op, const Tensor& input, int dim, const Tensor& output) {
  if (input.numel() == 0) return Ok();
  if constexpr (kWithCuda) {
    if (input.device().is_cuda()) return ScanOnCuda(op, input, dim, output);
  }
  return HWY_DYNAMIC_DISPATCH(ScanOnCpu)(op, input, dim, output);
}

}  // namespace oneflow::kernels
#endif
