// The concepts that say which dtypes an elementwise op supports, and basic arithmetic that works on
// integers, floats and complex numbers alike.
#ifndef ONEFLOW_USER_KERNELS_ELEMENTWISE_NUMBERS_H_
#define ONEFLOW_USER_KERNELS_ELEMENTWISE_NUMBERS_H_

#include <cmath>
#include <concepts>
#include <cstdint>
#include <type_traits>

#include "oneflow/core/common/element.h"

namespace oneflow::kernels::ops {

template <typename T>
concept Integer = std::integral<T>;
template <typename T>
concept Float = std::floating_point<T>;
template <typename T>
concept Real = Integer<T> || Float<T>;
template <typename T>
concept Inexact = Float<T> || ComplexElement<T>;
template <typename T>
concept Number = Integer<T> || Inexact<T>;
template <typename T>
concept Logical = std::same_as<T, Bool>;

template <Number T>
using PartOf =
    std::conditional_t<ComplexElement<T>, std::conditional_t<sizeof(T) == 8, float, double>, T>;

// The accumulator type for sums and products of T. A bool counts as 0 or 1.
template <typename T>
using Total = std::conditional_t<ComplexElement<T>, Complex<double>,
                                 std::conditional_t<FloatElement<T>, double, int64_t>>;

// The type to do arithmetic on T in. It is unsigned for integers, so that overflow wraps.
template <Real T>
using Wrapped =
    std::conditional_t<Float<T>, T, std::conditional_t<sizeof(T) == 8, uint64_t, uint32_t>>;

// clang-format off
template <Real T> OF_HOST_DEVICE T Plus(T a, T b) { return T(Wrapped<T>(a) + Wrapped<T>(b)); }
template <Real T> OF_HOST_DEVICE T Minus(T a, T b) { return T(Wrapped<T>(a) - Wrapped<T>(b)); }
template <Real T> OF_HOST_DEVICE T Times(T a, T b) { return T(Wrapped<T>(a) * Wrapped<T>(b)); }
template <Real T> OF_HOST_DEVICE T Negated(T a) { return T(-Wrapped<T>(a)); }
template <Float T> OF_HOST_DEVICE T Over(T a, T b) { return a / b; }
template <Real T> OF_HOST_DEVICE bool Same(T a, T b) { return a == b; }
// clang-format on

template <typename T>
OF_HOST_DEVICE Complex<T> Plus(Complex<T> a, Complex<T> b) {
  return {a.real + b.real, a.imag + b.imag};
}

template <typename T>
OF_HOST_DEVICE Complex<T> Minus(Complex<T> a, Complex<T> b) {
  return {a.real - b.real, a.imag - b.imag};
}

// A product that is rounded before it is added to anything. Despite -ffp-contract=off, GCC 12 would
// fuse those of a complex product in some iterations of a loop, and not in others.
template <Float T>
OF_HOST_DEVICE T RoundedProduct(T a, T b) {
#if !defined(__CUDACC__) && __has_builtin(__builtin_assoc_barrier)
  return __builtin_assoc_barrier(a * b);
#else
  return a * b;
#endif
}

template <typename T>
OF_HOST_DEVICE Complex<T> Times(Complex<T> a, Complex<T> b) {
  return {RoundedProduct(a.real, b.real) - RoundedProduct(a.imag, b.imag),
          RoundedProduct(a.real, b.imag) + RoundedProduct(a.imag, b.real)};
}

template <typename T>
OF_HOST_DEVICE Complex<T> Negated(Complex<T> a) {
  return {-a.real, -a.imag};
}

// Divides by Smith's method, which avoids the overflow and underflow of squaring the divisor.
template <typename T>
OF_HOST_DEVICE Complex<T> Over(Complex<T> a, Complex<T> b) {
  const bool is_steep = std::fabs(b.real) < std::fabs(b.imag);
  // Multiplying both numbers by -i makes the divisor's real part the larger one.
  const Complex<T> top = {is_steep ? a.imag : a.real, is_steep ? -a.real : a.imag};
  const Complex<T> bottom = {is_steep ? b.imag : b.real, is_steep ? -b.real : b.imag};
  const T slope = bottom.imag == 0 ? T{0} : bottom.imag / bottom.real;
  const T scale = bottom.real + bottom.imag * slope;
  return {(top.real + top.imag * slope) / scale, (top.imag - top.real * slope) / scale};
}

template <typename T>
OF_HOST_DEVICE bool Same(Complex<T> a, Complex<T> b) {
  return (a.real == b.real) & (a.imag == b.imag);
}

template <Number T>
OF_HOST_DEVICE PartOf<T> MagnitudeOf(T a) {
  if constexpr (std::same_as<T, Complex<float>>) {
    const double real = a.real;
    const double imag = a.imag;
    const bool is_infinite = (std::fabs(real) == HUGE_VAL) | (std::fabs(imag) == HUGE_VAL);
    return static_cast<float>(is_infinite ? HUGE_VAL : std::sqrt(real * real + imag * imag));
  } else if constexpr (ComplexElement<T>) {
    return std::hypot(a.real, a.imag);
  } else if constexpr (Float<T>) {
    return std::fabs(a);
  } else if constexpr (std::is_signed_v<T>) {
    return a < 0 ? Negated(a) : a;
  } else {
    return a;
  }
}

template <Integer T>
OF_HOST_DEVICE bool IsNegative(T a) {
  if constexpr (std::is_signed_v<T>) {
    return a < 0;
  } else {
    return false;
  }
}

}  // namespace oneflow::kernels::ops

#endif  // ONEFLOW_USER_KERNELS_ELEMENTWISE_NUMBERS_H_
