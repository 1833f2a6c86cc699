// The reducer for argmax and argmin.

#if defined(ONEFLOW_USER_KERNELS_REDUCE_REDUCERS_POSITION_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef ONEFLOW_USER_KERNELS_REDUCE_REDUCERS_POSITION_INL_H_
#undef ONEFLOW_USER_KERNELS_REDUCE_REDUCERS_POSITION_INL_H_
#else
#define ONEFLOW_USER_KERNELS_REDUCE_REDUCERS_POSITION_INL_H_
#endif

#include "oneflow/user/kernels/reduce/reducers/reducer-inl.h"

OF_BEFORE_LANES();
namespace oneflow::kernels::OF_LANES {

// Finds the largest or the smallest element, and its first position. A NaN beats every number, and
// -0 equals 0. Positions are stored in the same type as values; a double is exact up to 2^53.
template <typename T, bool kLargest>
struct PositionOfExtremum : Reducer {
  static constexpr int kParts = 2;
  static constexpr bool kPositional = true;
  // Positions are only compared, so the CUDA engine can widen once for each batch.
  static constexpr bool kOnlyComparesPositions = true;
  static constexpr int kCost = 2;

  using Input = T;
  using Wide = std::conditional_t<FloatElement<T>, double,
                                  std::conditional_t<std::same_as<T, uint64_t>, T, int64_t>>;
  using Lane = std::conditional_t<sizeof(T) == 8 || std::same_as<T, uint32_t>, Wide,
                                  std::conditional_t<FloatElement<T>, float, int32_t>>;

  template <typename U>
  static OF_HOST_DEVICE Parts<U, 2> Identity() {
    return {{kLargest ? kLowest<U> : kHighest<U>, kHighest<U>}};
  }

  template <typename V>
  static OF_HOST_DEVICE Parts<V, 2> Lift(V x, V offset) {
    return {{x, offset}};
  }

  template <typename V>
  static OF_HOST_DEVICE Parts<V, 2> Fold(const Parts<V, 2>& best, V x, V offset) {
    return Choose(Beats(x, best[0]), Lift(x, offset), best);
  }

  template <typename V>
  static OF_HOST_DEVICE Parts<V, 2> Merge(const Parts<V, 2>& a, const Parts<V, 2>& b) {
    return Choose(Or(Beats(b[0], a[0]), AndNot(Beats(a[0], b[0]), Lt(b[1], a[1]))), b, a);
  }

#ifdef HWY_NAMESPACE
  // Lanes as narrow as these elements cannot hold a position, but there are more of them. So it is
  // faster to find the extremum in those, and then to search for it.
  using Narrow = std::conditional_t<std::same_as<T, Bool>, uint8_t, T>;
  static constexpr int64_t kMinRowLength = int64_t{2} * HWY_MAX_BYTES / sizeof(T);

  static Parts<Wide, 2> ReduceRow(const T* row, int64_t length)
    requires(sizeof(T) <= 2 && !FloatElement<T>)
  {
    constexpr int64_t kN = kLanes<Narrow>;
    // Only the block that has the extremum is searched.
    constexpr int64_t kBlock = 32 * kN;
    const hn::ScalableTag<Narrow> d;
    const int64_t last = length - kN;
    Narrow best = kLargest ? kLowest<Narrow> : kHighest<Narrow>;
    int64_t first = 0;
    for (int64_t begin = 0; begin < length; begin += kBlock) {
      const Narrow extremum = ExtremumOf(row, begin, std::min(begin + kBlock, length) - kN);
      first = Beats(extremum, best) ? begin : first;
      best = kLargest ? Max(best, extremum) : Min(best, extremum);
    }
    for (int64_t i = std::min(first, last);; i = std::min(i + kN, last)) {
      const int64_t lane = hn::FindFirstTrue(d, Eq(LoadLanes<Narrow>(row + i), hn::Set(d, best)));
      // Without the second test, a write from another thread could keep this loop running forever.
      if (lane >= 0 || i == last) return {{ best, i + std::max<int64_t>(lane, 0) }};
    }
  }

  // Reduces the vectors from `begin` to the one at `last`, which may overlap the one before it.
  static HWY_INLINE Narrow ExtremumOf(const T* row, int64_t begin, int64_t last) {
    auto extrema = LoadLanes<Narrow>(row + last);
    for (int64_t i = begin; i < last; i += kLanes<Narrow>) {
      if constexpr (HWY_MAX_BYTES == 64) Prefetch(row + i, kPrefetchBytes);
      const auto x = LoadLanes<Narrow>(row + i);
      extrema = kLargest ? Max(extrema, x) : Min(extrema, x);
    }
    Narrow lanes[kLanes<Narrow>];
    hn::StoreU(extrema, hn::ScalableTag<Narrow>(), lanes);
    Narrow best = lanes[0];
    for (const Narrow lane : lanes) best = kLargest ? Max(best, lane) : Min(best, lane);
    return best;
  }
#endif

  static OF_HOST_DEVICE T Finish(const Parts<Wide, 2>& best) {
    return ElementCast<T>(static_cast<Lane>(best[0]));
  }
  static OF_HOST_DEVICE int64_t FinishSecond(const Parts<Wide, 2>& best) {
    return static_cast<int64_t>(best[1]);
  }

  template <typename V>
  static OF_HOST_DEVICE auto Beats(V x, V best) {
    if constexpr (FloatElement<T>) {
      return AndNot(kLargest ? Le(x, best) : Le(best, x), Eq(best, best));
    } else {
      return kLargest ? Lt(best, x) : Lt(x, best);
    }
  }
};

// The first result is the value. The second is its row-major index in the reduced dimensions.
OF_REDUCTION(ArgMax);
OF_REDUCTION(ArgMin);

struct PositionFamily {
  static constexpr bool kTakesWideUnsigned = true;
  static constexpr bool kNeverConverts = true;

  template <typename T, typename Engine>
  static Maybe<void> Run(const ReduceCall& call) {
    if constexpr (ComplexElement<T>) {
      return NoReducerFor(call);
    } else {
      return call.reduction == Reduction::kArgMax
                 ? Engine::template Run<PositionOfExtremum<T, true>>(call)
                 : Engine::template Run<PositionOfExtremum<T, false>>(call);
    }
  }
};

}  // namespace oneflow::kernels::OF_LANES
OF_AFTER_LANES();

#endif  // ONEFLOW_USER_KERNELS_REDUCE_REDUCERS_POSITION_INL_H_
