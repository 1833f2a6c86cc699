// The reducer for the variance, the standard deviation and the mean.

#if defined(ONEFLOW_USER_KERNELS_REDUCE_REDUCERS_MOMENTS_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef ONEFLOW_USER_KERNELS_REDUCE_REDUCERS_MOMENTS_INL_H_
#undef ONEFLOW_USER_KERNELS_REDUCE_REDUCERS_MOMENTS_INL_H_
#else
#define ONEFLOW_USER_KERNELS_REDUCE_REDUCERS_MOMENTS_INL_H_
#endif

#include "oneflow/user/kernels/reduce/reducers/reducer-inl.h"
#include "oneflow/user/kernels/simd/math-inl.h"

OF_BEFORE_LANES();
namespace oneflow::kernels::OF_LANES {

// A one-pass algorithm on shifted data: it sums the deviations from a "pivot", and their squares.
// The pivot is one of the elements or their mean. So however large the mean is, the sum of squares
// is at most `count` times that about the true mean, which bounds the cancellation.
template <typename T>
struct Moments : Reducer {
  static constexpr int kC = kComponents<T>;
  // The parts are the pivot and the sum of deviations (kC components each), the sum of squares, and
  // the count.
  static constexpr int kSum = kC;
  static constexpr int kSquares = 2 * kC;
  static constexpr int kCount = 2 * kC + 1;
  static constexpr int kParts = 2 * kC + 2;
  // For narrower elements, float64 has precision to spare. For float64 elements, each merge moves
  // the pivot to the mean.
  static constexpr bool kRounds = alignof(T) == 8;
  static constexpr int kCost = 2;

  using Input = T;
  using Lane = double;
  using Wide = double;

  template <typename U>
  static OF_HOST_DEVICE Parts<U, kParts> Identity() {
    return {};
  }

  template <typename X>
  static OF_HOST_DEVICE auto Lift(const X& x) {
    const auto parts = ComponentsOf(x);
    using V = std::remove_cvref_t<decltype(parts[0])>;
    Parts<V, kParts> chain = Zeros<V, kParts>();
    OF_UNROLL
    for (int c = 0; c < kC; ++c) {
      chain[c] = parts[c];
      chain[kSum + c] = Mul(parts[c], Splat<V>(0));  // 0 for a finite element, and otherwise NaN.
    }
    chain[kCount] = Splat<V>(1);
    return chain;
  }

  template <typename V, typename X>
  static OF_HOST_DEVICE Parts<V, kParts> Fold(Parts<V, kParts> chain, const X& x) {
    OF_UNROLL
    for (int c = 0; c < kC; ++c) {
      const V distance = Sub(ComponentsOf(x)[c], chain[c]);
      chain[kSum + c] = Add(chain[kSum + c], distance);
      chain[kSquares] = MulAdd(distance, distance, chain[kSquares]);
    }
    chain[kCount] = Add(chain[kCount], Splat<V>(1));
    return chain;
  }

  template <typename V>
  static OF_HOST_DEVICE Parts<V, kParts> Merge(Parts<V, kParts> a, Parts<V, kParts> b) {
    const auto a_is_empty = Eq(a[kCount], Splat<V>(0));
    const auto b_is_empty = Eq(b[kCount], Splat<V>(0));
    const V count = Add(a[kCount], b[kCount]);
    OF_UNROLL
    for (int c = 0; c < kC; ++c) {
      a[c] = IfThenElse(a_is_empty, b[c], a[c]);
      b[c] = IfThenElse(b_is_empty, a[c], b[c]);
      MovePivot(b, c, a[c]);
      a[kSum + c] = Add(a[kSum + c], b[kSum + c]);
    }
    a[kSquares] = Add(a[kSquares], b[kSquares]);
    a[kCount] = count;
    if constexpr (kRounds) {
      OF_UNROLL
      for (int c = 0; c < kC; ++c)
        MovePivot(a, c, Add(a[c], Div(a[kSum + c], Max(count, Splat<V>(1)))));
    }
    return a;
  }

  // ReduceParameters::scalar is the correction, which is subtracted from the count in the divisor.
  OF_HOST_DEVICE auto Finish(const Parts<Wide, kParts>& state) const {
    const double share = 1 / Max(count, 1.0);
    double squares = state[kSquares];
    double not_finite = 0;
    OF_UNROLL
    for (int c = 0; c < kC; ++c) {
      squares -= state[kSum + c] * (state[kSum + c] * share);
      not_finite += state[kSum + c] * 0;
    }
    // If all the elements are finite, a NaN here is caused by an overflow.
    squares = IsNaN(squares) ? kHighest<double> : Max(squares, 0.0);
    const double variance = (squares + not_finite) / Max(count - scalar, 0.0);
    return MakeElement<RealOf<T>>(reduction == Reduction::kDeviation ? std::sqrt(variance)
                                                                     : variance);
  }

  OF_HOST_DEVICE T FinishSecond(const Parts<Wide, kParts>& state) const {
    return MakeElement<T>(state[0] + state[kSum] / count,
                          state[kC - 1] + state[kSum + kC - 1] / count);
  }

  template <typename V>
  static OF_HOST_DEVICE void MovePivot(Parts<V, kParts>& state, int c, V pivot) {
    const V shift = Sub(state[c], pivot);
    const V sum = MulAdd(state[kCount], shift, state[kSum + c]);
    state[kSquares] = MulAdd(shift, Add(state[kSum + c], sum), state[kSquares]);
    state[kSum + c] = sum;
    state[c] = pivot;
  }
};

// The first result is the variance, with ReduceCall::scalar as the correction. The second is the
// mean.
OF_REDUCTION(Variance);
// Like Variance, but the first result is the standard deviation.
OF_REDUCTION(Deviation);

struct MomentsFamily {
  static constexpr bool kNeverConverts = true;

  template <typename T, typename Engine>
  static Maybe<void> Run(const ReduceCall& call) {
    if constexpr (IsIntegerOrBool(kDTypeOf<T>)) {
      return NoReducerFor(call);
    } else {
      return Engine::template Run<Moments<T>>(call);
    }
  }
};

}  // namespace oneflow::kernels::OF_LANES
OF_AFTER_LANES();

#ifndef HWY_NAMESPACE
#include "oneflow/user/kernels/reduce/reducers/cuda/moments.cuh"
#endif

#endif  // ONEFLOW_USER_KERNELS_REDUCE_REDUCERS_MOMENTS_INL_H_
