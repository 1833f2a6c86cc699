// The activation functions that smooth or bend a ReLU, the losses of the same form, and their
// gradients. They call no math library, so that their loops vectorize.
#ifndef ONEFLOW_USER_KERNELS_ELEMENTWISE_OPS_RECTIFIERS_H_
#define ONEFLOW_USER_KERNELS_ELEMENTWISE_OPS_RECTIFIERS_H_

#include <cmath>

#include "oneflow/user/kernels/elementwise/map.h"
#include "oneflow/user/kernels/elementwise/math_function.h"
#include "oneflow/user/kernels/simd/inline_exp.h"

namespace oneflow::kernels::ops {

// Beyond this, e^-|x| is 0 in every dtype. Capping x there keeps an infinity from giving a NaN.
inline constexpr double kSaturation = 1000;

template <Float T>
OF_HOST_DEVICE T Capped(T x) {
  return x < T{-kSaturation} ? T{-kSaturation} : x > T{kSaturation} ? T{kSaturation} : x;
}

template <Float T>
OF_HOST_DEVICE T InlineSigmoid(T x) {
  const T odds = InlineExp(-std::fabs(x));
  return (x > 0 ? T{1} : odds) / (1 + odds);
}

// Returns log(1 + e^-|x|), by the series of 2 atanh(s), where s is at most 1/3.
template <Float T>
OF_HOST_DEVICE T SoftplusTail(T x) {
  const T odds = InlineExp(-std::fabs(x));
  const T s = odds / (2 + odds);
  T series = 0;
  OF_UNROLL
  for (int k = sizeof(T) == 4 ? 7 : 15; k >= 0; --k)
    series = std::fma(series, s * s, static_cast<T>(2.0 / (2 * k + 1)));
  return s * series;
}

// Requires x <= 0 or NaN.
template <Float T>
OF_HOST_DEVICE T InlineExpm1(T x) {
  T series = 1;
  OF_UNROLL
  for (int k = sizeof(T) == 4 ? 9 : 16; k > 1; --k)
    series = std::fma(series, x * static_cast<T>(1.0 / k), T{1});
  const T far = InlineExp(x) - 1;
  return x > T{-0.5} ? x * series : far;
}

struct Silu : MathFunction {
  template <Float T>
  OF_HOST_DEVICE static T Apply(T x) {
    return (x > 0 ? x : Capped(x)) * InlineSigmoid(x);
  }
};

struct SiluGrad : MathFunction {
  template <Float T>
  OF_HOST_DEVICE static T Apply(T grad, T x) {
    const T odds = InlineExp(-std::fabs(x));
    const T larger = 1 / (1 + odds);
    const T smaller = odds * larger;
    return grad * ((x > 0 ? larger : smaller) + Capped(x) * smaller * larger);
  }
};

// tanh(softplus(x)) is `open`, and 1 minus that is `shut`.
template <Float T>
struct MishGate {
  OF_HOST_DEVICE explicit MishGate(T x) {
    const T odds = InlineExp(-std::fabs(x));
    const T share = x > 0 ? 1 + 2 * odds : odds * (odds + 2);
    const T rest = x > 0 ? 2 * odds * odds : T{2};
    open = share / (share + rest);
    shut = rest / (share + rest);
  }

  T open;
  T shut;
};

struct Mish : MathFunction {
  template <Float T>
  OF_HOST_DEVICE static T Apply(T x) {
    return (x > 0 ? x : Capped(x)) * MishGate<T>(x).open;
  }
};

struct MishGrad : MathFunction {
  template <Float T>
  OF_HOST_DEVICE static T Apply(T grad, T x) {
    const MishGate<T> gate(x);
    return grad * (gate.open + Capped(x) * InlineSigmoid(x) * gate.shut * (1 + gate.open));
  }
};

struct Softplus : MathFunction {
  template <Float T>
  OF_HOST_DEVICE static T Apply(T x, T beta, T threshold) {
    const T z = x * beta;
    const T smooth = ((z > 0 ? z : T{0}) + SoftplusTail(z)) / beta;
    return (z > threshold) | (z > T{kSaturation}) ? x : smooth;
  }
};

struct SoftplusGrad : MathFunction {
  template <Float T>
  OF_HOST_DEVICE static T Apply(T grad, T x, T beta, T threshold) {
    const T smooth = grad * InlineSigmoid(x * beta);
    return x * beta > threshold ? grad : smooth;
  }
};

struct Elu : MathFunction {
  template <Float T>
  OF_HOST_DEVICE static T Apply(T x, T gain, T alpha) {
    const T below = alpha * InlineExpm1(-std::fabs(x));
    return x > 0 ? gain * x : below;
  }
};

struct EluGrad : MathFunction {
  template <Float T>
  OF_HOST_DEVICE static T Apply(T grad, T x, T gain, T alpha) {
    const T below = alpha * InlineExp(-std::fabs(x));
    return grad * (x > 0 ? gain : below);
  }
};

// leaky_relu(x) with `value` = x, and its gradient with `value` = grad.
struct LeakWhereNegative {
  template <Float T>
  OF_HOST_DEVICE static T Apply(T value, T x, T slope) {
    return value * (x > 0 ? T{1} : slope);
  }
  static constexpr int64_t kWork = 8;
};

struct HardSwish {
  template <Float T>
  OF_HOST_DEVICE static T Apply(T x) {
    const T between = x * (x + 3) / 6;
    return x <= -3 ? T{0} : x >= 3 ? x : between;
  }
};

struct HardSwishGrad {
  template <Float T>
  OF_HOST_DEVICE static T Apply(T grad, T x) {
    const T between = grad * ((x + T{1.5}) / 3);
    return x <= -3 ? T{0} : x >= 3 ? grad : between;
  }
  static constexpr int64_t kWork = 8;
};

// The cross entropy of sigmoid(x) against the probability `target`.
struct LogisticLoss : MathFunction {
  template <Float T>
  OF_HOST_DEVICE static T Apply(T x, T target) {
    const T wrong = x > 0 ? 1 - target : target;
    return wrong * (wrong == 0 ? T{0} : std::fabs(x)) + SoftplusTail(x);
  }
};

struct LogisticLossGrad : MathFunction {
  template <Float T>
  OF_HOST_DEVICE static T Apply(T grad, T x, T target) {
    const T smaller = InlineSigmoid(-std::fabs(x));
    return grad * (x > 0 ? (1 - target) - smaller : smaller - target);
  }
};

struct Huber {
  template <Float T>
  OF_HOST_DEVICE static T Apply(T x, T target, T delta) {
    const T distance = std::fabs(x - target);
    return distance > delta ? delta * (distance - delta / 2) : distance / 2 * distance;
  }
  static constexpr int64_t kWork = 8;
};

struct HuberGrad {
  template <Float T>
  OF_HOST_DEVICE static T Apply(T grad, T x, T target, T delta) {
    const T error = x - target;
    return grad * (error > delta ? delta : error < -delta ? -delta : error);
  }
  static constexpr int64_t kWork = 8;
};

}  // namespace oneflow::kernels::ops

#endif  // ONEFLOW_USER_KERNELS_ELEMENTWISE_OPS_RECTIFIERS_H_
