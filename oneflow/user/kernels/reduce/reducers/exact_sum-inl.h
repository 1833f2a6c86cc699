// The first pass of an exact sum or mean. It adds in higher precision, and keeps a bound on its own
// rounding error. If every value within that bound rounds to the same result, that result is the
// exact one. Otherwise the result is marked as undecided, and exact/recompute.h computes it again.

#if defined(ONEFLOW_USER_KERNELS_REDUCE_REDUCERS_EXACT_SUM_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef ONEFLOW_USER_KERNELS_REDUCE_REDUCERS_EXACT_SUM_INL_H_
#undef ONEFLOW_USER_KERNELS_REDUCE_REDUCERS_EXACT_SUM_INL_H_
#else
#define ONEFLOW_USER_KERNELS_REDUCE_REDUCERS_EXACT_SUM_INL_H_
#endif

#include "oneflow/user/kernels/reduce/exact/undecided.h"
#include "oneflow/user/kernels/reduce/reducers/reducer-inl.h"
#include "oneflow/user/kernels/simd/math-inl.h"

OF_BEFORE_LANES();
namespace oneflow::kernels::OF_LANES {

// Knuth's error-free addition: returns the rounded sum, and exactly what the rounding lost.
template <typename V>
OF_HOST_DEVICE Parts<V, 2> TwoSum(V a, V b) {
  const V sum = Add(a, b);
  const V b_share = Sub(sum, a);
  return {{sum, Add(Sub(a, Sub(sum, b_share)), Sub(b, b_share))}};
}

// Narrower elements are added in one float64. float64 elements are added with TwoSum, and what that
// loses is added in a second float64.
template <typename T, bool kSkipsNans>
struct BoundedSum : Reducer {
  static constexpr bool kHasTwoSums = std::same_as<T, double>;
  // The only part whose additions can lose anything.
  static constexpr int kInexact = kHasTwoSums ? 1 : 0;
  // The sum of the magnitudes of all values that part has had. Each addition errs by at most 2^-53
  // of its result, so this bounds the total error.
  static constexpr int kPartialSums = kInexact + 1;
  // The least nonzero magnitude of an element. It can prove that nothing was rounded at all, which
  // decides the ties that are common in short sums.
  static constexpr int kLeast = kInexact + 2;
  static constexpr int kCount = kInexact + 3;
  static constexpr int kParts = kCount + (kSkipsNans ? 1 : 0);
  static constexpr int kCost = 2;

  using Input = T;
  using Lane = double;
  using Wide = double;

  template <typename U>
  static OF_HOST_DEVICE Parts<U, kParts> Identity() {
    Parts<U, kParts> none{};
    none[kLeast] = kHighest<U>;
    return none;
  }

  template <typename V>
  static OF_HOST_DEVICE Parts<V, kParts> Lift(V x) {
    Parts<V, kParts> chain = Zeros<V, kParts>();
    chain[kLeast] = Splat<V>(kHighest<double>);
    chain[0] = Admit(chain, x);
    return chain;
  }

  template <typename V>
  static OF_HOST_DEVICE Parts<V, kParts> Fold(Parts<V, kParts> chain, V x) {
    AddTerm(chain, Admit(chain, x));
    return chain;
  }

  template <typename V>
  static OF_HOST_DEVICE Parts<V, kParts> Merge(Parts<V, kParts> a, const Parts<V, kParts>& b) {
    AddTerm(a, b[0]);
    if constexpr (kHasTwoSums) AddInexactly(a, b[kInexact]);
    a[kPartialSums] = Add(a[kPartialSums], b[kPartialSums]);
    a[kLeast] = Min(a[kLeast], b[kLeast]);
    if constexpr (kSkipsNans) a[kCount] = Add(a[kCount], b[kCount]);
    return a;
  }

  static OF_HOST_DEVICE T Finish(const Parts<Wide, kParts>& state) { return Decide(SumOf(state)); }

  OF_HOST_DEVICE T FinishSecond(const Parts<Wide, kParts>& state) const {
    return Decide(Divide(SumOf(state), kSkipsNans ? state[kParts - 1] : count));
  }

 private:
  // A value that is high + low if `is_exact`. Otherwise it is within `error` of that, apart from a
  // few roundings of the last of the two that is in use: `low` for float64, and `high` otherwise.
  struct Estimate {
    double high;
    double low;
    double error;
    bool is_exact;
  };

  // Updates the count and the least magnitude for the element `x`, and returns the term to add.
  template <typename V>
  static OF_HOST_DEVICE V Admit(Parts<V, kParts>& chain, V x) {
    if constexpr (kSkipsNans) {
      chain[kCount] = Add(chain[kCount], IfThenElseZero(Eq(x, x), Splat<V>(1)));
      x = IfThenElseZero(Eq(x, x), x);
    }
    const V size = Abs(x);
    chain[kLeast] = IfThenElse(Lt(Splat<V>(0), size), Min(chain[kLeast], size), chain[kLeast]);
    return x;
  }

  template <typename V>
  static OF_HOST_DEVICE void AddTerm(Parts<V, kParts>& chain, V term) {
    if constexpr (kHasTwoSums) {
      const Parts<V, 2> sum = TwoSum(chain[0], term);
      chain[0] = sum[0];
      term = sum[1];
    }
    AddInexactly(chain, term);
  }

  template <typename V>
  static OF_HOST_DEVICE void AddInexactly(Parts<V, kParts>& chain, V term) {
    chain[kInexact] = Add(chain[kInexact], term);
    chain[kPartialSums] = Add(chain[kPartialSums], Abs(chain[kInexact]));
  }

  // Both bounds here have a spare factor of 2, for the rounding of state[kPartialSums] itself.
  static OF_HOST_DEVICE Estimate SumOf(const Parts<Wide, kParts>& state) {
    // Every partial sum is a multiple of the last place of the least element. It is exact if it is
    // less than 2^53 such places.
    constexpr double kSpareRange = 0x1p52 / static_cast<double>(int64_t{1} << kDigits<T>);
    Parts<double, 2> sum = {{state[0], 0}};
    if constexpr (kHasTwoSums) sum = TwoSum(state[0], state[1]);
    // Adding 0 turns -0 into 0.
    return {sum[0] + 0.0, sum[1], state[kPartialSums] * 0x1p-52,
            state[kPartialSums] <= state[kLeast] * kSpareRange};
  }

  // The remainder of a correctly rounded division is exactly representable.
  static OF_HOST_DEVICE Estimate Divide(const Estimate& sum, double divisor) {
    Estimate mean{sum.high / divisor, 0, sum.is_exact ? 0 : sum.error / divisor, sum.is_exact};
    double remainder = MulAdd(-mean.high, divisor, sum.high);
    if constexpr (kHasTwoSums) {
      const Parts<double, 2> rest = TwoSum(remainder, sum.low);
      mean.low = rest[0] / divisor;
      mean.is_exact &= rest[1] == 0;
      remainder = MulAdd(-mean.low, divisor, rest[0]);
    }
    mean.is_exact &= remainder == 0;
    return mean;
  }

  static OF_HOST_DEVICE T Decide(const Estimate& value) {
    using Bits = SignedOfSize<sizeof(T)>;
    const double last = kHasTwoSums ? value.low : value.high;
    // The last term covers roundings in the subnormal range.
    const double error = value.is_exact ? 0 : value.error + Abs(last) * 0x1p-51 + 0x1p-1022;
    const bool is_finite = Abs(value.high) < kHighest<double>;
    double below = last - error;
    double above = last + error;
    if constexpr (kHasTwoSums) {
      below += value.high;
      above += value.high;
    } else if (!is_finite) {
      // These elements cannot overflow float64, so the infinity or the NaN comes from the input.
      below = above = last;
    }
    const auto bits = std::bit_cast<Bits>(MakeElement<T>(below));
    const bool is_decided =
        bits == std::bit_cast<Bits>(MakeElement<T>(above)) && (is_finite || !kHasTwoSums);
    const Bits result = is_decided ? bits : kUndecidedBits<T>;
    return std::bit_cast<T>(result);
  }
};

// Like Sum and NanSum, but each result is the exact value, rounded once to nearest even. The input,
// `read_as` and the one output must have the same floating-point dtype. With a `piece`, the caller
// must finish the job by calling RecomputeUndecided.
OF_REDUCTION(ExactSum);
OF_REDUCTION(ExactNanSum);

struct ExactSumFamily {
  static constexpr bool kNeverConverts = true;

  template <typename T, typename Engine>
  static Maybe<void> Run(const ReduceCall& call) {
    if constexpr (FloatElement<T>) {
      return call.reduction == Reduction::kExactSum
                 ? Engine::template Run<BoundedSum<T, false>>(call)
                 : Engine::template Run<BoundedSum<T, true>>(call);
    } else {
      return NoReducerFor(call);
    }
  }
};

}  // namespace oneflow::kernels::OF_LANES
OF_AFTER_LANES();

#endif  // ONEFLOW_USER_KERNELS_REDUCE_REDUCERS_EXACT_SUM_INL_H_
