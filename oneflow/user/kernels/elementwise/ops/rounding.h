// Elementwise rounding, and the divisions that round their quotient. An integer divisor of 0 gives
// 0 here; the functors check for it and raise the error.
#ifndef ONEFLOW_USER_KERNELS_ELEMENTWISE_OPS_ROUNDING_H_
#define ONEFLOW_USER_KERNELS_ELEMENTWISE_OPS_ROUNDING_H_

#include <limits>

#include "oneflow/user/kernels/elementwise/map.h"
#include "oneflow/user/kernels/elementwise/numbers.h"

namespace oneflow::kernels::ops {

struct Floor {
  template <Float T>
  OF_HOST_DEVICE static T Apply(T a) {
    return std::floor(a);
  }
};

struct Ceil {
  template <Float T>
  OF_HOST_DEVICE static T Apply(T a) {
    return std::ceil(a);
  }
};

struct Trunc {
  template <Float T>
  OF_HOST_DEVICE static T Apply(T a) {
    return std::trunc(a);
  }
};

// Ties go to even.
struct Round {
  template <Float T>
  OF_HOST_DEVICE static T Apply(T a) {
    return std::nearbyint(a);
  }
};

// Rounds to a multiple of `down / up`. One of `up` and `down` is 1.
struct RoundScaled {
  template <Float T>
  OF_HOST_DEVICE static T Apply(T a, T up, T down) {
    const T scaled = a * up / down;
    if (!(std::fabs(scaled) < 1 / std::numeric_limits<T>::epsilon())) return a;
    const T whole = std::nearbyint(scaled);
    return whole == 0 ? whole : whole * down / up;
  }
};

template <typename T>
struct Division {
  T quotient;
  T remainder;
};

// Divides, rounding toward 0. Divisors of 0 and -1 are special cases, since the CPU may trap.
template <Integer T>
OF_HOST_DEVICE Division<T> DivideTruncating(T a, T b) {
  if (b == 0) return {0, 0};
  if (IsNegative(b) && b == static_cast<T>(-1)) return {Negated(a), 0};
  return {static_cast<T>(a / b), static_cast<T>(a % b)};
}

// Converts the result of a truncating division to that of Python's floor division.
template <Real T>
OF_HOST_DEVICE Division<T> RoundDown(Division<T> division, T b) {
  bool overshot;
  if constexpr (Float<T>) {
    overshot = (division.remainder != 0) & ((division.remainder < 0) != (b < 0));
  } else {
    overshot = (division.remainder != 0) & IsNegative(static_cast<T>(division.remainder ^ b));
  }
  return {overshot ? Minus(division.quotient, T{1}) : division.quotient,
          overshot ? Plus(division.remainder, b) : division.remainder};
}

// The base of the ops that `Op::Finish` derives from a truncating division with an exact remainder.
template <typename Op>
struct FromDivision {
  static constexpr int64_t kWork = 32;

  template <Real T>
  OF_HOST_DEVICE static T Apply(T a, T b) {
    if constexpr (Integer<T>) {
      return Op::Finish(DivideTruncating(a, b), b);
    } else {
      return FromRemainder(a, b, std::fmod(a, b));
    }
  }

  // The fast path for small integers. CPUs have vector division only for floating point, and a
  // double represents these quotients accurately enough.
  template <Integer T>
  OF_HOST_DEVICE static bool IsQuick(T a, T b) {
    const auto is_small = [](Wrapped<T> value) {
      return std::is_signed_v<T> ? value + (1U << 30) < (1U << 31) : value < (1U << 30);
    };
    return is_small(a) & is_small(b) & (b != 0);
  }

  template <Integer T>
  OF_HOST_DEVICE static T Quick(T a, T b) {
    const auto top = static_cast<int32_t>(a);
    const auto bottom = static_cast<int32_t>(b);
    const auto quotient = static_cast<int32_t>(static_cast<double>(top) / bottom);
    return static_cast<T>(Op::Finish(Division<int32_t>{quotient, top - quotient * bottom}, bottom));
  }

  // The fast path for floats. Within this range, the truncated quotient is correct or one too
  // large, and an FMA gives the remainder exactly.
  template <Float T>
  OF_HOST_DEVICE static bool IsQuick(T a, T b) {
    constexpr T kLargestQuotient = uint64_t{1} << (kDigits<T> - 2);
    return (std::fabs(a) < std::fabs(b) * kLargestQuotient) &
           (std::fabs(b) <= std::numeric_limits<T>::max());
  }

  template <Float T>
  OF_HOST_DEVICE static T Quick(T a, T b) {
    const T top = std::fabs(a);
    const T bottom = std::fabs(b);
    const T rest = std::fma(-std::trunc(top / bottom), bottom, top);
    return FromRemainder(a, b, std::copysign(rest < 0 ? rest + bottom : rest, a));
  }

  template <Float T>
  OF_HOST_DEVICE static T FromRemainder(T a, T b, T remainder) {
    const T whole = std::copysign(std::nearbyint((a - remainder) / b), a / b);
    return Op::Finish(Division<T>{b == 0 ? a / b : whole, remainder}, b);
  }
};

struct FloorDivide : FromDivision<FloorDivide> {
  template <typename T>
  OF_HOST_DEVICE static T Finish(Division<T> division, T b) {
    return b == 0 ? division.quotient : RoundDown(division, b).quotient;
  }
};

// The result has the sign of the divisor.
struct Remainder : FromDivision<Remainder> {
  template <typename T>
  OF_HOST_DEVICE static T Finish(Division<T> division, T b) {
    return RoundDown(division, b).remainder;
  }
};

// The result has the sign of the dividend.
struct Fmod : FromDivision<Fmod> {
  template <typename T>
  OF_HOST_DEVICE static T Finish(Division<T> division, T /*b*/) {
    return division.remainder;
  }
};

struct TruncDivide {
  template <Real T>
  OF_HOST_DEVICE static T Apply(T a, T b) {
    if constexpr (Integer<T>) {
      return DivideTruncating(a, b).quotient;
    } else {
      return std::trunc(a / b);
    }
  }
};

}  // namespace oneflow::kernels::ops

#endif  // ONEFLOW_USER_KERNELS_ELEMENTWISE_OPS_ROUNDING_H_
