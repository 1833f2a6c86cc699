// An exponential for kernels that are written for scalars. Unlike a call of the math library, it
// does not stop the compiler from vectorizing their loops.
#ifndef ONEFLOW_USER_KERNELS_SIMD_INLINE_EXP_H_
#define ONEFLOW_USER_KERNELS_SIMD_INLINE_EXP_H_

#include <bit>
#include <cmath>
#include <limits>
#include <numbers>

#include "oneflow/core/common/element.h"

namespace oneflow::kernels {

// Returns e^x within 2 ULP, for NaN or any x whose result is finite and below half the largest T.
// On the CPU, a subnormal result is flushed to 0.
template <std::floating_point T>
OF_HOST_DEVICE T InlineExp(T x) {
#ifdef __CUDA_ARCH__
  return std::exp(x);
#else
  using Limits = std::numeric_limits<T>;
  using Bits = std::make_unsigned_t<SignedOfSize<sizeof(T)> >;
  // x = n ln 2 + r. Adding `rounder` leaves n, plus the exponent's bias, in the low bits.
  constexpr T kRounder = (Bits{3} << (Limits::digits - 2)) + Limits::max_exponent - 1;
  constexpr T kLn2 = std::numbers::ln2_v<T>;
  constexpr T kLn2Error = sizeof(T) == 4 ? -0x1.05c61p-29 : 0x1.abc9e3b39803fp-56;
  const T rounded = std::fma(x, std::numbers::log2e_v<T>, kRounder);
  const T n = rounded - kRounder;
  const T r = std::fma(n, -kLn2Error, std::fma(n, -kLn2, x));
  constexpr int kDegree = sizeof(T) == 4 ? 7 : 13;
  double coefficient = sizeof(T) == 4 ? 1.0 / 5040 : 1.0 / 6227020800;  // 1 / kDegree!
  auto series = static_cast<T>(coefficient);
  OF_UNROLL
  for (int k = kDegree; k > 0; --k)
    series = std::fma(series, r, k > 2 ? static_cast<T>(coefficient *= k) : T{1});
  const T power = std::bit_cast<T>(std::bit_cast<Bits>(rounded) << (Limits::digits - 1));
  return x < (Limits::min_exponent - 1) * kLn2 ? T{0} : series * power;
#endif
}

}  // namespace oneflow::kernels

#endif  // ONEFLOW_USER_KERNELS_SIMD_INLINE_EXP_H_
