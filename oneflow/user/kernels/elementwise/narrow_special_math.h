// The special functions and their derivatives, for arguments and results of float32 or narrower.
// They compute in float64, to about nine digits, and without branches, so that they vectorize.
#ifndef ONEFLOW_USER_KERNELS_ELEMENTWISE_NARROW_SPECIAL_MATH_H_
#define ONEFLOW_USER_KERNELS_ELEMENTWISE_NARROW_SPECIAL_MATH_H_

#include "oneflow/user/kernels/elementwise/special_fits.h"
#include "oneflow/user/kernels/elementwise/special_math.h"

namespace oneflow::kernels::ops::narrow_special_math {

using special_math::kNan;
using special_math::kPi;

// Keeps a NaN.
OF_HOST_DEVICE double AtMost(double x, double most) { return x > most ? most : x; }

// e^x for x >= 0. Past float32's range squared, it stops growing.
OF_HOST_DEVICE double Growth(double x) { return InlineExp(AtMost(x, 400)); }

// The gamma functions step their argument up by this much, to where Stirling's series is accurate.
inline constexpr int kGammaSteps = 8;

OF_HOST_DEVICE double LogGamma(double x) {
  const double y = x < 0 ? 1 - x : x;
  double product = y;
  OF_UNROLL
  for (int k = 1; k < kGammaSteps; ++k) product *= y + k;
  const double z = y < kGammaSteps ? y + kGammaSteps : y;
  const double t = 1 / z;
  const double series = Polynomial(t * t, {1.0 / 12, -1.0 / 360, 1.0 / 1260, -1.0 / 1680,
                                           1.0 / 1188, -691.0 / 360360, 1.0 / 156});
  constexpr double kLogRootOfTwoPi = 0.91893853320467274;
  const double stirling = (z - 0.5) * InlineLog(z) - z + (kLogRootOfTwoPi + t * series);
  const double mirror = x < 0 ? kPi / std::fabs(InlineSinPi(x - std::rint(x))) : 1;
  const double log = stirling - InlineLog((y < kGammaSteps ? product : 1) * mirror);
  return y == HUGE_VAL ? y : (x == 1) | (x == 2) ? 0 : x < 0 ? -log : log;
}

// The sum of (y + k)^-kPower over the steps, as one fraction.
template <int kPower>
OF_HOST_DEVICE double SumOfSteps(double y) {
  double top = 1;
  double bottom = kPower == 1 ? y : y * y;
  OF_UNROLL
  for (int k = 1; k < kGammaSteps; ++k) {
    const double factor = kPower == 1 ? y + k : (y + k) * (y + k);
    top = std::fma(top, factor, bottom);
    bottom *= factor;
  }
  return y < kGammaSteps ? top / bottom : 0;
}

OF_HOST_DEVICE double Digamma(double x) {
  const double y = x < 0 ? 1 - x : x;
  const double z = y < kGammaSteps ? y + kGammaSteps : y;
  const double t = 1 / z;
  const double series = Polynomial(
      t * t, {1.0 / 12, -1.0 / 120, 1.0 / 252, -1.0 / 240, 1.0 / 132, -691.0 / 32760, 1.0 / 12});
  const double value = InlineLog(z) - t * (0.5 + t * series) - SumOfSteps<1>(y);
  const double r = x - std::rint(x);
  const double mirror = kPi * InlineSinPi(0.5 - std::fabs(r)) / InlineSinPi(r);
  return x < 0 ? (r == 0 ? kNan : value - mirror) : value;
}

OF_HOST_DEVICE double Trigamma(double x) {
  const double y = x < 0 ? 1 - x : x;
  const double t = 1 / (y < kGammaSteps ? y + kGammaSteps : y);
  const double series = Polynomial(t * t, {1.0 / 6, -1.0 / 30, 1.0 / 42, -1.0 / 30, 5.0 / 66});
  const double value = t * (1 + t * (0.5 + t * series)) + SumOfSteps<2>(y);
  const double sine = InlineSinPi(x - std::rint(x));
  return x < 0 ? kPi * kPi / (sine * sine) - value : value;
}

// The variables of special_fits.h for the size of x.
struct HalfLine {
  OF_HOST_DEVICE explicit HalfLine(double x)
      : size(AtMost(std::fabs(x), 1e120)),
        u(special_fits::kBend / (special_fits::kBend + size)),
        t(2 * u - 1) {}

  double size;
  double u;
  double t;
};

// The same for the inverse of erf, given 1 - x^2.
struct Tails {
  OF_HOST_DEVICE explicit Tails(double rest)
      : reach(std::sqrt(1 - InlineLog(rest) / special_fits::kInverseErfShift)), u(1 / reach) {
    constexpr double kLeast = special_fits::kInverseErfLeast;
    t = std::fma(u, 2 / (1 - kLeast), -(1 + kLeast) / (1 - kLeast));
  }

  double reach;
  double u;
  double t;
};

OF_HOST_DEVICE double ErfInv(double x, double rest) {
  const Tails at(rest);
  // At an infinite reach, t is outside the fit, whose sign may then be wrong.
  return x * at.reach * std::fabs(special_fits::ErfInv(at.t));
}

OF_HOST_DEVICE double ErfInvSlope(double rest) {
  const Tails at(rest);
  return rest == 0 ? HUGE_VAL : special_fits::ErfInvSlope(at.t) * at.u / rest;
}

OF_HOST_DEVICE double ErfcxOfSize(double x) {
  const HalfLine at(x);
  return special_fits::Erfcx(at.t) * at.u;
}

OF_HOST_DEVICE double Erfcx(double x) {
  const double mirrored = ErfcxOfSize(x);
  const double grown = 2 * Growth(x * x) - mirrored;
  return x < 0 ? grown : mirrored;
}

OF_HOST_DEVICE double ErfcxSlope(double x) {
  const HalfLine at(x);
  const double mirrored = special_fits::ErfcxSlope(at.t) * (at.u * at.u);
  const double grown = std::fma(4 * x, InlineExp2(std::numbers::log2e * x * x), mirrored);
  return x < 0 ? grown : mirrored;
}

OF_HOST_DEVICE double Ndtr(double x) {
  const double tail = ErfcxOfSize(x * (1 / std::numbers::sqrt2)) * InlineExp(-0.5 * x * x) / 2;
  return x > 0 ? 1 - tail : x == 0 ? 0.5 : tail;
}

// The modified Bessel function of order 0 or 1, times exp(-|x|).
OF_HOST_DEVICE double ScaledBesselI(int order, double x) {
  const HalfLine at(x);
  const double even = special_fits::I0e(at.t);
  const double odd = special_fits::I1e(at.t) * std::copysign(at.size * at.u, x);
  return (order == 0 ? even : odd) * std::sqrt(at.u);
}

OF_HOST_DEVICE double I0eSlope(double x) {
  const HalfLine at(x);
  const double slope = special_fits::I0eSlope(at.t) * at.u * std::sqrt(at.u);
  return x == 0 ? 0 : x < 0 ? -slope : slope;
}

OF_HOST_DEVICE double I1eSlope(double x) {
  const HalfLine at(x);
  return special_fits::I1eSlope(at.t) * ((special_fits::kI1ePeak - at.size) * at.u) * at.u *
         std::sqrt(at.u);
}

OF_HOST_DEVICE double I1Slope(double x) {
  const HalfLine at(x);
  const double scaled =
      (special_fits::I0e(at.t) - special_fits::I1e(at.t) * at.u) * std::sqrt(at.u);
  return scaled * Growth(at.size);
}

OF_HOST_DEVICE double SincSlope(double x) {
  const double whole = std::rint(x);
  const double sign = whole / 2 == std::floor(whole / 2) ? 1 : -1;
  const double angle = kPi * x;
  const double far = sign *
                     (InlineSinPi(0.5 - std::fabs(x - whole)) * angle - InlineSinPi(x - whole)) /
                     (angle * x);
  const double near = kPi * angle * Polynomial(angle * angle, {-1.0 / 3, 1.0 / 30, -1.0 / 840});
  return std::fabs(x) < 0.01 ? near : far;
}

}  // namespace oneflow::kernels::ops::narrow_special_math

#endif  // ONEFLOW_USER_KERNELS_ELEMENTWISE_NARROW_SPECIAL_MATH_H_
