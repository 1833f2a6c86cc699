// The special functions. Each computes in float64, and most have a quicker form for float32.
#ifndef ONEFLOW_USER_KERNELS_ELEMENTWISE_OPS_SPECIAL_H_
#define ONEFLOW_USER_KERNELS_ELEMENTWISE_OPS_SPECIAL_H_

#include <cmath>
#include <concepts>
#include <cstdint>
#include <numbers>

#include "oneflow/user/kernels/elementwise/map.h"
#include "oneflow/user/kernels/elementwise/narrow_special_math.h"
#include "oneflow/user/kernels/elementwise/numbers.h"
#include "oneflow/user/kernels/elementwise/special_math.h"

namespace oneflow::kernels::ops {

struct LogGamma {
  template <Float T>
  OF_HOST_DEVICE static T Apply(T a) {
    if constexpr (sizeof(T) == 4) {
      return static_cast<T>(narrow_special_math::LogGamma(a));
    } else {
      return special_math::LogGamma(a);
    }
  }
  static constexpr int64_t kWork = 256;
};

struct Digamma {
  template <Float T>
  OF_HOST_DEVICE static T Apply(T a) {
    if constexpr (sizeof(T) == 4) {
      return static_cast<T>(narrow_special_math::Digamma(a));
    } else {
      return special_math::Digamma(a);
    }
  }
  static constexpr int64_t kWork = 256;
};

struct Polygamma {
  template <std::same_as<double> T>
  OF_HOST_DEVICE static T Apply(T a, int32_t n) {
    return special_math::Polygamma(n, a);
  }
  static constexpr int64_t kWork = 512;
};

struct ErfInv {
  template <Float T>
  OF_HOST_DEVICE static T Apply(T a) {
    if constexpr (sizeof(T) == 4) {
      return static_cast<T>(narrow_special_math::ErfInv(a, (1.0 - a) * (1.0 + a)));
    } else {
      if (std::fabs(a) <= 0.5) return special_math::InverseErfNearZero(a);
      return std::copysign(special_math::InverseErfcNearZero(1 - std::fabs(a)), a);
    }
  }
  static constexpr int64_t kWork = 512;
};

struct Erfcx {
  template <Float T>
  OF_HOST_DEVICE static T Apply(T a) {
    if constexpr (sizeof(T) == 4) {
      return static_cast<T>(narrow_special_math::Erfcx(a));
    } else {
      return special_math::ScaledErfc(a);
    }
  }
  static constexpr int64_t kWork = 256;
};

struct Ndtr {
  template <Float T>
  OF_HOST_DEVICE static T Apply(T a) {
    if constexpr (sizeof(T) == 4) {
      return static_cast<T>(narrow_special_math::Ndtr(a));
    } else {
      return std::erfc(-a / std::numbers::sqrt2) / 2;
    }
  }
  static constexpr int64_t kWork = 256;
};

struct LogNdtr {
  template <std::same_as<double> T>
  OF_HOST_DEVICE static T Apply(T a) {
    const T t = a / std::numbers::sqrt2;
    if (a < -1) return std::log(special_math::ScaledErfc(-t) / 2) - t * t;
    return std::log1p(-std::erfc(t) / 2);
  }
  static constexpr int64_t kWork = 256;
};

struct Ndtri {
  template <Float T>
  OF_HOST_DEVICE static T Apply(T a) {
    if constexpr (sizeof(T) == 4) {
      return static_cast<T>(narrow_special_math::ErfInv(2.0 * a - 1, 4.0 * a * (1.0 - a)) *
                            std::numbers::sqrt2);
    } else {
      const T tail = 2 * (a < 0.5 ? a : 1 - a);
      if (tail >= 0.5) return special_math::InverseErfNearZero(2 * a - 1) * std::numbers::sqrt2;
      return std::copysign(special_math::InverseErfcNearZero(tail), a - 0.5) * std::numbers::sqrt2;
    }
  }
  static constexpr int64_t kWork = 512;
};

// The modified Bessel functions of order 0 and 1, times exp(-|a|) if `is_scaled`.
struct BesselI {
  template <Float T>
  OF_HOST_DEVICE static T Apply(T a, int32_t order, Bool is_scaled) {
    if constexpr (sizeof(T) == 4) {
      const double scaled = narrow_special_math::ScaledBesselI(order, a);
      const double growth = narrow_special_math::Growth(std::fabs(a));
      return static_cast<T>(scaled * (is_scaled.byte != 0 ? 1 : growth));
    } else {
      const T size = special_math::ScaledBesselI(order, std::fabs(a));
      const T scaled = order == 1 ? std::copysign(size, a) : size;
      return is_scaled.byte != 0 ? scaled : special_math::Unscaled(scaled, a);
    }
  }
  static constexpr int64_t kWork = 512;
};

// `a` is first clamped to [low, 1 - low], unless `low` is NaN.
struct Logit {
  template <Float T>
  OF_HOST_DEVICE static T Apply(T a, double low) {
    const double p = a < low ? low : a > 1 - low ? 1 - low : a;
    if constexpr (sizeof(T) == 4) {
      return static_cast<T>(InlineLog(p / (1 - p)));
    } else {
      // Near one half, the quotient would round away most of its logarithm.
      return std::fabs(p - 0.5) < 0.25 ? std::log1p((2 * p - 1) / (1 - p)) : std::log(p / (1 - p));
    }
  }
  static constexpr int64_t kWork = 64;
};

struct Sinc {
  template <std::same_as<double> T>
  OF_HOST_DEVICE static T Apply(T a) {
    return a == 0 ? 1 : special_math::SinPi(a) / a / special_math::kPi;
  }
  static constexpr int64_t kWork = 64;
};

struct Entr {
  template <std::same_as<double> T>
  OF_HOST_DEVICE static T Apply(T a) {
    return a < 0 ? -HUGE_VAL : a == 0 ? 0 : -a * std::log(a);
  }
  static constexpr int64_t kWork = 64;
};

struct XLog1pY {
  template <std::same_as<double> T>
  OF_HOST_DEVICE static T Apply(T x, T y) {
    return x == 0 && !oneflow::IsNan(y) ? 0 : x * std::log1p(y);
  }
  static constexpr int64_t kWork = 64;
};

}  // namespace oneflow::kernels::ops

#endif  // ONEFLOW_USER_KERNELS_ELEMENTWISE_OPS_SPECIAL_H_
