// Fits gradients to their tensors, and adds them up.
#ifndef FUNCTIONAL_AUTOGRAD_ACCUMULATION_H_
#define FUNCTIONAL_AUTOGRAD_ACCUMULATION_H_

#include <memory>
#include <optional>
#include <vector>

#include "oneflow/core/autograd/node.h"

namespace oneflow::autograd {

// For a gradient that the program gives: it has the tensor's shape and placement.
Maybe<void> CheckGradient(const Tensor& grad, const TensorSpec& spec);

// Sums it over what was broadcast, and gives it the tensor's dtype and device.
Maybe<Tensor> Conform(Tensor grad, const TensorSpec& spec);

// A global gradient, with the SBP of its tensor. Until it is shown, it has whichever is cheapest.
Maybe<Tensor> SpreadAs(const Tensor& grad, const TensorSpec& spec);

Maybe<void> AddTo(std::optional<Tensor>& total, Tensor grad);

struct Deposit {
  std::shared_ptr<State> state;
  Tensor grad;
};

// Adds each to its `grad`, which stays the same tensor where it can. All that may fail comes first.
Maybe<void> MakeDeposits(std::vector<Deposit> deposits);

}  // namespace oneflow::autograd

#endif  // FUNCTIONAL_AUTOGRAD_ACCUMULATION_H_
