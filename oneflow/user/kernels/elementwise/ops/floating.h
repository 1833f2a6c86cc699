// Elementwise ops on the signs, fractions and special values of floating-point numbers.
#ifndef ONEFLOW_USER_KERNELS_ELEMENTWISE_OPS_FLOATING_H_
#define ONEFLOW_USER_KERNELS_ELEMENTWISE_OPS_FLOATING_H_

#include "oneflow/user/kernels/elementwise/map.h"

#include <bit>
#include <concepts>
#include <type_traits>
#include "oneflow/user/kernels/elementwise/numbers.h"
#include "oneflow/user/kernels/simd/inline_math.h"

namespace oneflow::kernels::ops {

struct CopySign {
  template <Float T>
  OF_HOST_DEVICE static T Apply(T a, T b) {
    return std::copysign(a, b);
  }
};

struct CopySignGrad {
  template <Float T>
  OF_HOST_DEVICE static T Apply(T grad, T a, T b) {
    return grad * (a == 0 ? T{0} : std::copysign(T{1}, a) * std::copysign(T{1}, b));
  }
};

struct SignBit {
  template <Float T>
  OF_HOST_DEVICE static Bool Apply(T a) {
    return {std::copysign(T{1}, a) < 0};
  }
};

struct Frac {
  template <Float T>
  OF_HOST_DEVICE static T Apply(T a) {
    return a - std::trunc(a);
  }
};

struct NanToNum {
  template <Float T>
  OF_HOST_DEVICE static T Apply(T a, T nan, T highest, T lowest) {
    const T number = oneflow::IsNan(a) ? nan : a;
    return std::fabs(a) == HUGE_VALF ? (a > 0 ? highest : lowest) : number;
  }
};

struct Ldexp {
  template <Float T>
  OF_HOST_DEVICE static T Apply(T a, T exponent) {
    if constexpr (sizeof(T) == 4) {
      return static_cast<T>(a * InlineExp2(exponent));
    } else {
      // Any larger shift overflows or underflows, whatever `a` is.
      const T shift = std::fmax(std::fmin(std::rint(exponent), 4096), -4096);
      const T rest = std::fabs(exponent) > 4096 ? 0 : exponent - shift;
      const T scaled = std::ldexp(a, static_cast<int>(shift) - (rest > 0 ? 0 : rest < 0 ? 1 : 0));
      return rest == 0 ? scaled : scaled * std::exp2(rest > 0 ? rest : rest + 1);
    }
  }
  static constexpr int64_t kWork = 32;
};

struct LdexpExponentGrad {
  template <std::same_as<float> T>
  OF_HOST_DEVICE static T Apply(T grad, T a, T exponent) {
    return static_cast<T>(std::numbers::ln2 * grad * a * InlineExp2(exponent));
  }
  static constexpr int64_t kWork = 32;
};

// The mantissa of `a`, or its exponent.
struct Frexp {
  template <Float T>
  OF_HOST_DEVICE static T Apply(T a, Bool gives_exponent) {
    if constexpr (sizeof(T) == 4) {
      // A subnormal number is first scaled to a normal one.
      const bool is_tiny = std::fabs(a) < std::numeric_limits<T>::min();
      const auto bits = std::bit_cast<uint32_t>(is_tiny ? a * 0x1p24F : a);
      const auto exponent =
          static_cast<T>(static_cast<int>(bits >> 23 & 0xFF) - (is_tiny ? 150 : 126));
      const auto mantissa = std::bit_cast<T>((bits & 0x807FFFFF) | 126U << 23);
      const bool is_regular = (a != 0) & (std::fabs(a) < HUGE_VALF);
      return gives_exponent.byte != 0 ? (is_regular ? exponent : 0) : (is_regular ? mantissa : a);
    } else {
      int exponent = 0;
      const T mantissa = std::isfinite(a) ? std::frexp(a, &exponent) : a;
      return gives_exponent.byte != 0 ? exponent : mantissa;
    }
  }
  static constexpr int64_t kWork = 32;
};

// Returns the neighbor of `a` among the values of Stored, on the side of `b`.
template <FloatElement Stored, Float T>
OF_HOST_DEVICE T Neighbor(T a, T b) {
  using Bits = std::make_unsigned_t<SignedOfSize<sizeof(Stored)>>;
  const T start = a == 0 ? std::copysign(T{0}, b) : a;
  const auto bits = std::bit_cast<Bits>(ElementCast<Stored>(start));
  const auto next = static_cast<Bits>((a == 0) | ((a < b) == (a > 0)) ? bits + 1 : bits - 1);
  return (a < b) | (a > b) ? ElementCast<T>(std::bit_cast<Stored>(next)) : a == b ? b : a + b;
}

struct NextAfter {
  template <Float T>
  OF_HOST_DEVICE static T Apply(T a, T b) {
    return Neighbor<T>(a, b);
  }
};

struct NextHalfAfter {
  template <std::same_as<float> T>
  OF_HOST_DEVICE static T Apply(T a, T b, Bool is_bfloat16) {
    return is_bfloat16.byte != 0 ? Neighbor<BFloat16>(a, b) : Neighbor<Float16>(a, b);
  }
  static constexpr int64_t kWork = 8;
};

struct FMax {
  template <Float T>
  OF_HOST_DEVICE static T Apply(T a, T b) {
    return oneflow::IsNan(b) | (a >= b) ? a : b;
  }
};

struct FMin {
  template <Float T>
  OF_HOST_DEVICE static T Apply(T a, T b) {
    return oneflow::IsNan(b) | (a <= b) ? a : b;
  }
};

}  // namespace oneflow::kernels::ops

#endif  // ONEFLOW_USER_KERNELS_ELEMENTWISE_OPS_FLOATING_H_
