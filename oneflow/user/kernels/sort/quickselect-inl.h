// A vectorized quickselect for several ranks at once, on an array of numbers without NaNs.
#if defined(ONEFLOW_USER_KERNELS_SORT_QUICKSELECT_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef ONEFLOW_USER_KERNELS_SORT_QUICKSELECT_INL_H_
#undef ONEFLOW_USER_KERNELS_SORT_QUICKSELECT_INL_H_
#else
#define ONEFLOW_USER_KERNELS_SORT_QUICKSELECT_INL_H_
#endif

#include <algorithm>
#include <array>
#include <span>

#include "oneflow/core/device/cpu/interruption.h"
#include "oneflow/user/kernels/simd/load-inl.h"

HWY_BEFORE_NAMESPACE();
namespace oneflow::kernels::HWY_NAMESPACE {

template <typename T>
struct WantedRank {
  int64_t rank;
  int64_t slot;  // The caller's own number for it.
  T value;
};

// For the bits of each mask, the numbers of the lanes that it picks.
template <typename Index, int kN>
alignas(64) inline constexpr auto kPickedLanes = [] {
  std::array<std::array<Index, kN>, 1 << kN> table{};
  for (int bits = 0; bits < 1 << kN; ++bits) {
    for (int lane = 0, count = 0; lane < kN; ++lane) {
      if ((bits >> lane & 1) != 0) table[bits][count++] = lane;
    }
  }
  return table;
}();

// Stores the lanes that `mask` picks, and returns their number. It writes a whole vector. Highway's
// CompressStore uses an instruction that is very slow on some processors. Up to 8 lanes, its
// Compress reads a table that GCC copies to the stack in every call, as of Highway 1.0.3.
template <typename V, typename Mask>
HWY_INLINE int64_t AppendLanes(V v, Mask mask, LaneOf<V>* to) {
  using T = LaneOf<V>;
  const hn::DFromV<V> d;
  if constexpr (kLanes<T> > 8) {
    hn::StoreU(hn::Compress(v, mask), d, to);
  } else {
    uint8_t bits[8];
    hn::StoreMaskBits(d, mask, bits);
    const auto& lanes = kPickedLanes<hwy::MakeSigned<T>, kLanes<T>>[bits[0]];
    hn::StoreU(hn::TableLookupLanes(v, hn::SetTableIndices(d, lanes.data())), d, to);
  }
  return static_cast<int64_t>(hn::CountTrue(d, mask));
}

// Copies the elements that are not NaN, and returns their number.
template <typename T>
int64_t CopyNumbers(const T* from, int64_t size, T* to) {
  int64_t kept = 0;
  int64_t i = 0;
  for (; i + kLanes<T> <= size; i += kLanes<T>) {
    const auto v = LoadLanes<T>(from + i);
    kept += AppendLanes(v, Eq(v, v), to + kept);
  }
  for (; i < size; ++i) {
    to[kept] = from[i];
    kept += from[i] == from[i] ? 1 : 0;
  }
  return kept;
}

// Up to this many elements, comparing every pair is faster than partitioning.
template <typename T>
inline constexpr int64_t kFewElements = std::max<int64_t>(2 * kLanes<T>, 8);

// The element of rank r is the largest that has at most r elements below it.
template <typename T>
void SelectByCounting(const T* data, int64_t size, int64_t base, std::span<WantedRank<T>> wanted) {
  using V = Vector<T>;
  constexpr int kVectors = kFewElements<T> / kLanes<T>;
  const hn::ScalableTag<T> d;
  Parts<V, kVectors> elements;
  Parts<V, kVectors> below = Zeros<V, kVectors>();
  OF_UNROLL
  for (int k = 0; k < kVectors; ++k) {
    const auto is_inside = Lt(hn::Iota(d, k * kLanes<T>), Splat<V>(size));
    elements[k] = IfThenElse(is_inside, hn::LoadU(d, data + k * kLanes<T>), Splat<V>(data[0]));
  }
  for (int64_t i = 0; i < size; ++i) {
    OF_UNROLL
    for (int k = 0; k < kVectors; ++k)
      below[k] = Add(below[k], IfThenElseZero(Lt(Splat<V>(data[i]), elements[k]), Splat<V>(1)));
  }
  for (WantedRank<T>& each : wanted) {
    V largest = Splat<V>(kLowest<T>);
    OF_UNROLL
    for (int k = 0; k < kVectors; ++k) {
      largest =
          IfThenElse(Lt(Splat<V>(each.rank - base), below[k]), largest, Max(largest, elements[k]));
    }
    each.value = hn::GetLane(hn::MaxOfLanes(d, largest));
  }
}

template <typename T>
HWY_INLINE T MedianOfThree(const T* first, int64_t step) {
  const T a = first[0];
  const T b = first[step];
  return Max(Min(a, b), Min(Max(a, b), first[2 * step]));
}

template <typename T>
HWY_INLINE T ChoosePivot(const T* data, int64_t size) {
  if (size < 128) return MedianOfThree(data + size / 6, size / 3);
  T medians[3];
  for (int k = 0; k < 3; ++k)
    medians[k] = MedianOfThree(data + size / 18 + k * (size / 3), size / 9);
  return MedianOfThree(medians, 1);
}

// Fills in the value of each of `wanted`, which are sorted by rank. The elements have the ranks
// from `base` on. It overwrites `size` elements of `data` and of `spare`, and may read kFewElements
// more. After `rounds` partitions it sorts, so that no input takes quadratic time.
template <typename T>
void QuickSelect(T* data, T* spare, int64_t size, int64_t base, std::span<WantedRank<T>> wanted,
                 int rounds, cpu::Interruption& interruption) {
  constexpr int64_t kLongRound = 1 << 20;
  for (; !wanted.empty(); --rounds) {
    if (size <= kFewElements<T>) return SelectByCounting(data, size, base, wanted);
    if (size >= kLongRound && interruption.ShouldStop()) return;
    if (rounds == 0) {
      std::sort(data, data + size);
      for (WantedRank<T>& each : wanted) each.value = data[each.rank - base];
      return;
    }
    // The smaller elements stay in `data`, the larger go to `spare`, and the equal are dropped.
    const T pivot = ChoosePivot(data, size);
    const auto pivots = Splat<Vector<T>>(pivot);
    int64_t smaller = 0;
    int64_t larger = 0;
    int64_t i = 0;
    for (; i + kLanes<T> <= size; i += kLanes<T>) {
      const auto v = LoadLanes<T>(data + i);
      smaller += AppendLanes(v, Lt(v, pivots), data + smaller);
      larger += AppendLanes(v, Lt(pivots, v), spare + larger);
    }
    for (; i < size; ++i) {
      const T x = data[i];
      data[smaller] = spare[larger] = x;
      smaller += x < pivot ? 1 : 0;
      larger += pivot < x ? 1 : 0;
    }
    size_t low = 0;
    while (low < wanted.size() && wanted[low].rank < base + smaller) ++low;
    size_t high = low;
    for (; high < wanted.size() && wanted[high].rank < base + size - larger; ++high)
      wanted[high].value = pivot;
    if (high < wanted.size()) {
      QuickSelect(spare, data + smaller, larger, base + size - larger, wanted.subspan(high),
                  rounds - 1, interruption);
    }
    wanted = wanted.first(low);
    size = smaller;
  }
}

// Returns the index of the element that has this rank and value. Of equal elements, the earlier has
// the lower rank. `numbers` counts those that are not NaN.
template <typename T>
int64_t PositionOfRank(const T* line, int64_t size, int64_t numbers, const WantedRank<T>& wanted) {
  const hn::ScalableTag<T> d;
  const auto values = hn::Set(d, wanted.value);
  const bool is_nan = wanted.rank >= numbers;
  const int64_t whole = size - size % kLanes<T>;
  int64_t to_skip = wanted.rank - (is_nan ? numbers : 0);
  for (int64_t i = 0; i < whole; i += kLanes<T>)
    to_skip -= static_cast<int64_t>(hn::CountTrue(d, Lt(LoadLanes<T>(line + i), values)));
  for (int64_t i = whole; i < size; ++i) to_skip -= line[i] < wanted.value ? 1 : 0;
  int64_t i = 0;
  for (; i < whole && !is_nan; i += kLanes<T>) {
    const auto equal = static_cast<int64_t>(hn::CountTrue(d, Eq(LoadLanes<T>(line + i), values)));
    if (equal > to_skip) break;
    to_skip -= equal;
  }
  for (; i < size; ++i) {
    if ((is_nan ? line[i] != line[i] : line[i] == wanted.value) && to_skip-- == 0) return i;
  }
  return 0;  // Another thread has changed the line.
}

}  // namespace oneflow::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // ONEFLOW_USER_KERNELS_SORT_QUICKSELECT_INL_H_
