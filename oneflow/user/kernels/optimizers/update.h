// The step of an optimizer for one parameter, as one kernel on the CPU or CUDA.
#ifndef ONEFLOW_USER_KERNELS_OPTIMIZERS_UPDATE_H_
#define ONEFLOW_USER_KERNELS_OPTIMIZERS_UPDATE_H_

#include <array>
#include <cmath>

#include "absl/types/span.h"
#include "oneflow/core/common/maybe.h"
#include "oneflow/core/tensor/tensor.h"

namespace oneflow::kernels {

inline constexpr int kMaxOptimizerStates = 3;

// The comments give the state tensors. Those in brackets are optional.
enum class Optimizer {
  kSgd,      // [momentum_buffer]
  kAdam,     // exp_avg, exp_avg_sq, [max_exp_avg_sq]
  kRmsProp,  // square_avg, [momentum_buffer], [grad_avg]
};

// A running average, whose next value is `decay * average + gain * sample`. The gain is not derived
// from the decay, because that is near 1 and would lose digits in float32.
template <typename T>
struct RunningAverage {
  OF_HOST_DEVICE T Next(T average, T sample) const { return decay * average + gain * sample; }

  T decay = 0;
  T gain = 1;
};

template <typename T>
struct UpdateRule {
  template <Optimizer kKind, int kStates>
  OF_HOST_DEVICE void Apply(T& param, T raw_grad, std::array<T, kMaxOptimizerStates>& state) const {
    const T grad = direction * raw_grad + weight_decay * (weight_decay != 0 ? param : T{0});
    T step = grad;
    if constexpr (kKind == Optimizer::kSgd && kStates == 1) {
      state[0] = momentum.Next(state[0], grad);
      step = is_nesterov ? grad + momentum.decay * state[0] : state[0];
    } else if constexpr (kKind == Optimizer::kAdam) {
      state[0] = momentum.Next(state[0], grad);
      state[1] = squares.Next(state[1], grad * grad);
      if constexpr (kStates == 3) state[2] = state[1] < state[2] ? state[2] : state[1];
      step = state[0] / (std::sqrt(state[kStates - 1]) * correction + eps);
    } else if constexpr (kKind == Optimizer::kRmsProp) {
      state[0] = squares.Next(state[0], grad * grad);
      T variance = state[0];
      if constexpr (kStates > 1) {
        const T mean = squares.Next(state[kStates - 1], grad);
        state[kStates - 1] = is_centered ? mean : state[kStates - 1];
        variance -= is_centered ? mean * mean : T{0};
      }
      step = grad / (std::sqrt(variance < 0 ? T{0} : variance) + eps);
      if constexpr (kStates > 1) {
        const bool has_momentum = kStates == 3 || !is_centered;
        step = has_momentum ? momentum.Next(state[1], step) : step;
        state[1] = has_momentum ? step : state[1];
      }
    }
    param = shrinkage * param - rate * step;
  }

  template <typename U>
  UpdateRule<U> As() const {
    const auto cast = [](T value) { return ElementCast<U>(value); };
    return {kind,
            cast(rate),
            cast(direction),
            cast(weight_decay),
            cast(shrinkage),
            {cast(momentum.decay), cast(momentum.gain)},
            {cast(squares.decay), cast(squares.gain)},
            cast(correction),
            cast(eps),
            is_nesterov,
            is_centered};
  }

  Optimizer kind;
  T rate;
  T direction;      // -1 to maximize.
  T weight_decay;   // Times the parameter, it is added to the gradient.
  T shrinkage = 1;  // AdamW's factor for the parameter.
  RunningAverage<T> momentum = {};
  RunningAverage<T> squares = {};
  T correction = 1;  // Adam's factor for the root of `squares`.
  T eps = 0;
  bool is_nesterov = false;
  bool is_centered = false;
};

// `tensors` has the parameter, its gradient and the states. They are contiguous, do not overlap,
// and have one shape, device and floating-point dtype. 16-bit floats are computed in float32.
Maybe<void> Update(const UpdateRule<double>& rule, absl::Span<const Tensor> tensors);

namespace detail {

struct UpdateOperands {
  std::array<std::byte*, 2 + kMaxOptimizerStates> data;
  int states;
  DType dtype;
  int64_t count;
};

template <Optimizer kKindValue, int kStatesValue>
struct UpdateForm {
  static constexpr Optimizer kKind = kKindValue;
  static constexpr int kStates = kStatesValue;
};

// Calls `visit` with the UpdateForm of these values.
template <typename Visit>
OF_HOST_DEVICE void VisitUpdateForm(Optimizer kind, int states, const Visit& visit) {
  if (kind == Optimizer::kSgd)
    return states == 0 ? visit(UpdateForm<Optimizer::kSgd, 0>())
                       : visit(UpdateForm<Optimizer::kSgd, 1>());
  if (kind == Optimizer::kAdam)
    return states == 2 ? visit(UpdateForm<Optimizer::kAdam, 2>())
                       : visit(UpdateForm<Optimizer::kAdam, 3>());
  if (states == 1) return visit(UpdateForm<Optimizer::kRmsProp, 1>());
  return states == 2 ? visit(UpdateForm<Optimizer::kRmsProp, 2>())
                     : visit(UpdateForm<Optimizer::kRmsProp, 3>());
}

template <typename T>
Maybe<void> UpdateOnCuda(int device, const UpdateRule<T>& rule, const UpdateOperands& operands);

}  // namespace detail
}  // namespace oneflow::kernels

#endif  // ONEFLOW_USER_KERNELS_OPTIMIZERS_UPDATE_H_
