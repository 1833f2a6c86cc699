// The C++ types of tensor elements, and the conversions among them, for every device.

#ifndef ONEFLOW_CORE_COMMON_ELEMENT_H_
#define ONEFLOW_CORE_COMMON_ELEMENT_H_

#include <bit>
#include <concepts>
#include <cstdint>
#include <limits>
#include <type_traits>

#include "oneflow/core/common/host_device.h"

namespace oneflow {

// A bool element: any nonzero byte is true. It is not a C++ bool because memory imported from
// another library may hold bytes other than 0 and 1.
struct Bool {
  uint8_t byte;
};

struct Float16 {
  uint16_t bits;
};

struct BFloat16 {
  uint16_t bits;
};

template <typename T>
struct Complex {
  T real;
  T imag;
};

template <typename T>
concept HalfElement = std::same_as<T, Float16> || std::same_as<T, BFloat16>;

template <typename T>
concept FloatElement = HalfElement<T> || std::floating_point<T>;

template <typename T>
concept ComplexElement = std::same_as<T, Complex<float>> || std::same_as<T, Complex<double>>;

// Few kernels are compiled for these. Most use a signed type with the same bits or more range.
template <typename T>
concept WideUnsignedElement = std::unsigned_integral<T> && sizeof(T) > 1;

// The number of bits of precision, including the implicit leading bit.
template <FloatElement T>
inline constexpr int kDigits = std::same_as<T, Float16>    ? 11
                               : std::same_as<T, BFloat16> ? 8
                                                           : std::numeric_limits<T>::digits;

template <int kSize>
using SignedOfSize = std::conditional_t<kSize <= 2, std::conditional_t<kSize == 1, int8_t, int16_t>,
                                        std::conditional_t<kSize == 4, int32_t, int64_t>>;

template <typename T>
OF_HOST_DEVICE bool IsNan(T value) {
  if constexpr (std::floating_point<T>) {
    return value != value;
  } else {
    static_assert(std::integral<T>);
    return false;
  }
}

namespace detail {

// Selects with a bit mask instead of a branch, so that loops of 16-bit float conversions vectorize.
OF_HOST_DEVICE uint32_t Choose(bool condition, uint32_t yes, uint32_t no) {
  const uint32_t mask = 0U - static_cast<uint32_t>(condition);
  return (yes & mask) | (no & ~mask);
}

constexpr uint32_t kFloatSign = 0x80000000U;
constexpr uint32_t kFloatInfinity = 0x7F800000U;
constexpr uint32_t kFloat16Rebias = (127U - 15U) << 23;

OF_HOST_DEVICE float Widen(Float16 half) {
#ifdef __CUDA_ARCH__
  float wide;
  asm("cvt.f32.f16 %0, %1;" : "=f"(wide) : "h"(half.bits));
  return wide;
#else
  const uint32_t magnitude = half.bits & 0x7FFFU;
  const uint32_t normal = (magnitude << 13) + kFloat16Rebias;
  const float subnormal = static_cast<float>(static_cast<int32_t>(magnitude)) * 0x1p-24F;
  uint32_t bits = Choose(magnitude < 0x0400U, std::bit_cast<uint32_t>(subnormal), normal);
  bits |= Choose(magnitude >= 0x7C00U, kFloatInfinity, 0);
  return std::bit_cast<float>(bits | ((half.bits & 0x8000U) << 16));
#endif
}

OF_HOST_DEVICE float Widen(BFloat16 half) {
  return std::bit_cast<float>(static_cast<uint32_t>(half.bits) << 16);
}

// Drops the low `kBits` bits, rounding to nearest and ties to even.
template <int kBits>
OF_HOST_DEVICE uint32_t ShiftRounding(uint32_t bits) {
  return (bits + ((1U << (kBits - 1)) - 1) + ((bits >> kBits) & 1U)) >> kBits;
}

template <HalfElement Half>
OF_HOST_DEVICE Half Narrow(float value) {
  const uint32_t sign = std::bit_cast<uint32_t>(value) & kFloatSign;
  const uint32_t magnitude = std::bit_cast<uint32_t>(value) ^ sign;
  uint32_t bits;
  if constexpr (std::same_as<Half, BFloat16>) {
    bits = Choose(magnitude > kFloatInfinity, 0x7FC0U, ShiftRounding<16>(magnitude));
  } else {
    // Floats in [0.5, 1) are 2^-24 apart, like float16 subnormals, so adding 0.5 does the rounding.
    const uint32_t subnormal = std::bit_cast<uint32_t>(std::bit_cast<float>(magnitude) + 0.5F) -
                               std::bit_cast<uint32_t>(0.5F);
    bits = Choose(magnitude < std::bit_cast<uint32_t>(0x1p-14F), subnormal,
                  ShiftRounding<13>(magnitude - kFloat16Rebias));
    bits = Choose(magnitude >= std::bit_cast<uint32_t>(0x1p16F), 0x7C00U, bits);
    bits = Choose(magnitude > kFloatInfinity, 0x7E00U, bits);
  }
  return {static_cast<uint16_t>(bits | (sign >> 16))};
}

// Converts to float by truncating, and sets the last bit if the result is inexact. Rounding that
// float to a 16-bit float then equals rounding `value` directly, with no double-rounding error.
OF_HOST_DEVICE float RoundToOdd(double value) {
  const auto nearest = static_cast<float>(value);
  const double back = nearest;
  const bool overshot = __builtin_fabs(back) > __builtin_fabs(value);
  const uint32_t bits = std::bit_cast<uint32_t>(nearest) - static_cast<uint32_t>(overshot);
  return std::bit_cast<float>(bits | static_cast<uint32_t>(back != value));
}

template <std::signed_integral To, std::floating_point From>
OF_HOST_DEVICE To Saturate(From value) {
  constexpr To kLowest = std::numeric_limits<To>::lowest();
  constexpr To kHighest = std::numeric_limits<To>::max();
  constexpr From kLimit = -static_cast<From>(kLowest);
  const From inside = value > -kLimit && value < kLimit ? value : From{0};
  return value >= kLimit ? kHighest : value <= -kLimit ? kLowest : static_cast<To>(inside);
}

}  // namespace detail

// Converts one element, with a defined result for every value. Floats are rounded to nearest, once.
// Integers wrap. A float converted to an integer is truncated and then saturated to the range of
// int32, or of int64 for a target that needs it, or at the top of uint64. A NaN gives 0. A complex
// number converted to a real type loses its imaginary part.
template <typename To, typename From>
OF_HOST_DEVICE To ElementCast(From value) {
  if constexpr (std::same_as<To, From>) {
    return value;
  } else if constexpr (std::same_as<From, Bool>) {
    // This computes `byte != 0`. Written as a comparison, it would compile to a branch.
    return ElementCast<To>(static_cast<uint8_t>((value.byte + 255) >> 8));
  } else if constexpr (HalfElement<From>) {
    return ElementCast<To>(detail::Widen(value));
  } else if constexpr (ComplexElement<From> && ComplexElement<To>) {
    using Part = decltype(To::real);
    return {static_cast<Part>(value.real), static_cast<Part>(value.imag)};
  } else if constexpr (ComplexElement<From> && std::same_as<To, Bool>) {
    return {value.real != 0 || value.imag != 0};
  } else if constexpr (ComplexElement<From>) {
    return ElementCast<To>(value.real);
  } else if constexpr (std::same_as<To, Bool>) {
    return {value != 0};
  } else if constexpr (ComplexElement<To>) {
    return {static_cast<decltype(To::real)>(value), 0};
  } else if constexpr (HalfElement<To> && (std::same_as<From, float> || sizeof(From) <= 2)) {
    return detail::Narrow<To>(static_cast<float>(value));
  } else if constexpr (HalfElement<To>) {
    return detail::Narrow<To>(detail::RoundToOdd(static_cast<double>(value)));
  } else if constexpr (std::integral<To> && std::floating_point<From>) {
    if constexpr (std::same_as<To, uint64_t>) {
      if (value >= From{0x1p63})
        return (To{1} << 63) + static_cast<To>(detail::Saturate<int64_t>(value - From{0x1p63}));
    }
    using Wide = std::conditional_t<(std::numeric_limits<To>::digits > 31), int64_t, int32_t>;
    return static_cast<To>(detail::Saturate<Wide>(value));
  } else {
    return static_cast<To>(value);
  }
}

}  // namespace oneflow

#endif  // ONEFLOW_CORE_COMMON_ELEMENT_H_
