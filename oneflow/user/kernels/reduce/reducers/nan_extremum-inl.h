// The largest or the smallest element, ignoring NaNs.
#if defined(ONEFLOW_USER_KERNELS_REDUCE_REDUCERS_NAN_EXTREMUM_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef ONEFLOW_USER_KERNELS_REDUCE_REDUCERS_NAN_EXTREMUM_INL_H_
#undef ONEFLOW_USER_KERNELS_REDUCE_REDUCERS_NAN_EXTREMUM_INL_H_
#else
#define ONEFLOW_USER_KERNELS_REDUCE_REDUCERS_NAN_EXTREMUM_INL_H_
#endif

#include "oneflow/user/kernels/reduce/reducers/reducer-inl.h"

OF_BEFORE_LANES();
namespace oneflow::kernels::OF_LANES {

// NaN is the identity, so the result is NaN only if every element is. The minimum is found as the
// maximum of the negated elements, which halves the number of kernels.
template <typename T>
struct NanExtremum : Reducer {
  using Input = T;
  using Lane = FloatLane<T>;
  using Wide = Lane;

  template <typename U>
  static OF_HOST_DEVICE Parts<U, 1> Identity() {
    return {{std::numeric_limits<U>::quiet_NaN()}};
  }

  template <typename V>
  OF_HOST_DEVICE Parts<V, 1> Lift(V x) const {
    return {{Mul(x, Splat<V>(Sign()))}};
  }

  // Takes b unless it is NaN or at most a. A comparison with NaN is false, so b replaces a NaN.
  template <typename V>
  static OF_HOST_DEVICE Parts<V, 1> Merge(const Parts<V, 1>& a, const Parts<V, 1>& b) {
    return {{IfThenElse(AndNot(Le(b[0], a[0]), Eq(b[0], b[0])), b[0], a[0])}};
  }

  OF_HOST_DEVICE T Finish(const Parts<Wide, 1>& largest) const {
    return ElementCast<T>(WithPlainNan(largest[0] * Sign()));
  }

  OF_HOST_DEVICE Lane Sign() const { return reduction == Reduction::kNanMin ? -1 : 1; }
};

// The input must have a floating-point dtype.
OF_REDUCTION(NanMax);
OF_REDUCTION(NanMin);

struct NanExtremumFamily {
  static constexpr bool kNeverConverts = true;

  template <typename T, typename Engine>
  static Maybe<void> Run(const ReduceCall& call) {
    if constexpr (FloatElement<T>) {
      return Engine::template Run<NanExtremum<T>>(call);
    } else {
      return NoReducerFor(call);
    }
  }
};

}  // namespace oneflow::kernels::OF_LANES
OF_AFTER_LANES();

#endif  // ONEFLOW_USER_KERNELS_REDUCE_REDUCERS_NAN_EXTREMUM_INL_H_
