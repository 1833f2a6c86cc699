// The reducers for the norms that have a faster algorithm than AnyNorm (scaled_sum-inl.h).

#if defined(ONEFLOW_USER_KERNELS_REDUCE_REDUCERS_NORM_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef ONEFLOW_USER_KERNELS_REDUCE_REDUCERS_NORM_INL_H_
#undef ONEFLOW_USER_KERNELS_REDUCE_REDUCERS_NORM_INL_H_
#else
#define ONEFLOW_USER_KERNELS_REDUCE_REDUCERS_NORM_INL_H_
#endif

#include "oneflow/user/kernels/reduce/reducers/extremum-inl.h"
#include "oneflow/user/kernels/simd/math-inl.h"

OF_BEFORE_LANES();
namespace oneflow::kernels::OF_LANES {

template <typename T>
struct OneNorm : Additive<1> {
  static constexpr bool kRounds = true;

  using Input = T;
  using Lane = FloatLane<T>;
  using Wide = double;

  template <typename V>
  static OF_HOST_DEVICE Parts<V, 1> Lift(V x) {
    return {{Abs(x)}};
  }

  static OF_HOST_DEVICE T Finish(const Parts<Wide, 1>& sum) { return MakeElement<T>(sum[0]); }
};

// The 2-norm of elements in float32's range, whose squares cannot overflow or underflow float64.
template <typename T>
struct TwoNorm : Additive<1> {
  using Input = T;
  using Lane = double;
  using Wide = double;

  template <typename X>
  static OF_HOST_DEVICE auto Lift(const X& x) {
    return Fold(Zeros<std::remove_cvref_t<decltype(ComponentsOf(x)[0])>, 1>(), x);
  }

  template <typename V, typename X>
  static OF_HOST_DEVICE Parts<V, 1> Fold(Parts<V, 1> chain, const X& x) {
    const auto parts = ComponentsOf(x);
    OF_UNROLL
    for (int c = 0; c < kComponents<T>; ++c) chain[0] = MulAdd(parts[c], parts[c], chain[0]);
    return chain;
  }

  static OF_HOST_DEVICE auto Finish(const Parts<Wide, 1>& sum) {
    return MakeElement<RealOf<T>>(std::sqrt(sum[0]));
  }
};

// The 2-norm of elements in float64's range. Small, medium and large elements are scaled and summed
// separately, so that no square overflows or underflows. Each element is added to only one of the
// sums, since arithmetic on subnormal numbers can be very slow.
template <typename T>
struct ScaledTwoNorm : Additive<3> {
  static constexpr bool kRounds = true;
  static constexpr int kCost = 2;
  static constexpr double kEdge = 0x1p450;
  static constexpr double kScale = 0x1p600;

  using Input = T;
  using Lane = double;
  using Wide = double;

  template <typename X>
  static OF_HOST_DEVICE auto Lift(const X& x) {
    return Fold(Zeros<std::remove_cvref_t<decltype(ComponentsOf(x)[0])>, 3>(), x);
  }

  template <typename V, typename X>
  static OF_HOST_DEVICE Parts<V, 3> Fold(Parts<V, 3> chain, const X& x) {
    const V zero = Splat<V>(0);
    OF_UNROLL
    for (int c = 0; c < kComponents<T>; ++c) {
      const V size = Abs(ComponentsOf(x)[c]);
      const auto is_small = Lt(size, Splat<V>(1 / kEdge));
      const auto is_large = Lt(Splat<V>(kEdge), size);
      const V scaled[] = {Mul(IfThenElse(is_small, size, zero), Splat<V>(kScale)),
                          IfThenElse(Or(is_small, is_large), zero, size),
                          Mul(IfThenElse(is_large, size, zero), Splat<V>(1 / kScale))};
      OF_UNROLL
      for (int k = 0; k < 3; ++k) chain[k] = MulAdd(scaled[k], scaled[k], chain[k]);
    }
    return chain;
  }

  static OF_HOST_DEVICE double Finish(const Parts<Wide, 3>& sums) {
    if (sums[2] != 0) return WithPlainNan(std::sqrt(sums[2] + sums[1] / kScale / kScale) * kScale);
    if (sums[1] != 0) return WithPlainNan(std::sqrt(sums[1] + sums[0] / kScale / kScale));
    return std::sqrt(sums[0]) / kScale;
  }
};

// For the CPU, where the scaling would take longer than the loads. It first treats every element as
// a medium one.
template <typename T>
struct OptimisticTwoNorm : ScaledTwoNorm<T> {
  static constexpr int kCost = 1;

  template <typename X>
  static OF_HOST_DEVICE auto Lift(const X& x) {
    return Fold(Zeros<std::remove_cvref_t<decltype(ComponentsOf(x)[0])>, 3>(), x);
  }

  template <typename V, typename X>
  static OF_HOST_DEVICE Parts<V, 3> Fold(Parts<V, 3> chain, const X& x) {
    chain[1] = TwoNorm<T>::Fold(Parts<V, 1>{{chain[1]}}, x)[0];
    return chain;
  }

  // In this range, no square has overflowed, and those that underflowed are too small to matter.
  template <typename V>
  static OF_HOST_DEVICE auto IsReliable(const Parts<V, 3>& sums) {
    constexpr double kLimit = ScaledTwoNorm<T>::kEdge * ScaledTwoNorm<T>::kEdge;
    return And(Lt(Splat<V>(1 / kLimit), sums[1]), Lt(sums[1], Splat<V>(kLimit)));
  }

  template <typename X>
  static OF_HOST_DEVICE auto LiftSafely(const X& x) {
    return ScaledTwoNorm<T>::Lift(x);
  }
};

// The p-norm of elements in float32's range. p is ReduceParameters::scalar, an integer from 3 to
// kMaxSmallNorm.
template <typename T>
struct SmallNorm : Additive<1> {
  static constexpr int kCost = 3;

  using Input = T;
  using Lane = double;
  using Wide = double;

  template <typename V>
  OF_HOST_DEVICE Parts<V, 1> Lift(V x) const {
    static_assert(kMaxSmallNorm == 6);
    const V square = Mul(x, x);
    const V last = scalar == 3 || scalar == 5 ? Abs(x) : square;
    return {{Mul(scalar > 4 ? Mul(square, square) : square, last)}};
  }

  template <typename V>
  OF_HOST_DEVICE Parts<V, 1> Settle(const Parts<V, 1>& sum) const {
    const V log = Div(LogOfNonNegative(sum[0]), Splat<V>(scalar));
    const V lesser = ExpOfNonPositive(Neg(Abs(log)));
    const V root = IfThenElse(Lt(log, Splat<V>(0)), lesser, Div(Splat<V>(1), lesser));
    return {{IfThenElse(Eq(sum[0], Splat<V>(kHighest<double>)), sum[0], root)}};
  }

  static OF_HOST_DEVICE T Finish(const Parts<Wide, 1>& root) { return MakeElement<T>(root[0]); }
};

// The norm of order infinity or -infinity: the largest or the smallest magnitude.
template <typename T, bool kLargest>
struct InfinityNorm : Extremum<T, kLargest> {
  template <typename V>
  static OF_HOST_DEVICE Parts<V, 1> Lift(V x) {
    if constexpr (HalfElement<T>) {
      return Extremum<T, kLargest>::Lift(And(x, Splat<V>(0x7FFF)));
    } else {
      return {{Abs(x)}};
    }
  }
};

// The norm of order ReduceCall::scalar. ChooseNorm decides which orders and dtypes use it.
OF_REDUCTION(QuickNorm);

struct NormFamily {
  template <typename T, typename Engine>
  static Maybe<void> Run(const ReduceCall& call) {
    const double p = call.scalar;
    if constexpr (!IsIntegerOrBool(kDTypeOf<T>)) {
#ifdef HWY_NAMESPACE
      using Two = std::conditional_t<alignof(T) == 8, OptimisticTwoNorm<T>, TwoNorm<T>>;
#else
      using Two = std::conditional_t<alignof(T) == 8, ScaledTwoNorm<T>, TwoNorm<T>>;
#endif
      if (p == 2) return Engine::template Run<Two>(call);
    }
    if constexpr (FloatElement<T>) {
      if (p == 1) return Engine::template Run<OneNorm<T>>(call);
      if (p == kHighest<double>) return Engine::template Run<InfinityNorm<T, true>>(call);
      if (p == kLowest<double>) return Engine::template Run<InfinityNorm<T, false>>(call);
#ifdef HWY_NAMESPACE
      if constexpr (sizeof(T) == 4) return Engine::template Run<SmallNorm<T>>(call);
#endif
      if constexpr (sizeof(T) == 2) return Engine::template Run<SmallNorm<T>>(call);
    }
    return NoReducerFor(call);
  }
};

}  // namespace oneflow::kernels::OF_LANES
OF_AFTER_LANES();

#ifndef HWY_NAMESPACE
#include "oneflow/user/kernels/reduce/reducers/cuda/norm.cuh"
#endif

#endif  // ONEFLOW_USER_KERNELS_REDUCE_REDUCERS_NORM_INL_H_
