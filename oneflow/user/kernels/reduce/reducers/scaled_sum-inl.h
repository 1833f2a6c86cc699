// The reducers for sums whose terms could overflow: logsumexp, softmax and the general p-norm. A
// state holds the element with the largest term, and the sum of all terms divided by that term. A
// NaN propagates through the sum.

#if defined(ONEFLOW_USER_KERNELS_REDUCE_REDUCERS_SCALED_SUM_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef ONEFLOW_USER_KERNELS_REDUCE_REDUCERS_SCALED_SUM_INL_H_
#undef ONEFLOW_USER_KERNELS_REDUCE_REDUCERS_SCALED_SUM_INL_H_
#else
#define ONEFLOW_USER_KERNELS_REDUCE_REDUCERS_SCALED_SUM_INL_H_
#endif

#include "oneflow/user/kernels/reduce/reducers/reducer-inl.h"
#include "oneflow/user/kernels/simd/math-inl.h"

OF_BEFORE_LANES();
namespace oneflow::kernels::OF_LANES {

template <typename V>
OF_HOST_DEVICE Parts<V, 2> OneTerm(V x) {
  return {{x, IfThenElse(IsNaN(x), x, Splat<V>(1))}};
}

// Merges two states. `b_leads` says whether `b` has the larger leading term, and `ratio` is the
// smaller leading term divided by the larger.
template <typename V, typename Mask>
OF_HOST_DEVICE Parts<V, 2> AddTerms(const Parts<V, 2>& a, const Parts<V, 2>& b, Mask b_leads,
                                    V ratio) {
  return {{IfThenElse(b_leads, b[0], a[0]),
           MulAdd(IfThenElse(b_leads, a[1], b[1]), ratio, IfThenElse(b_leads, b[1], a[1]))}};
}

// Sums e^x. For the two softmax reductions, the first result is the largest element, and the second
// is the reciprocal or the logarithm of the scaled sum.
template <typename T>
struct LogSumExp : Reducer {
  static constexpr int kParts = 2;
  static constexpr bool kRounds = true;
  static constexpr int kCost = 8;

  using Input = T;
  using Lane = FloatLane<T>;
  using Wide = double;

  template <typename U>
  static OF_HOST_DEVICE Parts<U, 2> Identity() {
    return {{kLowest<U>, 0}};
  }

  template <typename V>
  static OF_HOST_DEVICE Parts<V, 2> Lift(V x) {
    return OneTerm(x);
  }

  // Here a NaN reaches the sum through the ratio.
  template <typename V>
  static OF_HOST_DEVICE Parts<V, 2> Fold(const Parts<V, 2>& chain, V x) {
    const V ratio = Ratio(chain[0], x);
    return {{Max(chain[0], x), IfThenElse(Lt(chain[0], x), MulAdd(chain[1], ratio, Splat<V>(1)),
                                          Add(chain[1], ratio))}};
  }

  template <typename V>
  static OF_HOST_DEVICE Parts<V, 2> Merge(const Parts<V, 2>& a, const Parts<V, 2>& b) {
    return AddTerms(a, b, Lt(a[0], b[0]), Ratio(a[0], b[0]));
  }

  template <typename V>
  OF_HOST_DEVICE Parts<V, 2> Settle(const Parts<V, 2>& state) const {
    return {{state[0], reduction == Reduction::kSoftmax ? Div(Splat<V>(1), state[1])
                                                        : LogOfNonNegative(state[1])}};
  }

  OF_HOST_DEVICE Lane Finish(const Parts<Wide, 2>& state) const {
    return MakeElement<Lane>(reduction == Reduction::kLogSumExp ? state[0] + state[1] : state[0]);
  }

  // If the maximum is infinite, every softmax output is NaN.
  static OF_HOST_DEVICE Lane FinishSecond(const Parts<Wide, 2>& state) {
    return MakeElement<Lane>(state[1] + state[0] * 0);
  }

  template <typename V>
  static OF_HOST_DEVICE V Ratio(V a, V b) {
    return ExpOfNonPositive(IfThenElse(Eq(a, b), Splat<V>(0), Neg(Abs(Sub(a, b)))));
  }
};

// Sums e^z for complex z. The state holds the largest real part, and the complex scaled sum.
struct ComplexLogSumExp : Reducer {
  static constexpr int kParts = 3;
  static constexpr bool kRounds = true;
  static constexpr int kCost = 64;

  using Input = Complex<double>;
  using Lane = double;
  using Wide = double;

  template <typename U>
  static OF_HOST_DEVICE Parts<U, 3> Identity() {
    return {{kLowest<U>, 0, 0}};
  }

  template <typename V>
  static OF_HOST_DEVICE Parts<V, 3> Lift(const Parts<V, 2>& z) {
    const Parts<V, 2> term = PointOnCircle(IfThenElse(IsNaN(z[0]), z[0], z[1]));
    return {{z[0], term[0], term[1]}};
  }

  template <typename V>
  static OF_HOST_DEVICE Parts<V, 3> Merge(const Parts<V, 3>& a, const Parts<V, 3>& b) {
    const auto b_leads = Lt(a[0], b[0]);
    const Parts<V, 3> leader = Choose(b_leads, b, a);
    const Parts<V, 3> other = Choose(b_leads, a, b);
    const V ratio = LogSumExp<double>::Ratio(a[0], b[0]);
    return {{leader[0], MulAdd(other[1], ratio, leader[1]), MulAdd(other[2], ratio, leader[2])}};
  }

  static OF_HOST_DEVICE Input Finish(const Parts<Wide, 3>& state) {
    return MakeElement<Input>(state[0] + std::log(std::hypot(state[1], state[2])),
                              std::atan2(state[2], state[1]));
  }
};

// Sums |x|^p and returns the p-th root, where p is ReduceParameters::scalar and is not 0. For a
// negative p, the smallest magnitude has the largest term.
template <typename T, bool kNegative>
struct AnyNorm : Reducer {
  static constexpr int kParts = 2;
  static constexpr bool kRounds = true;
  static constexpr int kCost = 16;

  using Input = T;
  using Lane = double;
  using Wide = double;

  template <typename U>
  static OF_HOST_DEVICE Parts<U, 2> Identity() {
    return {{kNegative ? kHighest<U> : 0, 0}};
  }

  template <typename X>
  static OF_HOST_DEVICE auto Lift(const X& x) {
    return OneTerm(Magnitude(x));
  }

  template <typename V>
  OF_HOST_DEVICE Parts<V, 2> Merge(const Parts<V, 2>& a, const Parts<V, 2>& b) const {
    // A finite exponent keeps a ratio of 1 from giving NaN.
    const V exponent = Splat<V>(Min(std::fabs(scalar), 1e300));
    const V ratio = ExpOfNonPositive(Mul(exponent, LogOfNonNegative(LesserRatio(a[0], b[0]))));
    return AddTerms(a, b, kNegative ? Lt(b[0], a[0]) : Lt(a[0], b[0]), ratio);
  }

  OF_HOST_DEVICE double Finish(const Parts<Wide, 2>& state) const {
    if (IsNaN(state[1])) return WithPlainNan(state[1]);
    return state[0] == 0 || state[0] == kHighest<double>
               ? state[0]
               : state[0] * std::pow(state[1], 1 / scalar);
  }
};

// Complex numbers must be read as complex128.
OF_REDUCTION(LogSumExp);
// The first result is the largest element m. The second is 1 / sum(exp(x - m)).
OF_REDUCTION(Softmax);
// The first result is the largest element m. The second is log(sum(exp(x - m))).
OF_REDUCTION(LogSoftmax);
// The norm of order ReduceCall::scalar, for the orders that QuickNorm does not support.
OF_REDUCTION(AnyNorm);

struct ScaledSumFamily {
  template <typename T, typename Engine>
  static Maybe<void> Run(const ReduceCall& call) {
    if constexpr (FloatElement<T>) {
      if (call.reduction != Reduction::kAnyNorm) return Engine::template Run<LogSumExp<T>>(call);
    }
    // The remaining reducers exist for few dtypes, as their arithmetic costs far more than a cast.
    if constexpr (std::same_as<T, Complex<double>>) {
      if (call.reduction == Reduction::kLogSumExp)
        return Engine::template Run<ComplexLogSumExp>(call);
    }
#ifdef HWY_NAMESPACE
    constexpr bool kHasAnyNorm = std::same_as<RealOf<T>, double>;
#else
    constexpr bool kHasAnyNorm = std::same_as<RealOf<T>, double> || std::same_as<T, float>;
#endif
    if constexpr (kHasAnyNorm) {
      if (call.reduction == Reduction::kAnyNorm) {
        return call.scalar < 0 ? Engine::template Run<AnyNorm<T, true>>(call)
                               : Engine::template Run<AnyNorm<T, false>>(call);
      }
    }
    return NoReducerFor(call);
  }
};

}  // namespace oneflow::kernels::OF_LANES
OF_AFTER_LANES();

#ifndef HWY_NAMESPACE
#include "oneflow/user/kernels/reduce/reducers/cuda/complex_logsumexp.cuh"
#include "oneflow/user/kernels/reduce/reducers/cuda/scaled_sum.cuh"
#endif

#endif  // ONEFLOW_USER_KERNELS_REDUCE_REDUCERS_SCALED_SUM_INL_H_
