// Elementwise bit manipulation. On bools, And, Or, Xor and Not are the logical ops.
#ifndef ONEFLOW_USER_KERNELS_ELEMENTWISE_OPS_BITWISE_H_
#define ONEFLOW_USER_KERNELS_ELEMENTWISE_OPS_BITWISE_H_

#include <bit>

#include "oneflow/user/kernels/elementwise/map.h"
#include "oneflow/user/kernels/elementwise/numbers.h"

namespace oneflow::kernels::ops {

template <typename T>
concept Bits = Integer<T> || Logical<T>;

#define OF_APPLY_BITWISE(op)                                        \
  template <Bits T>                                                 \
  OF_HOST_DEVICE static T Apply(T a, T b) {                         \
    if constexpr (Logical<T>) {                                     \
      return {static_cast<uint8_t>((a.byte != 0) op(b.byte != 0))}; \
    } else {                                                        \
      return static_cast<T>(a op b);                                \
    }                                                               \
  }

struct And {
  OF_APPLY_BITWISE(&)
};

struct Or {
  OF_APPLY_BITWISE(|)
};

struct Xor {
  OF_APPLY_BITWISE(^)
};

#undef OF_APPLY_BITWISE

struct Not {
  template <Bits T>
  OF_HOST_DEVICE static T Apply(T a) {
    if constexpr (Logical<T>) {
      return {a.byte == 0};
    } else {
      return static_cast<T>(~a);
    }
  }
};

// A shift count that is negative, or at least the width of T, shifts every bit out.
template <Integer T>
OF_HOST_DEVICE bool KeepsSomeBits(T count) {
  return static_cast<std::make_unsigned_t<T>>(count) < 8 * sizeof(T);
}

struct ShiftLeft {
  template <Integer T>
  OF_HOST_DEVICE static T Apply(T a, T count) {
    return KeepsSomeBits(count) ? static_cast<T>(Wrapped<T>(a) << count) : T{0};
  }
};

struct ShiftRight {
  template <Integer T>
  OF_HOST_DEVICE static T Apply(T a, T count) {
    return static_cast<T>(KeepsSomeBits(count) ? a >> count : -IsNegative(a));
  }
};

// Maps a number to an integer key that sorts in the same order. All NaNs are equal and come last,
// and -0 equals 0. A `flip` of -1 reverses the order, and a `flip` of 0 keeps it.
struct SortKey {
  template <Real T>
    requires(sizeof(T) >= 4)
  OF_HOST_DEVICE static SignedOfSize<sizeof(T)> Apply(T a, SignedOfSize<sizeof(T)> flip) {
    if constexpr (Integer<T>) {
      // Flipping the top bit gives unsigned integers the order of signed ones.
      return static_cast<decltype(flip)>(std::is_signed_v<T> ? a : a ^ ~(~T{0} >> 1)) ^ flip;
    } else {
      using Key = decltype(flip);
      constexpr Key kHighest = std::numeric_limits<Key>::max();
      const Key magnitude = std::bit_cast<Key>(a) & kHighest;
      return (a != a ? kHighest : std::bit_cast<Key>(a) < 0 ? -magnitude : magnitude) ^ flip;
    }
  }
};

}  // namespace oneflow::kernels::ops

#endif  // ONEFLOW_USER_KERNELS_ELEMENTWISE_OPS_BITWISE_H_
