// Division by a number that is fixed for a launch. A general one costs a GPU up to a hundred
// instructions.
#ifndef ONEFLOW_USER_KERNELS_ITERATION_DIVISION_H_
#define ONEFLOW_USER_KERNELS_ITERATION_DIVISION_H_

#include <bit>
#include <cstdint>

#include "oneflow/core/common/host_device.h"

namespace oneflow::kernels {

// Granlund and Montgomery's method. For n in [0, 2^63), n / value equals (the high 64 bits of
// n * magic, plus n) >> shift.
struct Divisor {
  // Requires value >= 1.
  static Divisor Of(int64_t value) {
    const auto divisor = static_cast<uint64_t>(value);
    const auto shift = static_cast<int>(std::bit_width(divisor - 1));
    const __uint128_t excess = (uint64_t{1} << shift) - divisor;
    return {value, static_cast<uint64_t>((excess << 64) / divisor + 1), shift};
  }

  OF_HOST_DEVICE int64_t QuotientOf(int64_t n) const {
    const auto bits = static_cast<uint64_t>(n);
#ifdef __CUDA_ARCH__
    const uint64_t high = __umul64hi(bits, magic);
#else
    const auto high = static_cast<uint64_t>(static_cast<__uint128_t>(bits) * magic >> 64);
#endif
    return static_cast<int64_t>((high + bits) >> shift);
  }

  // Replaces `n` by the quotient, and returns the remainder.
  OF_HOST_DEVICE int64_t TakeRemainder(int64_t& n) const {
    const int64_t whole = n;
    n = QuotientOf(whole);
    return whole - n * value;
  }

  int64_t value;
  uint64_t magic;
  int shift;
};

}  // namespace oneflow::kernels

#endif  // ONEFLOW_USER_KERNELS_ITERATION_DIVISION_H_
