// Floating-point functions for a scalar or a SIMD vector. The scalar versions call the device's
// math library, so the two may differ in the last bits.

#if defined(ONEFLOW_USER_KERNELS_SIMD_MATH_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef ONEFLOW_USER_KERNELS_SIMD_MATH_INL_H_
#undef ONEFLOW_USER_KERNELS_SIMD_MATH_INL_H_
#else
#define ONEFLOW_USER_KERNELS_SIMD_MATH_INL_H_
#endif

#include <array>
#include <numbers>

#include "oneflow/core/common/element.h"
#include "oneflow/user/kernels/simd/lanes-inl.h"

#ifdef HWY_NAMESPACE
#include "hwy/contrib/math/math-inl.h"
#endif

OF_BEFORE_LANES();
namespace oneflow::kernels::OF_LANES {

// clang-format off
template <std::floating_point T> OF_HOST_DEVICE T Abs(T a) { return std::fabs(a); }
template <std::floating_point T> OF_HOST_DEVICE T Neg(T a) { return -a; }
template <std::floating_point T> OF_HOST_DEVICE T Div(T a, T b) { return a / b; }
template <std::floating_point T> OF_HOST_DEVICE T Sqrt(T a) { return std::sqrt(a); }
// Returns a * b + c, rounded once on the targets that have FMA.
template <std::floating_point T> OF_HOST_DEVICE T MulAdd(T a, T b, T c) { return std::fma(a, b, c); }
template <int kBits, std::integral T> OF_HOST_DEVICE T ShiftLeft(T a) { return T(a << kBits); }
template <int kBits, std::integral T> OF_HOST_DEVICE T ShiftRight(T a) { return T(a >> kBits); }
// clang-format on

OF_HOST_DEVICE bool IsFinite(float a) { return Abs(a) < kHighest<float>; }

// It tests the exponent's bits, because float64 comparisons are slow on most GPUs.
OF_HOST_DEVICE bool IsFinite(double a) {
  return (static_cast<uint32_t>(std::bit_cast<uint64_t>(a) >> 32) & 0x7FF00000U) != 0x7FF00000U;
}

// Reinterprets the bits of each lane as another type of the same size.
template <typename To, typename V>
OF_HOST_DEVICE auto Reinterpret(V v) {
  if constexpr (OneLane<V>) {
    return std::bit_cast<To>(v);
  } else {
#ifdef HWY_NAMESPACE
    return hn::BitCast(hn::Rebind<To, hn::DFromV<V>>(), v);
#endif
  }
}

// Adding this constant rounds a small number to an integer, held in the low bits of the sum.
template <typename T>
inline constexpr T kRounder = static_cast<T>(uint64_t{3} << (kDigits<T> - 2));

// Returns 2^n, given n + kRounder. Requires that 2^n is a normal number.
template <typename V>
OF_HOST_DEVICE V PowerOfTwoFromRounded(V rounded) {
  using T = LaneOf<V>;
  const auto bits = Reinterpret<std::make_unsigned_t<SignedOfSize<sizeof(T)>>>(rounded);
  const auto bias =
      Splat<std::remove_const_t<decltype(bits)>>(std::numeric_limits<T>::max_exponent - 1);
  return Reinterpret<T>(ShiftLeft<kDigits<T> - 1>(Add(bits, bias)));
}

template <typename V>
OF_HOST_DEVICE V PowerOfTwo(V n) {
  return PowerOfTwoFromRounded(Add(n, Splat<V>(kRounder<LaneOf<V>>)));
}

// Splits a double into {x / 2^n, n}, where n is its exponent, clamped to [-1022, 1022]. The AVX-512
// version does not clamp n, and returns 0 and infinity as 1 with an infinite n.
template <typename V>
OF_HOST_DEVICE Parts<V, 2> SplitOffExponent(V x) {
#if defined(HWY_NAMESPACE) && defined(__x86_64__) && HWY_TARGET <= HWY_AVX3
  if constexpr (sizeof(V) == 64) {
    return {{V{_mm512_maskz_getmant_pd(0xFF, x.raw, _MM_MANT_NORM_1_2, _MM_MANT_SIGN_src)},
             V{_mm512_maskz_getexp_pd(0xFF, x.raw)}}};
  }
#endif
  const V digit = Reinterpret<double>(
      And(Reinterpret<uint64_t>(x), Reinterpret<uint64_t>(Splat<V>(kHighest<double>))));
  const auto power =
      Reinterpret<uint64_t>(Min(Max(digit, Splat<V>(0x1p-1022)), Splat<V>(0x1p1022)));
  const V reciprocal = Reinterpret<double>(Sub(Reinterpret<uint64_t>(Splat<V>(0x1p1023)), power));
  const V biased =
      Reinterpret<double>(Or(ShiftRight<52>(power), Reinterpret<uint64_t>(Splat<V>(0x1p52))));
  return {{Mul(x, reciprocal), Sub(biased, Splat<V>(0x1p52 + 1023))}};
}

// Returns x * 2^n for doubles, which undoes SplitOffExponent.
template <typename V>
OF_HOST_DEVICE V ApplyExponent(V x, V n) {
#if defined(HWY_NAMESPACE) && defined(__x86_64__) && HWY_TARGET <= HWY_AVX3
  if constexpr (sizeof(V) == 64) return V{_mm512_maskz_scalef_pd(0xFF, x.raw, n.raw)};
#endif
  // The scale is applied as two factors, enough for any finite, nonzero result.
  const V exponent = Min(Max(n, Splat<V>(-2044)), Splat<V>(2044));
  const V rounder = Splat<V>(kRounder<double>);
  const V half = Sub(Add(Mul(exponent, Splat<V>(0.5)), rounder), rounder);
  return IfThenElse(IsNaN(n), n, Mul(Mul(x, PowerOfTwo(half)), PowerOfTwo(Sub(exponent, half))));
}

inline constexpr auto kInverseFactorials = [] {
  std::array<double, 14> inverses = {1};
  for (size_t k = 1; k < inverses.size(); ++k)
    inverses[k] = inverses[k - 1] / static_cast<double>(k);
  return inverses;
}();

// Range reduction for a vector exp: returns {e^r - 1, n + kRounder}, where x = n ln 2 + r.
// Highway's Exp is not used because it drops NaNs and is wrong far from 0.
template <typename V>
OF_HOST_DEVICE Parts<V, 2> ReduceForExp(V x) {
  using T = LaneOf<V>;
  // The high part of ln 2 has few enough bits that multiplying it by n is exact.
  constexpr T kLn2High = sizeof(T) == 4 ? 0x1.62e4p-1 : 0x1.62e42fefa38p-1;
  constexpr T kLn2Low = sizeof(T) == 4 ? 0x1.7f7d1cp-20 : 0x1.ef35793c7673p-45;
  const V rounded = MulAdd(x, Splat<V>(std::numbers::log2e), Splat<V>(kRounder<T>));
  const V n = Sub(rounded, Splat<V>(kRounder<T>));
  const V r = MulAdd(n, Splat<V>(-kLn2Low), MulAdd(n, Splat<V>(-kLn2High), x));
  // The Taylor series e^r = 1 + r + r^2 (even + r odd), as two independent dependency chains.
  constexpr int kDegree = sizeof(T) == 4 ? 7 : 13;
  const V square = Mul(r, r);
  V even = Splat<V>(kInverseFactorials[kDegree - 1]);
  V odd = Splat<V>(kInverseFactorials[kDegree]);
  OF_UNROLL
  for (int k = kDegree - 3; k >= 2; k -= 2) {
    even = MulAdd(even, square, Splat<V>(kInverseFactorials[k]));
    odd = MulAdd(odd, square, Splat<V>(kInverseFactorials[k + 1]));
  }
  return {{MulAdd(square, MulAdd(odd, r, even), r), rounded}};
}

// Returns e^x within 2 ULP, for x <= 0 or NaN. The vector version flushes subnormal results to 0.
template <typename V>
OF_HOST_DEVICE V ExpOfNonPositive(V x) {
  if constexpr (OneLane<V>) {
    return std::exp(x);
  } else {
    const auto reduced = ReduceForExp(x);
    const V power = PowerOfTwoFromRounded(reduced[1]);
    const V least =
        Splat<V>((std::numeric_limits<LaneOf<V>>::min_exponent - 1) * std::numbers::ln2);
    return IfThenZeroElse(Lt(x, least), MulAdd(power, reduced[0], power));
  }
}

// Returns e^x for a vector of any values. It applies 2^n as two factors, so that each is normal.
template <typename V>
OF_HOST_DEVICE V ExpOfAny(V x) {
  using T = LaneOf<V>;
  using Limits = std::numeric_limits<T>;
  const V highest = Splat<V>((Limits::max_exponent + 1) * std::numbers::ln2);
  const auto vanishes =
      Lt(x, Splat<V>((Limits::min_exponent - kDigits<T> - 2) * std::numbers::ln2));
  // Arithmetic that underflows is slow, so lanes whose result is 0 are zeroed beforehand.
  const auto reduced =
      ReduceForExp(IfThenZeroElse(vanishes, IfThenElse(Lt(highest, x), highest, x)));
  const V n = Sub(reduced[1], Splat<V>(kRounder<T>));
  const V half = MulAdd(n, Splat<V>(0.5), Splat<V>(kRounder<T>));
  const V first = PowerOfTwoFromRounded(half);
  const V second = PowerOfTwoFromRounded(Sub(reduced[1], Sub(half, Splat<V>(kRounder<T>))));
  return IfThenZeroElse(vanishes, Mul(MulAdd(first, reduced[0], first), second));
}

// Returns the natural logarithm. Requires that x is finite and non-negative, or is NaN.
template <typename V>
OF_HOST_DEVICE V LogOfNonNegative(V x) {
  if constexpr (OneLane<V>) {
    return std::log(x);
  } else {
#ifdef HWY_NAMESPACE
    const V ordinary = IfThenElse(IsNaN(x), x, hn::Log(hn::DFromV<V>(), x));
    return IfThenElse(Eq(x, Splat<V>(0)), Splat<V>(kLowest<LaneOf<V>>), ordinary);
#endif
  }
}

// Returns {cos x, sin x}, lane by lane, since Highway's versions are accurate only for small x.
template <typename V>
OF_HOST_DEVICE Parts<V, 2> PointOnCircle(V x) {
  if constexpr (OneLane<V>) {
    return {{std::cos(x), std::sin(x)}};
  } else {
#ifdef HWY_NAMESPACE
    const hn::DFromV<V> d;
    LaneOf<V> lanes[2][hn::MaxLanes(d)];
    hn::StoreU(x, d, lanes[1]);
    for (size_t i = 0; i < hn::MaxLanes(d); ++i) {
      lanes[0][i] = std::cos(lanes[1][i]);
      lanes[1][i] = std::sin(lanes[1][i]);
    }
    return {{hn::LoadU(d, lanes[0]), hn::LoadU(d, lanes[1])}};
#endif
  }
}

// Returns min(a, b) / max(a, b) for two magnitudes, and 1 if they are equal, even at 0 or infinity.
template <typename V>
OF_HOST_DEVICE V LesserRatio(V a, V b) {
  return IfThenElse(Eq(a, b), Splat<V>(1), Div(Min(a, b), Max(a, b)));
}

template <typename V>
OF_HOST_DEVICE V Magnitude(V x) {
  return Abs(x);
}

// Returns |z|, without overflow in intermediate results. A NaN in either component gives NaN.
template <typename V>
OF_HOST_DEVICE V Magnitude(const Parts<V, 2>& z) {
  const V a = Abs(z[0]);
  const V b = Abs(z[1]);
  const V ratio = LesserRatio(a, b);
  const V either = Add(a, b);
  return IfThenElse(IsNaN(either), either, Mul(Max(a, b), Sqrt(MulAdd(ratio, ratio, Splat<V>(1)))));
}

}  // namespace oneflow::kernels::OF_LANES
OF_AFTER_LANES();

#endif  // ONEFLOW_USER_KERNELS_SIMD_MATH_INL_H_
