// Elementwise ops that combine three tensors, and their gradients. float32 is computed in float64.
#ifndef ONEFLOW_USER_KERNELS_ELEMENTWISE_OPS_BLENDING_H_
#define ONEFLOW_USER_KERNELS_ELEMENTWISE_OPS_BLENDING_H_

#include "oneflow/user/kernels/elementwise/map.h"
#include "oneflow/user/kernels/elementwise/math_function.h"

namespace oneflow::kernels::ops {

struct Lerp {
  template <Analytic T>
  OF_HOST_DEVICE static T Apply(T start, T end, T weight) {
    if constexpr (Float<T>) {
      const double gap = static_cast<double>(end) - start;
      const bool is_early = std::fabs(weight) < T{0.5};
      return static_cast<T>((is_early ? start : end) + (is_early ? weight : weight - 1.0) * gap);
    } else {
      const bool is_early = MagnitudeOf(weight) < 0.5;
      return Plus(is_early ? start : end,
                  Times(is_early ? weight : Minus(weight, T{1, 0}), Minus(end, start)));
    }
  }
};

struct AddCMul {
  template <typename T>
    requires Analytic<T> || std::same_as<T, int64_t>
  OF_HOST_DEVICE static T Apply(T input, T a, T b, T value) {
    if constexpr (Float<T>) return static_cast<T>(input + static_cast<double>(value) * a * b);
    return Plus(input, Times(Times(value, a), b));
  }
};

struct AddCDiv {
  template <Analytic T>
  OF_HOST_DEVICE static T Apply(T input, T a, T b, T value) {
    if constexpr (Float<T>) return static_cast<T>(input + static_cast<double>(value) * a / b);
    return Plus(input, Over(Times(value, a), b));
  }
};

struct TimesDifference {
  template <Float T>
  OF_HOST_DEVICE static T Apply(T grad, T a, T b) {
    return static_cast<T>(grad * (static_cast<double>(a) - b));
  }
};

struct TimesRatio {
  template <Float T>
  OF_HOST_DEVICE static T Apply(T grad, T a, T b) {
    return static_cast<T>(static_cast<double>(grad) * a / b);
  }
};

struct ScaledDivisorGrad {
  template <Float T>
  OF_HOST_DEVICE static T Apply(T grad, T dividend, T divisor, T scale) {
    const double inverse = 1.0 / divisor;
    return static_cast<T>(dividend * inverse * -scale * grad * inverse);
  }
};

// a * b - c * d. Narrower floats have exact products in float64.
struct DifferenceOfProducts {
  template <Number T>
    requires(alignof(T) == 8 && !std::same_as<T, uint64_t>)
  OF_HOST_DEVICE static T Apply(T a, T b, T c, T d) {
    return Minus(Times(a, b), Times(c, d));
  }
  static constexpr int64_t kWork = 8;
};

}  // namespace oneflow::kernels::ops

#endif  // ONEFLOW_USER_KERNELS_ELEMENTWISE_OPS_BLENDING_H_
