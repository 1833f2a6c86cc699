// Shared code for the elementwise ops that call a math library.
#ifndef ONEFLOW_USER_KERNELS_ELEMENTWISE_MATH_FUNCTION_H_
#define ONEFLOW_USER_KERNELS_ELEMENTWISE_MATH_FUNCTION_H_

#include <cmath>

#include "oneflow/user/kernels/elementwise/complex_math.h"
#include "oneflow/user/kernels/elementwise/numbers.h"

namespace oneflow::kernels::ops {

// A real or complex floating-point type. complex64 is computed as complex128.
template <typename T>
concept Analytic = Float<T> || std::same_as<T, Complex<double>>;

// The base class of these ops. Its kWork tells the thread pool that each element is expensive.
struct MathFunction {
  static constexpr int64_t kWork = 32;
};

// Defines an op's Apply to call `function`: from std for real numbers, and from complex_math for
// complex ones.
#define OF_APPLY_MATH_FUNCTION(function) \
  template <Analytic T>                  \
  OF_HOST_DEVICE static T Apply(T a) {   \
    if constexpr (Float<T>) {            \
      return std::function(a);           \
    } else {                             \
      return complex_math::function(a);  \
    }                                    \
  }

}  // namespace oneflow::kernels::ops

#endif  // ONEFLOW_USER_KERNELS_ELEMENTWISE_MATH_FUNCTION_H_
