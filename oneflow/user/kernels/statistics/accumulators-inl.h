// The arithmetic of the grouped and the moving reductions, for scalars and for SIMD vectors. An
// accumulator adapts one of the reducers: its state is in 64 bits from the start, its last part
// counts the elements, and it finishes a whole vector of states at once. Each has:
//
//   Lane, kParts     The type of a state's parts, and their number.
//   Empty<V>()       The state of no elements.
//   Fold(state, x)   Adds an element.
//   Merge(a, b)      Combines two states.
//   Value(state)     The statistic. Finish adds the rules on NaNs and on too few elements.
#if defined(ONEFLOW_USER_KERNELS_STATISTICS_ACCUMULATORS_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef ONEFLOW_USER_KERNELS_STATISTICS_ACCUMULATORS_INL_H_
#undef ONEFLOW_USER_KERNELS_STATISTICS_ACCUMULATORS_INL_H_
#else
#define ONEFLOW_USER_KERNELS_STATISTICS_ACCUMULATORS_INL_H_
#endif

#include "oneflow/user/kernels/reduce/reducers/nan_skipping-inl.h"
#include "oneflow/user/kernels/reduce/reducers/scaled_sum-inl.h"
#include "oneflow/user/kernels/statistics/statistic.h"

OF_BEFORE_LANES();
namespace oneflow::kernels::OF_LANES {

struct FloatAccumulator : Statistic {
  using Lane = double;
  static constexpr double kNan = std::numeric_limits<double>::quiet_NaN();

  // What an element adds to the count. A NaN that is not skipped makes the count NaN.
  template <typename V>
  OF_HOST_DEVICE V Weight(V x) const {
    return IfThenElse(Eq(x, x), Splat<V>(1), Splat<V>(skips_nans ? 0 : kNan));
  }
};

struct SumAccumulator : FloatAccumulator {
  static constexpr int kParts = 2;

  template <typename V>
  static OF_HOST_DEVICE Parts<V, 2> Empty() {
    return Zeros<V, 2>();
  }

  template <typename V>
  OF_HOST_DEVICE Parts<V, 2> Fold(const Parts<V, 2>& state, V x) const {
    return Merge(state, {{IfThenElseZero(Eq(x, x), x), Weight(x)}});
  }

  template <typename V>
  static OF_HOST_DEVICE Parts<V, 2> Merge(const Parts<V, 2>& a, const Parts<V, 2>& b) {
    return Additive<2>::Merge(a, b);
  }

  template <typename V>
  OF_HOST_DEVICE V Value(const Parts<V, 2>& state) const {
    return kind == kMean ? Div(state[0], state[1]) : kind == kSum ? state[0] : state[1];
  }
};

struct MomentsAccumulator : FloatAccumulator {
  // The float32 form merges without a division.
  using R = NanMoments<float>;
  static constexpr int kParts = R::kParts;

  template <typename V>
  static OF_HOST_DEVICE Parts<V, kParts> Empty() {
    return Zeros<V, kParts>();
  }

  template <typename V>
  OF_HOST_DEVICE Parts<V, kParts> Fold(const Parts<V, kParts>& state, V x) const {
    Parts<V, kParts> next = R::Fold(state, x);
    next[R::kCount] = Add(state[R::kCount], Weight(x));
    return next;
  }

  template <typename V>
  static OF_HOST_DEVICE Parts<V, kParts> Merge(const Parts<V, kParts>& a,
                                               const Parts<V, kParts>& b) {
    return R::Merge(a, b);
  }

  template <typename V>
  OF_HOST_DEVICE V Value(const Parts<V, kParts>& state) const {
    const V count = state[R::kCount];
    const V sum = state[R::kSum];
    V spread = MulAdd(state[R::kSquares], count, Neg(Mul(sum, sum)));
    // If all the elements are finite, a NaN here is caused by an overflow.
    spread = IfThenElse(IsNaN(spread), Splat<V>(kHighest<double>), Max(spread, Splat<V>(0)));
    const V freedom = Sub(count, Splat<V>(correction));
    const V variance =
        IfThenElse(Lt(Splat<V>(0), freedom),
                   Div(MulAdd(sum, Splat<V>(0), spread), Mul(count, freedom)), Splat<V>(kNan));
    return kind == kDeviation ? Sqrt(variance) : variance;
  }
};

// The minimum is found as the maximum of the negated elements.
struct ExtremumAccumulator : FloatAccumulator {
  static constexpr int kParts = 2;

  template <typename V>
  static OF_HOST_DEVICE Parts<V, 2> Empty() {
    return {{Splat<V>(kLowest<double>), Splat<V>(0)}};
  }

  template <typename V>
  OF_HOST_DEVICE Parts<V, 2> Fold(const Parts<V, 2>& state, V x) const {
    return Merge(state, {{Signed(x), Weight(x)}});
  }

  // A NaN in `b` loses.
  template <typename V>
  static OF_HOST_DEVICE Parts<V, 2> Merge(const Parts<V, 2>& a, const Parts<V, 2>& b) {
    return {{IfThenElse(Lt(a[0], b[0]), b[0], a[0]), Add(a[1], b[1])}};
  }

  template <typename V>
  OF_HOST_DEVICE V Value(const Parts<V, 2>& state) const {
    return IfThenElse(Eq(state[1], Splat<V>(0)), Splat<V>(kNan), Signed(state[0]));
  }

  template <typename V>
  OF_HOST_DEVICE V Signed(V x) const {
    return Mul(x, Splat<V>(kind == kMin ? -1 : 1));
  }
};

// For the product and logsumexp, whose reducers have two parts.
template <typename R>
struct ScaledAccumulator : FloatAccumulator {
  static constexpr int kParts = 3;

  template <typename V>
  static OF_HOST_DEVICE Parts<V, 3> Empty() {
    const Parts<double, 2> identity = R::template Identity<double>();
    return {{Splat<V>(identity[0]), Splat<V>(identity[1]), Splat<V>(0)}};
  }

  template <typename V>
  OF_HOST_DEVICE Parts<V, 3> Fold(const Parts<V, 3>& state, V x) const {
    const Parts<V, 2> term = R::Lift(IfThenElse(Eq(x, x), x, Empty<V>()[0]));
    return Merge(state, {{term[0], term[1], Weight(x)}});
  }

  template <typename V>
  static OF_HOST_DEVICE Parts<V, 3> Merge(const Parts<V, 3>& a, const Parts<V, 3>& b) {
    const Parts<V, 2> both = R::Merge(Parts<V, 2>{{a[0], a[1]}}, Parts<V, 2>{{b[0], b[1]}});
    return {{both[0], both[1], Add(a[2], b[2])}};
  }

  template <typename V>
  static OF_HOST_DEVICE V Value(const Parts<V, 3>& state) {
    if constexpr (std::same_as<R, LogSumExp<double>>) {
      return Add(state[0], LogOfNonNegative(state[1]));
    } else {
      return ApplyExponent(state[0], state[1]);
    }
  }
};

using ProductAccumulator = ScaledAccumulator<FloatProduct<double>>;
using LogSumExpAccumulator = ScaledAccumulator<LogSumExp<double>>;

// The sum, the product, the maximum or the minimum of integers. It keeps no count.
struct IntegerAccumulator : Statistic {
  using Lane = int64_t;
  static constexpr int kParts = 1;

  template <typename V>
  OF_HOST_DEVICE Parts<V, 1> Empty() const {
    if (kind == kMax) return {{Splat<V>(kLowest<Lane>)}};
    return {{Splat<V>(kind == kMin ? kHighest<Lane> : kind == kProduct ? 1 : 0)}};
  }

  template <typename V>
  OF_HOST_DEVICE Parts<V, 1> Fold(const Parts<V, 1>& state, V x) const {
    return Merge(state, {{x}});
  }

  template <typename V>
  OF_HOST_DEVICE Parts<V, 1> Merge(const Parts<V, 1>& a, const Parts<V, 1>& b) const {
    if (kind == kProduct) return IntegerProduct::Merge(a, b);
    return {{kind == kSum ? Add(a[0], b[0]) : kind == kMax ? Max(a[0], b[0]) : Min(a[0], b[0])}};
  }
};

template <typename A, typename V>
OF_HOST_DEVICE V Finish(const A& accumulator, const Parts<V, A::kParts>& state) {
  if constexpr (std::integral<typename A::Lane>) {
    return state[0];
  } else {
    const V value = accumulator.Value(state);
    const auto has_enough = Le(Splat<V>(accumulator.min_count), state[A::kParts - 1]);
    return IfThenElse(And(has_enough, Eq(value, value)), value, Splat<V>(A::kNan));
  }
}

// Calls `visit` with the accumulator of a sum, a mean, a count, a variance or an extremum.
template <typename Visit>
auto VisitMovingAccumulator(const Statistic& statistic, const Visit& visit) {
  if (statistic.kind <= Statistic::kMean) return visit(SumAccumulator{{statistic}});
  if (statistic.kind <= Statistic::kDeviation) return visit(MomentsAccumulator{{statistic}});
  return visit(ExtremumAccumulator{{statistic}});
}

// The same for any statistic. `lane` is float64 or int64.
template <typename Visit>
auto VisitAccumulator(const Statistic& statistic, DType lane, const Visit& visit) {
  if (lane == DType::kInt64) return visit(IntegerAccumulator{statistic});
  if (statistic.kind == Statistic::kProduct) return visit(ProductAccumulator{{statistic}});
  if (statistic.kind == Statistic::kLogSumExp) return visit(LogSumExpAccumulator{{statistic}});
  return VisitMovingAccumulator(statistic, visit);
}

// These move a state of scalars or of vectors. Its parts are `step` elements apart.
template <typename V, int kParts>
OF_HOST_DEVICE Parts<V, kParts> LoadState(const LaneOf<V>* from, int64_t step) {
  Parts<V, kParts> state;
  OF_UNROLL
  for (int k = 0; k < kParts; ++k) {
    if constexpr (OneLane<V>) state[k] = from[k * step];
#ifdef HWY_NAMESPACE
    if constexpr (!OneLane<V>) state[k] = hn::LoadU(hn::DFromV<V>(), from + k * step);
#endif
  }
  return state;
}

template <typename V, int kParts>
OF_HOST_DEVICE void StoreState(const Parts<V, kParts>& state, LaneOf<V>* to, int64_t step) {
  OF_UNROLL
  for (int k = 0; k < kParts; ++k) {
    if constexpr (OneLane<V>) to[k * step] = state[k];
#ifdef HWY_NAMESPACE
    if constexpr (!OneLane<V>) hn::StoreU(state[k], hn::DFromV<V>(), to + k * step);
#endif
  }
}

template <typename A>
OF_HOST_DEVICE void MergePiecesOf(const A& accumulator, const PieceStates& all, int64_t result) {
  using Lane = typename A::Lane;
  const Lane* const first = static_cast<const Lane*>(all.states) + result;
  auto state = LoadState<Lane, A::kParts>(first, all.results);
  for (int64_t piece = 1; piece < all.pieces; ++piece) {
    state = accumulator.Merge(
        state, LoadState<Lane, A::kParts>(first + piece * A::kParts * all.results, all.results));
  }
  Lane* const to = static_cast<Lane*>(all.output) + result;
  if (all.finishes) {
    *to = Finish(accumulator, state);
  } else {
    StoreState(state, to, all.results);
  }
}

}  // namespace oneflow::kernels::OF_LANES
OF_AFTER_LANES();

#endif  // ONEFLOW_USER_KERNELS_STATISTICS_ACCUMULATORS_INL_H_
