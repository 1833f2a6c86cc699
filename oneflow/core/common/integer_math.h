// Rounding and division of counts. No argument may be negative, and no divisor may be 0.

#ifndef ONEFLOW_CORE_COMMON_INTEGER_MATH_H_
#define ONEFLOW_CORE_COMMON_INTEGER_MATH_H_

#include <bit>
#include <cstdint>

#include "oneflow/core/common/host_device.h"

namespace oneflow {

OF_HOST_DEVICE constexpr int64_t CeilDiv(int64_t a, int64_t b) { return a / b + (a % b != 0); }

constexpr int64_t RoundUp(int64_t a, int64_t multiple) { return CeilDiv(a, multiple) * multiple; }

constexpr int64_t CeilPowerOfTwo(int64_t a) {
  return static_cast<int64_t>(std::bit_ceil(static_cast<uint64_t>(a)));
}

// Returns 1 for 0.
constexpr int64_t FloorPowerOfTwo(int64_t a) {
  return static_cast<int64_t>(std::bit_floor(static_cast<uint64_t>(a) | 1));
}

}  // namespace oneflow

#endif  // ONEFLOW_CORE_COMMON_INTEGER_MATH_H_
