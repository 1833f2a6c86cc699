// The fused gradients of the special functions, for float32 and narrower dtypes.
#ifndef ONEFLOW_USER_KERNELS_ELEMENTWISE_OPS_SPECIAL_GRADIENTS_H_
#define ONEFLOW_USER_KERNELS_ELEMENTWISE_OPS_SPECIAL_GRADIENTS_H_

#include "oneflow/user/kernels/elementwise/map.h"
#include "oneflow/user/kernels/elementwise/narrow_special_math.h"

namespace oneflow::kernels::ops {

struct LogGammaGrad {
  template <std::same_as<float> T>
  OF_HOST_DEVICE static T Apply(T grad, T a) {
    return static_cast<T>(grad * narrow_special_math::Digamma(a));
  }
  static constexpr int64_t kWork = 64;
};

struct DigammaGrad {
  template <std::same_as<float> T>
  OF_HOST_DEVICE static T Apply(T grad, T a) {
    return static_cast<T>(grad * narrow_special_math::Trigamma(a));
  }
  static constexpr int64_t kWork = 64;
};

struct ErfInvGrad {
  template <std::same_as<float> T>
  OF_HOST_DEVICE static T Apply(T grad, T a) {
    return static_cast<T>(grad * narrow_special_math::ErfInvSlope((1.0 - a) * (1.0 + a)));
  }
  static constexpr int64_t kWork = 64;
};

struct NdtriGrad {
  template <std::same_as<float> T>
  OF_HOST_DEVICE static T Apply(T grad, T a) {
    return static_cast<T>(grad * narrow_special_math::ErfInvSlope(4.0 * a * (1.0 - a)) *
                          (2 * std::numbers::sqrt2));
  }
  static constexpr int64_t kWork = 64;
};

struct ErfcxGrad {
  template <std::same_as<float> T>
  OF_HOST_DEVICE static T Apply(T grad, T a) {
    return static_cast<T>(grad * narrow_special_math::ErfcxSlope(a));
  }
  static constexpr int64_t kWork = 64;
};

struct NdtrGrad {
  template <std::same_as<float> T>
  OF_HOST_DEVICE static T Apply(T grad, T a) {
    constexpr double kPeak = std::numbers::inv_sqrtpi / std::numbers::sqrt2;
    return static_cast<T>(grad * kPeak * InlineExp(-0.5 * a * a));
  }
  static constexpr int64_t kWork = 32;
};

struct SincGrad {
  template <std::same_as<float> T>
  OF_HOST_DEVICE static T Apply(T grad, T a) {
    return static_cast<T>(grad * narrow_special_math::SincSlope(a));
  }
  static constexpr int64_t kWork = 64;
};

struct I0eGrad {
  template <std::same_as<float> T>
  OF_HOST_DEVICE static T Apply(T grad, T a) {
    return static_cast<T>(grad * narrow_special_math::I0eSlope(a));
  }
  static constexpr int64_t kWork = 64;
};

struct I1Grad {
  template <std::same_as<float> T>
  OF_HOST_DEVICE static T Apply(T grad, T a) {
    return static_cast<T>(grad * narrow_special_math::I1Slope(a));
  }
  static constexpr int64_t kWork = 64;
};

struct I1eGrad {
  template <std::same_as<float> T>
  OF_HOST_DEVICE static T Apply(T grad, T a) {
    return static_cast<T>(grad * narrow_special_math::I1eSlope(a));
  }
  static constexpr int64_t kWork = 64;
};

struct I0Grad {
  template <std::same_as<float> T>
  OF_HOST_DEVICE static T Apply(T grad, T a) {
    return static_cast<T>(grad * narrow_special_math::ScaledBesselI(1, a) *
                          narrow_special_math::Growth(std::fabs(a)));
  }
  static constexpr int64_t kWork = 64;
};

struct LogNdtrGrad {
  template <std::same_as<float> T>
  OF_HOST_DEVICE static T Apply(T grad, T a) {
    constexpr double kPeak = std::numbers::sqrt2 * std::numbers::inv_sqrtpi;
    return static_cast<T>(grad * kPeak /
                          narrow_special_math::Erfcx(a * (-1 / std::numbers::sqrt2)));
  }
  static constexpr int64_t kWork = 64;
};

// In float32, rounding the square would cost as many units in the last place as its value.
struct BellGrad {
  template <std::same_as<float> T>
  OF_HOST_DEVICE static T Apply(T grad, T a, double height) {
    return static_cast<T>(grad * height * InlineExp2(-std::numbers::log2e * a * a));
  }
  static constexpr int64_t kWork = 32;
};

// The slope is 0 outside [low, high]. Outside [0, 1] it is NaN, unless those bounds clamp.
struct LogitGrad {
  template <std::same_as<float> T>
  OF_HOST_DEVICE static T Apply(T grad, T a, T low, T high) {
    const T inside = (a < 0) | (a > 1) ? std::numeric_limits<T>::quiet_NaN() : grad / (a * (1 - a));
    return (a < low) | (a > high) ? grad * 0 : inside;
  }
};

}  // namespace oneflow::kernels::ops

#endif  // ONEFLOW_USER_KERNELS_ELEMENTWISE_OPS_SPECIAL_GRADIENTS_H_
