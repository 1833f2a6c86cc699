// Leaf kernels for a reducer that is only right for elements of ordinary size: one that has
// LiftSafely. They run the usual kernel, and then reduce once more, in the safe way, each row or
// column whose state is not reliable. The leaf is still in the cache by then.

#if defined(ONEFLOW_USER_KERNELS_REDUCE_CPU_RETRY_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef ONEFLOW_USER_KERNELS_REDUCE_CPU_RETRY_INL_H_
#undef ONEFLOW_USER_KERNELS_REDUCE_CPU_RETRY_INL_H_
#else
#define ONEFLOW_USER_KERNELS_REDUCE_CPU_RETRY_INL_H_
#endif

#include "oneflow/user/kernels/reduce/cpu/columns-inl.h"
#include "oneflow/user/kernels/reduce/cpu/rows-inl.h"

HWY_BEFORE_NAMESPACE();
namespace oneflow::kernels::HWY_NAMESPACE {

template <typename R>
class RetryingReducer {
 public:
  static void ReduceRows(const ReduceParameters& parameters, const Leaf& leaf, States states) {
    RowReducer<R>::Run(parameters, leaf, states);
    for (int64_t row = SkipReliable(states, leaf.rows); row < leaf.rows; ++row) {
      if (!hn::AllFalse(D(), NeedsRetry(states, row, row + 1))) RedoRow(leaf, row, states);
    }
  }

  static void ReduceColumns(const ReduceParameters& parameters, const Leaf& leaf, States states) {
    ColumnReducer<R>::Run(parameters, leaf, states);
    for (int64_t first = SkipReliable(states, leaf.columns); first < leaf.columns; first += kN) {
      const auto retried = NeedsRetry(states, first, leaf.columns);
      if (HWY_LIKELY(hn::AllFalse(D(), retried))) continue;
      WideChains sums = Identities<R, Wide>();
      for (int64_t row = 0; row < leaf.rows; ++row) sums = R::Merge(sums, LiftAt(leaf, row, first));
      StoreChains(Choose(retried, sums, LoadChains<R, Wide>(states, first)), states, first);
    }
  }

 private:
  using Wide = typename R::Wide;
  using D = hn::ScalableTag<Wide>;
  using WideChains = Chains<R, Wide>;

  static constexpr int64_t kN = kLanes<Wide>;
  static constexpr int64_t kRunLength = 32 * kN;

  // Returns an index, up to `count`, before which all the states are reliable.
  static HWY_INLINE int64_t SkipReliable(States states, int64_t count) {
    const auto at = [&](int64_t i)
                        HWY_ATTR { return R::IsReliable(LoadChains<R, Wide>(states, i)); };
    int64_t i = 0;
    while (i + 2 * kN <= count && hn::AllTrue(D(), And(at(i), at(i + kN)))) i += 2 * kN;
    return i;
  }

  // Returns a mask of the states from `first` on that are before `end` and are not reliable.
  static HWY_INLINE auto NeedsRetry(States states, int64_t first, int64_t end) {
    return AndNot(R::IsReliable(LoadChains<R, Wide>(states, first)),
                  hn::FirstN(D(), std::min(kN, end - first)));
  }

  static HWY_INLINE WideChains LiftAt(const Leaf& leaf, int64_t row, int64_t column) {
    const auto* const from =
        reinterpret_cast<const typename R::Input*>(leaf.data + row * leaf.row_stride);
    return R::LiftSafely(LoadBefore<R, Wide>(from + column, leaf.limit));
  }

  static HWY_NOINLINE void RedoRow(const Leaf& leaf, int64_t row, States states) {
    WideChains sums = Identities<R, Wide>();
    // Two levels of sums keep the rounding error as small as the usual kernel's.
    for (int64_t begin = 0; begin < leaf.columns; begin += kRunLength) {
      const int64_t end = std::min(begin + kRunLength, leaf.columns);
      WideChains run = Identities<R, Wide>();
      int64_t i = begin;
      for (; i + kN < end; i += kN) run = R::Merge(run, LiftAt(leaf, row, i));
      run = Choose(hn::FirstN(D(), end - i), R::Merge(run, LiftAt(leaf, row, i)), run);
      sums = R::Merge(sums, run);
    }
    for (int k = 0; k < R::kParts; ++k)
      PartOf<Wide>(states, k)[row] = hn::GetLane(hn::SumOfLanes(D(), sums[k]));
  }
};

}  // namespace oneflow::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // ONEFLOW_USER_KERNELS_REDUCE_CPU_RETRY_INL_H_
