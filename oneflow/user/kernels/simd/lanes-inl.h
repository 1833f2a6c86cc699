// Arithmetic that is written the same way for a scalar and for a SIMD vector, so that one algorithm
// serves both CUDA threads and CPU lanes. The names are Highway's: for a vector, argument-dependent
// lookup finds Highway's function, and this file adds the scalar overload.
//
// Like every "-inl.h" header, this one is compiled once for each SIMD target if it is included
// after hwy/highway.h. Otherwise it is compiled once, for scalars, in the namespace one_lane.

#if defined(ONEFLOW_USER_KERNELS_SIMD_LANES_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef ONEFLOW_USER_KERNELS_SIMD_LANES_INL_H_
#undef ONEFLOW_USER_KERNELS_SIMD_LANES_INL_H_
#else
#define ONEFLOW_USER_KERNELS_SIMD_LANES_INL_H_
#endif

#include <bit>
#include <cmath>
#include <concepts>
#include <cstdint>
#include <limits>
#include <type_traits>

#include "oneflow/core/common/host_device.h"

#undef OF_LANES
#undef OF_BEFORE_LANES
#undef OF_AFTER_LANES
#ifdef HWY_NAMESPACE
#define OF_LANES HWY_NAMESPACE
#define OF_BEFORE_LANES() HWY_BEFORE_NAMESPACE()
#define OF_AFTER_LANES() HWY_AFTER_NAMESPACE()
#else
#define OF_LANES one_lane
#define OF_BEFORE_LANES() static_assert(true)
#define OF_AFTER_LANES() static_assert(true)
#endif

OF_BEFORE_LANES();
namespace oneflow::kernels::OF_LANES {

template <typename T>
concept OneLane = std::is_arithmetic_v<T>;

template <typename V>
struct LaneTraits {
  using Lane = V;
  static OF_HOST_DEVICE V Splat(Lane value) { return value; }
};

#ifdef HWY_NAMESPACE
namespace hn = hwy::HWY_NAMESPACE;

template <typename V>
  requires(!OneLane<V>)
struct LaneTraits<V> {
  using Lane = hn::TFromD<hn::DFromV<V>>;
  static OF_HOST_DEVICE V Splat(Lane value) { return hn::Set(hn::DFromV<V>(), value); }
};
#endif

template <typename V>
using LaneOf = typename LaneTraits<V>::Lane;

// Returns a V with `value` in every lane.
template <typename V, typename T>
OF_HOST_DEVICE V Splat(T value) {
  return LaneTraits<V>::Splat(static_cast<LaneOf<V>>(value));
}

// The largest and the smallest values of T, which are the infinities for floating-point types.
template <OneLane T>
inline constexpr T kHighest =
    std::floating_point<T> ? std::numeric_limits<T>::infinity() : std::numeric_limits<T>::max();
template <OneLane T>
inline constexpr T kLowest =
    std::floating_point<T> ? static_cast<T>(-kHighest<T>) : std::numeric_limits<T>::lowest();

// The type to do arithmetic on T in. It is unsigned for integers, which then wrap as vectors do.
template <OneLane T>
using Wrapping = std::conditional_t<std::floating_point<T>, T,
                                    std::conditional_t<sizeof(T) == 8, uint64_t, uint32_t>>;

// clang-format off
template <OneLane T> OF_HOST_DEVICE T Add(T a, T b) { return T(Wrapping<T>(a) + Wrapping<T>(b)); }
template <OneLane T> OF_HOST_DEVICE T Sub(T a, T b) { return T(Wrapping<T>(a) - Wrapping<T>(b)); }
template <OneLane T> OF_HOST_DEVICE T Mul(T a, T b) { return T(Wrapping<T>(a) * Wrapping<T>(b)); }

// If an operand is NaN, Max and Min may return either operand.
template <OneLane T> OF_HOST_DEVICE T Max(T a, T b) { return a > b ? a : b; }
template <OneLane T> OF_HOST_DEVICE T Min(T a, T b) { return a < b ? a : b; }

// A comparison returns a mask, which for a scalar is a bool. Le is for floats only.
template <OneLane T> OF_HOST_DEVICE bool Eq(T a, T b) { return a == b; }
template <OneLane T> OF_HOST_DEVICE bool Lt(T a, T b) { return a < b; }
template <std::floating_point T> OF_HOST_DEVICE bool Le(T a, T b) { return a <= b; }
template <std::floating_point T> OF_HOST_DEVICE bool IsNaN(T a) { return a != a; }
template <OneLane T> OF_HOST_DEVICE T IfThenElse(bool mask, T a, T b) { return mask ? a : b; }
template <OneLane T> OF_HOST_DEVICE T IfThenElseZero(bool mask, T a) { return mask ? a : T(0); }

// For integers and for masks.
template <std::integral T> OF_HOST_DEVICE T And(T a, T b) { return T(a & b); }
template <std::integral T> OF_HOST_DEVICE T Or(T a, T b) { return T(a | b); }
template <std::integral T> OF_HOST_DEVICE T Xor(T a, T b) { return T(a ^ b); }
OF_HOST_DEVICE bool AndNot(bool no, bool yes) { return !no && yes; }
template <std::signed_integral T> OF_HOST_DEVICE T BroadcastSignBit(T a) { return a < 0 ? -1 : 0; }
// clang-format on

// Returns the larger or the smaller of two floats, or an unspecified NaN if either is NaN.
template <bool kLarger, typename V>
OF_HOST_DEVICE V ExtremeOrNan(V a, V b) {
#if defined(HWY_NAMESPACE) && defined(__x86_64__)
  // x86's min and max return the second operand if either is NaN. An all-ones mask is also a NaN.
  if constexpr (!OneLane<V>) {
    const V extreme = kLarger ? Max(b, a) : Min(b, a);
    if constexpr (HWY_TARGET <= HWY_AVX3) return IfThenElse(Eq(b, b), extreme, b);
    return Or(extreme, hn::VecFromMask(hn::DFromV<V>(), IsNaN(b)));
  }
#endif
#ifdef __CUDA_ARCH__
  // Both implementations order -0 below 0, so every GPU gives the same result.
#if __CUDA_ARCH__ >= 800
  if constexpr (std::same_as<V, float>) {
    float extreme;
    if constexpr (kLarger) asm("max.NaN.f32 %0, %1, %2;" : "=f"(extreme) : "f"(a), "f"(b));
    if constexpr (!kLarger) asm("min.NaN.f32 %0, %1, %2;" : "=f"(extreme) : "f"(a), "f"(b));
    return extreme;
  }
#endif
  if (a != a || b != b) return std::numeric_limits<V>::quiet_NaN();
  return kLarger ? std::fmax(a, b) : std::fmin(a, b);
#else
  return IfThenElse(AndNot(kLarger ? Le(b, a) : Le(a, b), Eq(a, a)), b, a);
#endif
}

// A fixed-size array of scalars or vectors, such as the components of a reducer's accumulator.
template <typename V, int kCount>
struct Parts {
  OF_HOST_DEVICE V& operator[](int k) { return parts[k]; }
  OF_HOST_DEVICE const V& operator[](int k) const { return parts[k]; }

  V parts[kCount];
};

template <typename V, int kCount>
OF_HOST_DEVICE Parts<V, kCount> Zeros() {
  Parts<V, kCount> zeros;
  OF_UNROLL
  for (int k = 0; k < kCount; ++k) zeros[k] = Splat<V>(0);
  return zeros;
}

template <typename Mask, typename V, int kCount>
OF_HOST_DEVICE Parts<V, kCount> Choose(Mask mask, Parts<V, kCount> yes,
                                       const Parts<V, kCount>& no) {
  OF_UNROLL
  for (int k = 0; k < kCount; ++k) yes[k] = IfThenElse(mask, yes[k], no[k]);
  return yes;
}

}  // namespace oneflow::kernels::OF_LANES
OF_AFTER_LANES();

#endif  // ONEFLOW_USER_KERNELS_SIMD_LANES_INL_H_
