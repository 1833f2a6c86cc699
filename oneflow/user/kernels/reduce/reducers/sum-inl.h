// The reducers for sum and mean, and for their variants that skip NaNs.

#if defined(ONEFLOW_USER_KERNELS_REDUCE_REDUCERS_SUM_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef ONEFLOW_USER_KERNELS_REDUCE_REDUCERS_SUM_INL_H_
#undef ONEFLOW_USER_KERNELS_REDUCE_REDUCERS_SUM_INL_H_
#else
#define ONEFLOW_USER_KERNELS_REDUCE_REDUCERS_SUM_INL_H_
#endif

#include "oneflow/user/kernels/reduce/reducers/reducer-inl.h"
#include "oneflow/user/kernels/simd/math-inl.h"

OF_BEFORE_LANES();
namespace oneflow::kernels::OF_LANES {

template <typename T>
struct IntegerSum : Additive<1> {
  using Input = T;
  using Lane = std::conditional_t<sizeof(T) <= 2, int32_t, int64_t>;
  using Wide = int64_t;

  template <typename V>
  static OF_HOST_DEVICE Parts<V, 1> Lift(V x) {
    return {{x}};
  }

#ifdef HWY_NAMESPACE
  // Uses the instruction that sums each group of eight bytes.
  static OF_HOST_DEVICE Parts<Vector<Lane>, 1> LiftFourVectors(const T* from)
    requires(sizeof(T) == 1)
  {
    const hn::ScalableTag<uint8_t> d;
    auto bytes = hn::LoadU(d, reinterpret_cast<const uint8_t*>(from));
    if constexpr (std::same_as<T, Bool>) bytes = hn::Min(bytes, hn::Set(d, 1));
    constexpr int kBias = std::same_as<T, int8_t> ? 128 : 0;
    const auto sums =
        hn::BitCast(hn::ScalableTag<Lane>(), hn::SumsOf8(Xor(bytes, hn::Set(d, kBias))));
    return {{ Sub(sums, Splat<Vector<Lane>>(4 * kBias)) }};
  }
#endif

  static OF_HOST_DEVICE int64_t Finish(const Parts<Wide, 1>& sum) { return sum[0]; }
};

// Computes the sum and the mean. With kSkipsNans, an extra part counts the non-NaN elements.
template <typename T, bool kSkipsNans>
struct FloatSum : Additive<kComponents<T> + (kSkipsNans ? 1 : 0)> {
  static constexpr int kParts = FloatSum::Additive::kParts;
  static constexpr bool kRounds = true;

  using Input = T;
  using Lane = FloatLane<T>;
  using Wide = double;

  template <typename X>
  static OF_HOST_DEVICE auto Lift(const X& x) {
    const auto parts = ComponentsOf(x);
    if constexpr (kSkipsNans) {
      using V = std::remove_cvref_t<decltype(parts[0])>;
      auto counts = Eq(parts[0], parts[0]);
      if constexpr (ComplexElement<T>) counts = And(counts, Eq(parts[1], parts[1]));
      Parts<V, kParts> chain;
      OF_UNROLL
      for (int k = 0; k < kParts; ++k)
        chain[k] = IfThenElseZero(counts, k < kComponents<T> ? parts[k] : Splat<V>(1));
      return chain;
    } else {
      return parts;
    }
  }

  // A float32 chain can overflow although the whole sum does not. float16 elements are too small.
  template <typename V>
  static OF_HOST_DEVICE auto IsReliable(const Parts<V, kParts>& sum)
    requires(alignof(T) <= 4 && !std::same_as<T, Float16>)
  {
    return And(IsFinite(sum[0]), IsFinite(sum[kComponents<T> - 1]));
  }

  template <typename X>
  static OF_HOST_DEVICE auto LiftSafely(const X& x) {
    return Lift(x);
  }

  static OF_HOST_DEVICE T Finish(const Parts<Wide, kParts>& sum) {
    return ToElement(sum[0], sum[kComponents<T> - 1]);
  }

  OF_HOST_DEVICE T FinishSecond(const Parts<Wide, kParts>& sum) const {
    const double count = kSkipsNans ? sum[kParts - 1] : this->count;
    return ToElement(sum[0] / count, sum[kComponents<T> - 1] / count);
  }

  // Adding 0 turns -0 into 0, so that an engine's zero padding cannot change the result.
  static OF_HOST_DEVICE T ToElement(double real, double imag) {
    return MakeElement<T>(real + 0.0, imag + 0.0);
  }
};

// The first result is the sum. The second is the mean, unless the input holds integers.
OF_REDUCTION(Sum);
// Like Sum, but ignores the elements that are NaN.
OF_REDUCTION(NanSum);

struct SumFamily {
  static constexpr bool kTakesWideUnsigned = true;

  template <typename T, typename Engine>
  static Maybe<void> Run(const ReduceCall& call) {
    if constexpr (IsIntegerOrBool(kDTypeOf<T>)) {
      using Bits = std::conditional_t<std::same_as<T, uint64_t>, int64_t, T>;
      return Engine::template Run<IntegerSum<Bits>>(call);
    } else {
      return call.reduction == Reduction::kSum ? Engine::template Run<FloatSum<T, false>>(call)
                                               : Engine::template Run<FloatSum<T, true>>(call);
    }
  }
};

}  // namespace oneflow::kernels::OF_LANES
OF_AFTER_LANES();

#endif  // ONEFLOW_USER_KERNELS_REDUCE_REDUCERS_SUM_INL_H_
