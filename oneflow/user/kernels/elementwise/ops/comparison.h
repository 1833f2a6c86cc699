// Elementwise comparisons and predicates. There is no Greater: `a > b` is computed as `b < a`.
#ifndef ONEFLOW_USER_KERNELS_ELEMENTWISE_OPS_COMPARISON_H_
#define ONEFLOW_USER_KERNELS_ELEMENTWISE_OPS_COMPARISON_H_

#include <limits>
#include <type_traits>

#include "oneflow/user/kernels/elementwise/map.h"
#include "oneflow/user/kernels/elementwise/numbers.h"

namespace oneflow::kernels::ops {

struct Equal {
  template <Number T>
  OF_HOST_DEVICE static Bool Apply(T a, T b) {
    return {Same(a, b)};
  }
};

struct NotEqual {
  template <Number T>
  OF_HOST_DEVICE static Bool Apply(T a, T b) {
    return {!Same(a, b)};
  }
};

struct Less {
  template <Real T>
  OF_HOST_DEVICE static Bool Apply(T a, T b) {
    return {a < b};
  }
};

struct LessEqual {
  template <Real T>
  OF_HOST_DEVICE static Bool Apply(T a, T b) {
    return {a <= b};
  }
};

// Compares an integer with a float exactly, though neither type holds all values of the other.
// `accepted` has a bit for each outcome that gives true.
struct CompareMixed {
  enum Outcome : uint8_t { kLess = 1, kEqual = 2, kGreater = 4, kUnordered = 8 };

  template <Integer T>
    requires(sizeof(T) == 8)
  OF_HOST_DEVICE static Bool Apply(T a, double b, uint8_t accepted) {
    const auto rounded = static_cast<double>(a);
    const bool is_tie = (rounded == b) & (b < (std::is_signed_v<T> ? 0x1p63 : 0x1p64));
    const auto whole = static_cast<T>(is_tie ? b : 0);
    const bool is_less = is_tie ? a < whole : rounded <= b;
    const bool is_greater = is_tie ? a > whole : rounded > b;
    const int outcome = is_less ? kLess : is_greater ? kGreater : is_tie ? kEqual : kUnordered;
    return {(outcome & accepted) != 0};
  }
};

// The same for a uint64 and an int64.
struct CompareWithSigned {
  template <std::same_as<uint64_t> T>
  OF_HOST_DEVICE static Bool Apply(T a, int64_t b, uint8_t accepted) {
    const auto bits = static_cast<T>(b);
    const int outcome = (b < 0) | (a > bits) ? CompareMixed::kGreater
                        : a < bits           ? CompareMixed::kLess
                                             : CompareMixed::kEqual;
    return {(outcome & accepted) != 0};
  }
};

struct IsNan {
  template <Inexact T>
  OF_HOST_DEVICE static Bool Apply(T a) {
    return {!Same(a, a)};
  }
};

struct IsInf {
  template <Inexact T>
  OF_HOST_DEVICE static Bool Apply(T a) {
    if constexpr (Float<T>) {
      return {std::fabs(a) > std::numeric_limits<T>::max()};
    } else {
      return {static_cast<uint8_t>(Apply(a.real).byte | Apply(a.imag).byte)};
    }
  }
};

struct IsFinite {
  template <Inexact T>
  OF_HOST_DEVICE static Bool Apply(T a) {
    return {Same(Minus(a, a), T{})};
  }
};

template <bool kNansMatch>
struct Closeness {
  template <typename T>
    requires(Integer<T> && sizeof(T) == 8) || Inexact<T>
  OF_HOST_DEVICE static Bool Apply(T a, T b, std::conditional_t<Integer<T>, double, PartOf<T>> rtol,
                                   decltype(rtol) atol) {
    if constexpr (Integer<T>) {
      const auto distance = static_cast<uint64_t>(a < b ? Minus(b, a) : Minus(a, b));
      return {a == b ||
              static_cast<double>(distance) <= atol + rtol * std::fabs(static_cast<double>(b))};
    } else {
      const auto distance = MagnitudeOf(Minus(a, b));
      const bool is_near = (distance <= atol + rtol * MagnitudeOf(b)) & (distance - distance == 0);
      const bool are_nans = kNansMatch & !Same(a, a) & !Same(b, b);
      return {static_cast<uint8_t>(Same(a, b) | is_near | are_nans)};
    }
  }
};
struct IsClose : Closeness<false> {};
struct IsCloseOrBothNan : Closeness<true> {};

}  // namespace oneflow::kernels::ops

#endif  // ONEFLOW_USER_KERNELS_ELEMENTWISE_OPS_COMPARISON_H_
