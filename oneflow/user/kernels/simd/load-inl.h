// Converts tensor elements to scalar or SIMD lanes. A lane holds the element's value, with two
// exceptions: a floating-point element in an integer lane keeps its bit pattern, and a complex
// element becomes Parts of two lanes.

#if defined(ONEFLOW_USER_KERNELS_SIMD_LOAD_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef ONEFLOW_USER_KERNELS_SIMD_LOAD_INL_H_
#undef ONEFLOW_USER_KERNELS_SIMD_LOAD_INL_H_
#else
#define ONEFLOW_USER_KERNELS_SIMD_LOAD_INL_H_
#endif

#include "oneflow/core/common/element.h"
#include "oneflow/user/kernels/simd/lanes-inl.h"

OF_BEFORE_LANES();
namespace oneflow::kernels::OF_LANES {

template <typename T>
inline constexpr int kComponents = ComplexElement<T> ? 2 : 1;

// The narrowest lane type for arithmetic on a floating-point or complex element.
template <typename T>
using FloatLane = std::conditional_t<alignof(T) <= 4, float, double>;

template <typename T>
using RealOf = std::conditional_t<ComplexElement<T>, FloatLane<T>, T>;

// Returns a loaded element as Parts: one for a real element, and two for a complex one.
template <typename V>
OF_HOST_DEVICE Parts<V, 1> ComponentsOf(V x) {
  return {{x}};
}

template <typename V>
OF_HOST_DEVICE Parts<V, 2> ComponentsOf(Parts<V, 2> z) {
  return z;
}

template <typename Lane, typename T>
OF_HOST_DEVICE auto ToLane(T element) {
  if constexpr (ComplexElement<T>) {
    return Parts<Lane, 2>{{element.real, element.imag}};
  } else if constexpr (FloatElement<T> && std::integral<Lane>) {
    return std::bit_cast<Lane>(element);
  } else {
    return ElementCast<Lane>(element);
  }
}

#ifdef HWY_NAMESPACE

template <typename Lane>
using Vector = hn::Vec<hn::ScalableTag<Lane>>;

template <typename Lane>
inline constexpr int64_t kLanes = static_cast<int64_t>(hn::MaxLanes(hn::ScalableTag<Lane>()));

// How far ahead of its loads a stream prefetches into the first-level cache.
inline constexpr int64_t kPrefetchBytes = 512;

// Prefetches the address `offset` bytes after `base`, which need not be valid.
template <int kCacheLevel = 1>
HWY_INLINE void Prefetch(const void* base, int64_t offset) {
  const uintptr_t address = reinterpret_cast<uintptr_t>(base) + offset;
  __builtin_prefetch(reinterpret_cast<const void*>(address), 0, 4 - kCacheLevel);
}

// Widens each lane of `v`, which must have as many lanes as a Vector<Lane>.
template <typename Lane, typename V>
HWY_INLINE Vector<Lane> Promote(V v) {
  const hn::ScalableTag<Lane> d;
  using From = LaneOf<V>;
  if constexpr (std::same_as<From, Lane>) {
    return v;
  } else if constexpr (std::same_as<From, uint32_t>) {
    return hn::BitCast(d, hn::PromoteTo(hn::ScalableTag<uint64_t>(), v));
  } else if constexpr (sizeof(Lane) == 8 && sizeof(From) < 4) {
    return hn::PromoteTo(d, hn::PromoteTo(hn::Rebind<int32_t, decltype(d)>(), v));
  } else {
    return hn::PromoteTo(d, v);
  }
}

template <typename D>
HWY_INLINE hn::Vec<D> LoadFloat16(D d, const Float16* from) {
#if HWY_ARCH_X86 && HWY_TARGET > HWY_AVX2
  // Without F16C, Highway 1.0 reads infinities and NaNs as finite numbers.
  float wide[hn::MaxLanes(d)];
  for (size_t i = 0; i < hn::MaxLanes(d); ++i) wide[i] = ElementCast<float>(from[i]);
  return hn::LoadU(d, wide);
#else
  return hn::PromoteTo(
      d, hn::LoadU(hn::Rebind<hwy::float16_t, D>(), reinterpret_cast<const hwy::float16_t*>(from)));
#endif
}

// Loads the kLanes<Lane> elements at `from`, and converts each as ToLane does.
template <typename Lane, typename T>
HWY_INLINE auto LoadLanes(const T* from) {
  using D = hn::ScalableTag<Lane>;
  if constexpr (ComplexElement<T>) {
    using Part = decltype(T::real);
    const hn::Rebind<Part, D> d;
    hn::Vec<decltype(d)> real;
    hn::Vec<decltype(d)> imag;
    hn::LoadInterleaved2(d, reinterpret_cast<const Part*>(from), real, imag);
    return Parts<Vector<Lane>, 2>{{Promote<Lane>(real), Promote<Lane>(imag)}};
  } else if constexpr (FloatElement<T> && std::integral<Lane>) {
    static_assert(sizeof(T) == sizeof(Lane));
    return hn::BitCast(
        D(), hn::LoadU(hn::ScalableTag<uint8_t>(), reinterpret_cast<const uint8_t*>(from)));
  } else if constexpr (std::same_as<T, Bool>) {
    const hn::Rebind<uint8_t, D> d;
    return Promote<Lane>(
        hn::Min(hn::LoadU(d, reinterpret_cast<const uint8_t*>(from)), hn::Set(d, 1)));
  } else if constexpr (std::same_as<T, Float16>) {
    return Promote<Lane>(LoadFloat16(hn::Rebind<float, D>(), from));
  } else if constexpr (std::same_as<T, BFloat16>) {
    const auto bits = hn::LoadU(hn::Rebind<uint16_t, D>(), reinterpret_cast<const uint16_t*>(from));
    return Promote<Lane>(hn::BitCast(
        hn::Rebind<float, D>(), hn::ShiftLeft<16>(hn::PromoteTo(hn::Rebind<uint32_t, D>(), bits))));
  } else {
    return Promote<Lane>(hn::LoadU(hn::Rebind<T, D>(), from));
  }
}

#endif  // HWY_NAMESPACE

}  // namespace oneflow::kernels::OF_LANES
OF_AFTER_LANES();

#endif  // ONEFLOW_USER_KERNELS_SIMD_LOAD_INL_H_
