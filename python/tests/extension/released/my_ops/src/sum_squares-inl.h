// The library's oneflow/user/kernels/reduce/reducers/reducer-inl.h describes reducers. This file is
// compiled once for each SIMD target and once for CUDA, which is why its guard toggles.
#if defined(SUM_SQUARES_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef SUM_SQUARES_INL_H_
#undef SUM_SQUARES_INL_H_
#else
#define SUM_SQUARES_INL_H_
#endif

#include "oneflow/user/kernels/reduce/reducers/reducer-inl.h"

OF_BEFORE_LANES();
namespace oneflow::kernels::OF_LANES {

// Additive supplies the identity and the merge. V is a SIMD vector, or on CUDA one number.
template <typename T>
struct SumSquares : Additive<1> {
  using Input = T;
  using Lane = FloatLane<T>;
  using Wide = double;
  static constexpr bool kRounds = true;

  template <typename V>
  static OF_HOST_DEVICE Parts<V, 1> Lift(V x) {
    return {{Mul(x, x)}};
  }

  static OF_HOST_DEVICE T Finish(const Parts<Wide, 1>& sum) { return MakeElement<T>(sum[0]); }
};

// Picks the reducer for each dtype. The build makes kernels::ReduceSumSquares of it.
struct SumSquaresFamily {
  template <typename T, typename Engine>
  static Maybe<void> Run(const ReduceCall& call) {
    if constexpr (FloatElement<T>) {
      return Engine::template Run<SumSquares<T>>(call);
    } else {
      return NoReducerFor(call);
    }
  }
};

}  // namespace oneflow::kernels::OF_LANES
OF_AFTER_LANES();

#endif  // SUM_SQUARES_INL_H_
