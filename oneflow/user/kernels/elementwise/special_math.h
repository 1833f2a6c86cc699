// The special functions that the math libraries of the CPU and of CUDA do not both have, in
// float64. Each takes a bounded number of steps for any argument.
#ifndef ONEFLOW_USER_KERNELS_ELEMENTWISE_SPECIAL_MATH_H_
#define ONEFLOW_USER_KERNELS_ELEMENTWISE_SPECIAL_MATH_H_

#include <cmath>
#include <limits>
#include <numbers>

#include "oneflow/core/common/host_device.h"

namespace oneflow::kernels::ops::special_math {

inline constexpr double kPi = std::numbers::pi;
inline constexpr double kRootPi = 1 / std::numbers::inv_sqrtpi;
inline constexpr double kNan = std::numeric_limits<double>::quiet_NaN();

// sin(pi x), which is exactly 0 at every integer.
OF_HOST_DEVICE double SinPi(double x) {
  const double whole = std::rint(x);
  const double sine = std::sin(kPi * (x - whole));
  return whole / 2 == std::floor(whole / 2) ? sine : -sine;
}

OF_HOST_DEVICE double CosPi(double x) { return SinPi(0.5 - std::fabs(x - 2 * std::rint(x / 2))); }

OF_HOST_DEVICE double LogGamma(double x) {
#ifdef __CUDA_ARCH__
  return std::lgamma(x);
#else
  int sign = 0;  // std::lgamma would write it to a global variable.
  return lgamma_r(x, &sign);
#endif
}

OF_HOST_DEVICE double Digamma(double x) {
  if (x == 0) return std::copysign(HUGE_VAL, -x);
  double result = 0;
  if (x < 0) {
    if (x == std::floor(x)) return kNan;
    result = -kPi * CosPi(x) / SinPi(x);
    x = 1 - x;
  }
  // The terms 1 / x, 1 / (x + 1), ... are added as one fraction, up to where the series is
  // accurate.
  double top = 0;
  double bottom = 1;
  while (x < 10) {
    top = top * x + bottom;
    bottom *= x;
    x += 1;
  }
  const double t = 1 / (x * x);
  const double series =
      1.0 / 12 -
      t * (1.0 / 120 -
           t * (1.0 / 252 - t * (1.0 / 240 - t * (1.0 / 132 - t * (691.0 / 32760 - t / 12)))));
  return result + (std::log(x) - 0.5 / x - t * series - top / bottom);
}

OF_HOST_DEVICE double IntegerPower(double base, int exponent) {
  double result = 1;
  for (; exponent > 1; exponent /= 2, base *= base) result *= exponent % 2 == 1 ? base : 1;
  return result * base;
}

// The sum of (q + k)^-s over k = 0, 1, ..., by the Euler-Maclaurin formula. Requires s > 1, q >= 0.
OF_HOST_DEVICE double HurwitzZeta(int s, double q) {
  double sum = 0;
  while (q < 10 + s) {
    sum += IntegerPower(1 / q, s);
    q += 1;
  }
  const double t = 1 / q;
  // The Bernoulli numbers B(2k), each over (2k)!, weigh the odd derivatives.
  double series = 1.0 / 74724249600;
  const auto add = [&](double coefficient, int order) {
    series = coefficient + series * (s + order) * (s + order + 1) * t * t;
  };
  add(-691.0 / 1307674368000, 11);
  add(1.0 / 47900160, 9);
  add(-1.0 / 1209600, 7);
  add(1.0 / 30240, 5);
  add(-1.0 / 720, 3);
  add(1.0 / 12, 1);
  return sum + IntegerPower(t, s - 1) * (1.0 / (s - 1) + t * (0.5 + series * s * t));
}

// Requires n >= 1.
OF_HOST_DEVICE double Polygamma(int n, double x) {
  const double sign = n % 2 == 1 ? 1 : -1;
  double factor = sign;
  for (int k = 2; k <= n; ++k) factor *= k;
  if (!(x < 0)) return factor * HurwitzZeta(n + 1, std::fabs(x));
  if (x == std::floor(x)) return x == -HUGE_VAL ? kNan : sign * HUGE_VAL;
  // The terms below 0 mirror those from one fraction on, less the tail that has no mirror image.
  const double below = HurwitzZeta(n + 1, std::ceil(x) - x) * sign;
  return factor *
         (below + HurwitzZeta(n + 1, x - std::floor(x)) - HurwitzZeta(n + 1, 1 - x) * sign);
}

// exp(x^2) erfc(x)
OF_HOST_DEVICE double ScaledErfc(double x) {
  if (x < -27) return HUGE_VAL;
  if (x < 26) {
    const double square = x * x;
    return std::exp(square) * (1 + std::fma(x, x, -square)) * std::erfc(x);
  }
  const double t = 0.5 / x / x;
  return (1 - t * (1 - 3 * t * (1 - 5 * t * (1 - 7 * t * (1 - 9 * t * (1 - 11 * t)))))) / kRootPi /
         x;
}

// Requires |y| <= 1/2. Two of Halley's steps refine the start of the power series.
OF_HOST_DEVICE double InverseErfNearZero(double y) {
  const double u = y * (kRootPi / 2);
  double x = u * (1 + u * u * (1.0 / 3 + u * u * (7.0 / 30)));
  for (int step = 0; step < 2; ++step) {
    const double error = (std::erf(x) - y) * (kRootPi / 2) * std::exp(x * x);
    x -= error / (1 + x * error);
  }
  return y == 0 ? y : x;
}

// Requires q <= 1/2. Halley's steps on the logarithm of erfc refine Winitzki's approximation.
OF_HOST_DEVICE double InverseErfcNearZero(double q) {
  if (q <= 0) return q == 0 ? HUGE_VAL : kNan;
  constexpr double kShape = 0.147;
  const double log_q = std::log(q);
  const double log_product = log_q + std::log(2 - q);
  const double t = 2 / (kPi * kShape) + log_product / 2;
  double x = std::sqrt(std::sqrt(t * t - log_product / kShape) - t);
  for (int step = 0; step < 2; ++step) {
    const double scaled = ScaledErfc(x);
    const double run = scaled * (kRootPi / 2);
    const double excess = std::log(scaled) - std::fma(x, x, log_q);
    x += excess * run / (1 + excess * (0.5 - x * run));
  }
  return x;
}

// The modified Bessel function of the first kind, of order 0 or 1, times exp(-x). Requires x >= 0.
OF_HOST_DEVICE double ScaledBesselI(int order, double x) {
  // Beyond this, the asymptotic series reaches the precision of float64 before it diverges.
  constexpr double kLarge = 20;
  const bool is_small = x < kLarge;
  const double ratio = is_small ? x * x / 4 : 0.125 / x;
  double term = 1;
  double sum = 1;
  for (int k = 1; std::fabs(term) > sum * 0x1p-54; ++k) {
    term *=
        is_small ? ratio / (k * (k + order)) : ratio * ((2 * k - 1) * (2 * k - 1) - 4 * order) / k;
    sum += term;
  }
  if (is_small) return sum * (order == 1 ? x / 2 : 1) * std::exp(-x);
  return sum / (std::sqrt(x) * (kRootPi * std::numbers::sqrt2));
}

// value * exp(|x|), which overflows only if the result does.
OF_HOST_DEVICE double Unscaled(double value, double x) {
  const double half = std::exp(std::fabs(x) / 2);
  return half == HUGE_VAL ? std::copysign(half, value) : value * half * half;
}

}  // namespace oneflow::kernels::ops::special_math

#endif  // ONEFLOW_USER_KERNELS_ELEMENTWISE_SPECIAL_MATH_H_
