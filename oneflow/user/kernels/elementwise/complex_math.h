// Math functions of complex numbers, built on each device's standard library. They use double
// precision for both complex dtypes, and are not inlined, to keep kernels small.
#ifndef ONEFLOW_USER_KERNELS_ELEMENTWISE_COMPLEX_MATH_H_
#define ONEFLOW_USER_KERNELS_ELEMENTWISE_COMPLEX_MATH_H_

#include "oneflow/user/kernels/elementwise/numbers.h"

#include <numbers>

#ifdef __CUDACC__
#include <cuda/std/complex>
#else
#include <complex>
#endif

namespace oneflow::kernels::ops::complex_math {

#ifdef __CUDACC__
namespace library = ::cuda::std;
#else
namespace library = ::std;
#endif

using Z = Complex<double>;

#define OF_FROM_LIBRARY(ours, name)                                              \
  OF_HOST_DEVICE_CALL inline Z ours(Z z) {                                       \
    const auto result = library::name(library::complex<double>(z.real, z.imag)); \
    return {result.real(), result.imag()};                                       \
  }

OF_FROM_LIBRARY(exp, exp)
OF_FROM_LIBRARY(log, log)
OF_FROM_LIBRARY(sin, sin)
OF_FROM_LIBRARY(cos, cos)

OF_FROM_LIBRARY(asin, asin)
OF_FROM_LIBRARY(acos, acos)
OF_FROM_LIBRARY(atan, atan)
OF_FROM_LIBRARY(sinh, sinh)
OF_FROM_LIBRARY(cosh, cosh)
OF_FROM_LIBRARY(asinh, asinh)
OF_FROM_LIBRARY(acosh, acosh)
OF_FROM_LIBRARY(atanh, atanh)
OF_FROM_LIBRARY(library_sqrt, sqrt)
OF_FROM_LIBRARY(library_tanh, tanh)
#undef OF_FROM_LIBRARY

// CUDA's sqrt and tanh suffer from cancellation, so finite arguments use Kahan's formulas.
OF_HOST_DEVICE_CALL inline Z sqrt(Z z) {
  const double size = std::hypot(z.real, z.imag);
  if (!(0x1p-1000 < size && size < 0x1p1000)) return library_sqrt(z);
  const double larger = std::sqrt((size + std::fabs(z.real)) / 2);
  const double smaller = std::fabs(z.imag) / (2 * larger);
  return z.real >= 0 ? Z{larger, std::copysign(smaller, z.imag)}
                     : Z{smaller, std::copysign(larger, z.imag)};
}

OF_HOST_DEVICE_CALL inline Z tanh(Z z) {
  if (!(std::fabs(z.real) < 20 && z.imag - z.imag == 0)) return library_tanh(z);
  const double tangent = std::tan(z.imag);
  const double sinh = std::sinh(z.real);
  const double beta = 1 + tangent * tangent;
  const double scale = 1 + beta * sinh * sinh;
  return {beta * std::sqrt(1 + sinh * sinh) * sinh / scale, tangent / scale};
}

OF_HOST_DEVICE_CALL inline Z tan(Z z) {
  const Z turned = tanh({-z.imag, z.real});
  return {turned.imag, -turned.real};
}

OF_HOST_DEVICE_CALL inline Z log10(Z z) {
  const Z natural = log(z);
  return {natural.real * std::numbers::log10e, natural.imag * std::numbers::log10e};
}

OF_HOST_DEVICE_CALL inline Z exp2(Z z) {
  return exp({z.real * std::numbers::ln2, z.imag * std::numbers::ln2});
}

// Near 0, expm1 and log1p avoid the cancellation of adding or subtracting 1.
OF_HOST_DEVICE_CALL inline Z expm1(Z z) {
  if (!(std::fabs(z.real) < 1)) return Minus(exp(z), Z{1, 0});
  const double half_sine = std::sin(z.imag / 2);
  return {std::expm1(z.real) * std::cos(z.imag) + (0 - 2 * half_sine * half_sine),  // Never -0.
          std::exp(z.real) * std::sin(z.imag)};
}

OF_HOST_DEVICE_CALL inline Z log1p(Z z) {
  if (!(std::fabs(z.real) + std::fabs(z.imag) < 0.5)) return log({1 + z.real, z.imag});
  return {std::log1p(z.real * (2 + z.real) + z.imag * z.imag) / 2, std::atan2(z.imag, 1 + z.real)};
}

}  // namespace oneflow::kernels::ops::complex_math

#endif  // ONEFLOW_USER_KERNELS_ELEMENTWISE_COMPLEX_MATH_H_
