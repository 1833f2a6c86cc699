// The reducers for the minimum and the maximum.

#if defined(ONEFLOW_USER_KERNELS_REDUCE_REDUCERS_EXTREMUM_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef ONEFLOW_USER_KERNELS_REDUCE_REDUCERS_EXTREMUM_INL_H_
#undef ONEFLOW_USER_KERNELS_REDUCE_REDUCERS_EXTREMUM_INL_H_
#else
#define ONEFLOW_USER_KERNELS_REDUCE_REDUCERS_EXTREMUM_INL_H_
#endif

#include "oneflow/user/kernels/reduce/reducers/reducer-inl.h"

OF_BEFORE_LANES();
namespace oneflow::kernels::OF_LANES {

// Finds the largest or the smallest element, and propagates NaNs. float16 and bfloat16 are not
// converted to float: they are compared as integer keys, in which a NaN beats every number.
template <typename T, bool kLargest>
struct Extremum : Reducer {
  using Input = T;
  using Lane = std::conditional_t<HalfElement<T>, int16_t,
                                  std::conditional_t<std::same_as<T, Bool>, uint8_t, T>>;
  using Wide = Lane;

  template <typename U>
  static OF_HOST_DEVICE Parts<U, 1> Identity() {
    return {{kLargest ? kLowest<U> : kHighest<U>}};
  }

  template <typename V>
  static OF_HOST_DEVICE Parts<V, 1> Lift(V x) {
    if constexpr (HalfElement<T>) {
      return {{Add(FlipNegative(x), Splat<V>(NanShift()))}};
    } else {
      return {{x}};
    }
  }

  template <typename V>
  static OF_HOST_DEVICE Parts<V, 1> Merge(const Parts<V, 1>& a, const Parts<V, 1>& b) {
    if constexpr (std::floating_point<T>) {
      return {{ExtremeOrNan<kLargest>(a[0], b[0])}};
    } else {
      return {{kLargest ? Max(a[0], b[0]) : Min(a[0], b[0])}};
    }
  }

  template <typename V>
  static OF_HOST_DEVICE auto IsDecided(const Parts<V, 1>& chain)
    requires std::same_as<T, Bool>
  {
    return Eq(chain[0], Splat<V>(kLargest ? 1 : 0));
  }

  static OF_HOST_DEVICE T Finish(const Parts<Lane, 1>& key) {
    if constexpr (HalfElement<T>) {
      return std::bit_cast<T>(FlipNegative(Sub(key[0], NanShift())));
    } else if constexpr (std::floating_point<T>) {
      return WithPlainNan(key[0]);
    } else {
      return ElementCast<T>(key[0]);
    }
  }

  // Converts sign-magnitude bits to two's complement order, and back. NaNs end up at both extremes.
  template <typename V>
  static OF_HOST_DEVICE V FlipNegative(V bits) {
    return Xor(bits, And(BroadcastSignBit(bits), Splat<V>(kHighest<Lane>)));
  }

  // Adding this offset wraps the NaNs at the losing end of the key range around to the winning end.
  static OF_HOST_DEVICE Lane NanShift() {
    constexpr int kNansOfEachSign = (1 << (kDigits<T> - 1)) - 1;
    return static_cast<Lane>(kLargest ? -kNansOfEachSign : kNansOfEachSign);
  }
};

template <typename T>
struct BothExtrema : Reducer {
  static constexpr int kParts = 2;

  using Least = Extremum<T, false>;
  using Most = Extremum<T, true>;
  using Input = T;
  using Lane = typename Most::Lane;
  using Wide = Lane;

  template <typename U>
  static OF_HOST_DEVICE Parts<U, 2> Identity() {
    return {{kHighest<U>, kLowest<U>}};
  }

  template <typename V>
  static OF_HOST_DEVICE Parts<V, 2> Lift(V x) {
    return {{Least::Lift(x)[0], Most::Lift(x)[0]}};
  }

  template <typename V>
  static OF_HOST_DEVICE Parts<V, 2> Merge(const Parts<V, 2>& a, const Parts<V, 2>& b) {
    using One = Parts<V, 1>;
    return {{Least::Merge(One{{a[0]}}, One{{b[0]}})[0], Most::Merge(One{{a[1]}}, One{{b[1]}})[0]}};
  }

  static OF_HOST_DEVICE T Finish(const Parts<Lane, 2>& keys) { return Least::Finish({{keys[0]}}); }
  static OF_HOST_DEVICE T FinishSecond(const Parts<Lane, 2>& keys) {
    return Most::Finish({{keys[1]}});
  }
};

OF_REDUCTION(Max);
OF_REDUCTION(Min);
// The first result is the minimum, and the second the maximum.
OF_REDUCTION(MinAndMax);

struct ExtremumFamily {
  static constexpr bool kTakesWideUnsigned = true;
  static constexpr bool kNeverConverts = true;

  template <typename T, typename Engine>
  static Maybe<void> Run(const ReduceCall& call) {
    if constexpr (ComplexElement<T>) {
      return NoReducerFor(call);
    } else {
      if (call.reduction == Reduction::kMinAndMax)
        return Engine::template Run<BothExtrema<T>>(call);
      return call.reduction == Reduction::kMax ? Engine::template Run<Extremum<T, true>>(call)
                                               : Engine::template Run<Extremum<T, false>>(call);
    }
  }
};

}  // namespace oneflow::kernels::OF_LANES
OF_AFTER_LANES();

#endif  // ONEFLOW_USER_KERNELS_REDUCE_REDUCERS_EXTREMUM_INL_H_
