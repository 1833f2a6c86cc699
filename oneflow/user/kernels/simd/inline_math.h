// Like inline_exp.h: float64 functions without a call or a branch, so that loops over them
// vectorize.
#ifndef ONEFLOW_USER_KERNELS_SIMD_INLINE_MATH_H_
#define ONEFLOW_USER_KERNELS_SIMD_INLINE_MATH_H_

#include "oneflow/user/kernels/simd/inline_exp.h"

namespace oneflow::kernels {

// The coefficients start with the constant one. The even and the odd powers are summed apart, which
// halves the chain of dependent operations.
template <size_t kTerms>
OF_HOST_DEVICE double Polynomial(double t, const double (&coefficients)[kTerms]) {
  static_assert(kTerms >= 2);
  double sums[2] = {};
#ifdef __CUDA_ARCH__
#pragma unroll
#elif !defined(__CUDACC__)
#pragma GCC unroll 64
#endif
  for (size_t k = kTerms; k > 0; --k) {
    double& sum = sums[(k - 1) % 2];
    sum = k + 2 > kTerms ? coefficients[k - 1] : std::fma(sum, t * t, coefficients[k - 1]);
  }
  return std::fma(sums[1], t, sums[0]);
}

// Returns the logarithm within 3 ULP, for any x that is not subnormal.
OF_HOST_DEVICE double InlineLog(double x) {
  // x = 2^n m, where m is from sqrt(1/2) to sqrt(2).
  constexpr auto kRootOfHalf = std::bit_cast<uint64_t>(std::numbers::sqrt2 / 2);
  constexpr auto kOne = std::bit_cast<uint64_t>(1.0);
  constexpr uint64_t kMantissa = (uint64_t{1} << 52) - 1;
  const uint64_t bits = std::bit_cast<uint64_t>(x) + (kOne - kRootOfHalf);
  const double n =
      std::bit_cast<double>(bits >> 52 | std::bit_cast<uint64_t>(0x1p52)) - (0x1p52 + 1023);
  const auto m = std::bit_cast<double>((bits & kMantissa) + kRootOfHalf);
  const double f = (m - 1) / (m + 1);
  const double series = Polynomial(f * f, {2.0, 2.0 / 3, 2.0 / 5, 2.0 / 7, 2.0 / 9, 2.0 / 11,
                                           2.0 / 13, 2.0 / 15, 2.0 / 17, 2.0 / 19});
  const double log = std::fma(n, std::numbers::ln2, f * series);
  const double special = x == 0 ? -HUGE_VAL : x < 0 ? std::numeric_limits<double>::quiet_NaN() : x;
  return (x > 0) & (x < HUGE_VAL) ? log : special;
}

// Returns sin(pi x) for |x| <= 1/2.
OF_HOST_DEVICE double InlineSinPi(double x) {
  const double angle = std::numbers::pi * x;
  return angle * Polynomial(angle * angle, {1.0, -1.0 / 6, 1.0 / 120, -1.0 / 5040, 1.0 / 362880,
                                            -1.0 / 39916800, 1.0 / 6227020800, -1.0 / 1307674368000,
                                            1.0 / 355687428096000, -1.0 / 121645100408832000.0});
}

// Returns 2^x within 1 ULP of float32, and exactly for an integer. x is first clamped to where the
// product with two float32 numbers may still be a float32.
OF_HOST_DEVICE double InlineExp2(double x) {
  constexpr double kLimit = 600;
  constexpr double kRounder = 0x1.8p52 + 1023;
  const double bounded = x > kLimit ? kLimit : x < -kLimit ? -kLimit : x;
  const double rounded = bounded + kRounder;
  const double r = (bounded - (rounded - kRounder)) * std::numbers::ln2;
  return std::bit_cast<double>(std::bit_cast<uint64_t>(rounded) << 52) *
         Polynomial(r, {1.0, 1.0, 1.0 / 2, 1.0 / 6, 1.0 / 24, 1.0 / 120, 1.0 / 720, 1.0 / 5040});
}

}  // namespace oneflow::kernels

#endif  // ONEFLOW_USER_KERNELS_SIMD_INLINE_MATH_H_
