// Converts gradients to the shape, dtype and layout of their tensors, and accumulates them.
#ifndef FUNCTIONAL_AUTOGRAD_ACCUMULATION_H_
#define FUNCTIONAL_AUTOGRAD_ACCUMULATION_H_

#include <memory>
#include <optional>
#include <vector>

#include "oneflow/core/autograd/node.h"

namespace oneflow::autograd {

// Checks a gradient from the user: it must have its tensor's shape and placement, and be complex
// exactly if the tensor is.
Maybe<void> CheckGradient(const Tensor& grad, const TensorSpec& spec);

// Sums `grad` over broadcast dimensions, and converts it to `spec`'s dtype and device.
Maybe<Tensor> Conform(Tensor grad, const TensorSpec& spec);

// Converts a global gradient to its tensor's SBP. This is needed only before the user sees it:
// inside the backward pass, a gradient keeps whichever SBP is cheapest.
Maybe<Tensor> ToSbpOf(const Tensor& grad, const TensorSpec& spec);

Maybe<void> AddTo(std::optional<Tensor>& total, Tensor grad);

struct GradUpdate {
  std::shared_ptr<State> state;
  Tensor grad;
};

// Adds each gradient to its tensor's `grad`, in place where possible. The steps that may fail all
// run before any `grad` is changed.
Maybe<void> ApplyGradUpdates(std::vector<GradUpdate> updates);

}  // namespace oneflow::autograd

#endif  // FUNCTIONAL_AUTOGRAD_ACCUMULATION_H_
