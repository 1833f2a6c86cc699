// Philox4x32-10, from Salmon, Moraes, Dror and Shaw, "Parallel random numbers: as easy as 1, 2, 3"
// (2011). It is counter-based, so any thread on any device can generate any part of a stream.

#ifndef ONEFLOW_USER_KERNELS_GENERATE_PHILOX_H_
#define ONEFLOW_USER_KERNELS_GENERATE_PHILOX_H_

#include <array>
#include <cstdint>

#include "oneflow/core/common/host_device.h"

namespace oneflow::kernels {

OF_HOST_DEVICE std::array<uint32_t, 4> Philox(uint64_t key, uint64_t counter_low,
                                              uint64_t counter_high) {
  const auto low = [](uint64_t x) { return static_cast<uint32_t>(x); };
  const auto high = [](uint64_t x) { return static_cast<uint32_t>(x >> 32); };
  std::array<uint32_t, 4> x = {low(counter_low), high(counter_low), low(counter_high),
                               high(counter_high)};
  OF_UNROLL
  for (uint32_t round = 0; round < 10; ++round) {
    const uint64_t first = uint64_t{0xD2511F53} * x[0];
    const uint64_t second = uint64_t{0xCD9E8D57} * x[2];
    x = {high(second) ^ x[1] ^ (low(key) + round * 0x9E3779B9U), low(second),
         high(first) ^ x[3] ^ (high(key) + round * 0xBB67AE85U), low(first)};
  }
  return x;
}

}  // namespace oneflow::kernels

#endif  // ONEFLOW_USER_KERNELS_GENERATE_PHILOX_H_
