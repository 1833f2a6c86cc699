// Elementwise functions of other bases than e, and combinations of logarithms.
#ifndef ONEFLOW_USER_KERNELS_ELEMENTWISE_OPS_LOGARITHM_H_
#define ONEFLOW_USER_KERNELS_ELEMENTWISE_OPS_LOGARITHM_H_

#include <numbers>

#include "oneflow/user/kernels/elementwise/libmvec.h"
#include "oneflow/user/kernels/elementwise/map.h"
#include "oneflow/user/kernels/elementwise/math_function.h"
#include "oneflow/user/kernels/simd/inline_exp.h"

namespace oneflow::kernels::ops {

struct Log10 : MathFunction {
  OF_APPLY_MATH_FUNCTION(log10)
  OF_LIBMVEC_UNARY(log10)
};

struct Exp2 : MathFunction {
  OF_APPLY_MATH_FUNCTION(exp2)
  OF_LIBMVEC_UNARY(exp2)
};

// In the base whose natural logarithm is `rate`.
struct LogAddExp : MathFunction {
  template <Float T>
  OF_HOST_DEVICE static T Apply(T a, T b, T rate) {
    const T gap = a == b ? 0 : std::fabs(a - b);
    return (a < b ? b : a) + std::log1p(std::exp(-gap * rate)) / rate;
  }
};

struct LogAddExpGrad {
  template <Float T>
  OF_HOST_DEVICE static T Apply(T grad, T a, T b, double rate) {
    const double lead = a == b ? 0 : (static_cast<double>(a) - b) * rate;
    const double small = InlineExp(-std::fabs(lead));
    return static_cast<T>(grad * (lead < 0 ? small : 1) / (1 + small));
  }
};

struct XLogY : MathFunction {
  template <Float T>
  OF_HOST_DEVICE static T Apply(T x, T y) {
    return x == 0 && !oneflow::IsNan(y) ? 0 : x * std::log(y);
  }
};

}  // namespace oneflow::kernels::ops

#endif  // ONEFLOW_USER_KERNELS_ELEMENTWISE_OPS_LOGARITHM_H_
