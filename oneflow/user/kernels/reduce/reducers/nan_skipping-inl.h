// The reducers for nanvar, nanprod, nanargmax and their kin. They exist for float32 and float64,
// and the engines convert other dtypes.
#if defined(ONEFLOW_USER_KERNELS_REDUCE_REDUCERS_NAN_SKIPPING_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef ONEFLOW_USER_KERNELS_REDUCE_REDUCERS_NAN_SKIPPING_INL_H_
#undef ONEFLOW_USER_KERNELS_REDUCE_REDUCERS_NAN_SKIPPING_INL_H_
#else
#define ONEFLOW_USER_KERNELS_REDUCE_REDUCERS_NAN_SKIPPING_INL_H_
#endif

#include "oneflow/user/kernels/reduce/reducers/moments-inl.h"
#include "oneflow/user/kernels/reduce/reducers/product-inl.h"

OF_BEFORE_LANES();
namespace oneflow::kernels::OF_LANES {

// The pivot is the first element that is not NaN, and is 0 until there is one.
template <typename T>
struct NanMoments : Moments<T> {
  using Base = Moments<T>;
  using Base::kCount, Base::kParts, Base::kSquares, Base::kSum;

  template <typename V>
  static OF_HOST_DEVICE Parts<V, kParts> Lift(V x) {
    return Fold(Zeros<V, kParts>(), x);
  }

  template <typename V>
  static OF_HOST_DEVICE Parts<V, kParts> Fold(Parts<V, kParts> chain, V x) {
    const auto is_present = Eq(x, x);
    chain[0] = IfThenElse(And(is_present, Eq(chain[kCount], Splat<V>(0))), x, chain[0]);
    const V distance = IfThenElseZero(is_present, Sub(x, chain[0]));
    chain[kSum] = Add(chain[kSum], distance);
    chain[kSquares] = MulAdd(distance, distance, chain[kSquares]);
    chain[kCount] = Add(chain[kCount], IfThenElseZero(is_present, Splat<V>(1)));
    return chain;
  }

  OF_HOST_DEVICE double Finish(const Parts<double, kParts>& state) const {
    if (state[kCount] <= Max(this->scalar, 0.0)) return std::numeric_limits<double>::quiet_NaN();
    Moments<double> present;
    present.reduction =
        this->reduction == Reduction::kNanDeviation ? Reduction::kDeviation : Reduction::kVariance;
    present.count = state[kCount];
    present.scalar = this->scalar;
    return present.Finish(state);
  }

  static OF_HOST_DEVICE int64_t FinishSecond(const Parts<double, kParts>& state) {
    return static_cast<int64_t>(state[kCount]);
  }
};

template <typename T>
struct NanProduct : FloatProduct<T> {
  template <typename V>
  static OF_HOST_DEVICE Parts<V, 2> Lift(V x) {
    return FloatProduct<T>::Lift(IfThenElse(Eq(x, x), x, Splat<V>(1)));
  }

  template <typename V>
  static OF_HOST_DEVICE Parts<V, 2> Fold(const Parts<V, 2>& chain, V x) {
    return FloatProduct<T>::Fold(chain, IfThenElse(Eq(x, x), x, Splat<V>(1)));
  }

  static OF_HOST_DEVICE double Finish(const Parts<double, 2>& product) {
    return WithPlainNan(product[0]);
  }
};

// Every number beats a NaN. The minimum is found as the maximum of the negated elements.
template <typename T>
struct NanPosition : Reducer {
  static constexpr int kParts = 2;
  static constexpr bool kPositional = true;
  static constexpr bool kOnlyComparesPositions = true;
  static constexpr int kCost = 2;

  using Input = T;
  using Lane = T;
  using Wide = double;

  template <typename U>
  static OF_HOST_DEVICE Parts<U, 2> Identity() {
    return {{std::numeric_limits<U>::quiet_NaN(), kHighest<U>}};
  }

  template <typename V>
  OF_HOST_DEVICE Parts<V, 2> Lift(V x, V offset) const {
    return {{Mul(x, Splat<V>(reduction == Reduction::kNanArgMin ? -1 : 1)), offset}};
  }

  template <typename V>
  OF_HOST_DEVICE Parts<V, 2> Fold(const Parts<V, 2>& best, V x, V offset) const {
    const Parts<V, 2> next = Lift(x, offset);
    return Choose(Beats(next[0], best[0]), next, best);
  }

  template <typename V>
  static OF_HOST_DEVICE Parts<V, 2> Merge(const Parts<V, 2>& a, const Parts<V, 2>& b) {
    return Choose(Or(Beats(b[0], a[0]), AndNot(Beats(a[0], b[0]), Lt(b[1], a[1]))), b, a);
  }

  static OF_HOST_DEVICE int64_t Finish(const Parts<Wide, 2>& best) {
    return IsNaN(best[0]) ? -1 : static_cast<int64_t>(best[1]);
  }

  template <typename V>
  static OF_HOST_DEVICE auto Beats(V x, V best) {
    return AndNot(Le(x, best), Eq(x, x));
  }
};

// The first result is the variance of the elements that are not NaN, with ReduceCall::scalar as the
// correction. The second is their count.
OF_REDUCTION(NanVariance);
OF_REDUCTION(NanDeviation);
OF_REDUCTION(NanProduct);
// The result is a row-major index in the reduced dimensions, or -1 if every element is NaN.
OF_REDUCTION(NanArgMax);
OF_REDUCTION(NanArgMin);

struct NanSkippingFamily {
  template <typename T, typename Engine>
  static Maybe<void> Run(const ReduceCall& call) {
    if constexpr (std::floating_point<T>) {
      switch (call.reduction) {
        case Reduction::kNanProduct: return Engine::template Run<NanProduct<T>>(call);
        case Reduction::kNanArgMax:
        case Reduction::kNanArgMin: return Engine::template Run<NanPosition<T>>(call);
        default: return Engine::template Run<NanMoments<T>>(call);
      }
    } else {
      return NoReducerFor(call);
    }
  }
};

}  // namespace oneflow::kernels::OF_LANES
OF_AFTER_LANES();

#endif  // ONEFLOW_USER_KERNELS_REDUCE_REDUCERS_NAN_SKIPPING_INL_H_
