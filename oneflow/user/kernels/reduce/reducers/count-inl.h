// The reducer behind count_nonzero, and behind any and all for dtypes wider than a byte.

#if defined(ONEFLOW_USER_KERNELS_REDUCE_REDUCERS_COUNT_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef ONEFLOW_USER_KERNELS_REDUCE_REDUCERS_COUNT_INL_H_
#undef ONEFLOW_USER_KERNELS_REDUCE_REDUCERS_COUNT_INL_H_
#else
#define ONEFLOW_USER_KERNELS_REDUCE_REDUCERS_COUNT_INL_H_
#endif

#include "oneflow/user/kernels/reduce/reducers/reducer-inl.h"

OF_BEFORE_LANES();
namespace oneflow::kernels::OF_LANES {

// Counts the nonzero elements, and tests whether all elements are nonzero. A NaN is nonzero.
template <typename T>
struct CountNonzero : Additive<1> {
  using Input = T;
  using Wide = std::conditional_t<std::integral<T>, int64_t, double>;
  using Lane = std::conditional_t<alignof(T) == 8, Wide,
                                  std::conditional_t<std::integral<T>, int32_t, float>>;

  template <typename X>
  static OF_HOST_DEVICE auto Lift(const X& x) {
    const auto parts = ComponentsOf(x);
    using V = std::remove_cvref_t<decltype(parts[0])>;
    const V zero = Splat<V>(0);
    return Parts<V, 1>{{IfThenElse(And(Eq(parts[0], zero), Eq(parts[kComponents<T> - 1], zero)),
                                   zero, Splat<V>(1))}};
  }

  static OF_HOST_DEVICE int64_t Finish(const Parts<Wide, 1>& nonzero) {
    return static_cast<int64_t>(nonzero[0]);
  }
  OF_HOST_DEVICE Bool FinishSecond(const Parts<Wide, 1>& nonzero) const {
    return {static_cast<double>(nonzero[0]) == count};
  }
};

// The first result is the count. The second is whether every element is nonzero. Dtypes of one
// byte are not supported.
OF_REDUCTION(CountNonzero);

struct CountFamily {
  static constexpr bool kTakesWideUnsigned = true;
  static constexpr bool kNeverConverts = true;

  template <typename T, typename Engine>
  static Maybe<void> Run(const ReduceCall& call) {
    if constexpr (sizeof(T) == 1) {
      // One-byte dtypes are faster as bools, with Sum, Max and Min.
      return NoReducerFor(call);
    } else if constexpr (std::integral<T>) {
      return Engine::template Run<CountNonzero<std::make_signed_t<T>>>(call);
    } else {
      return Engine::template Run<CountNonzero<T>>(call);
    }
  }
};

}  // namespace oneflow::kernels::OF_LANES
OF_AFTER_LANES();

#endif  // ONEFLOW_USER_KERNELS_REDUCE_REDUCERS_COUNT_INL_H_
