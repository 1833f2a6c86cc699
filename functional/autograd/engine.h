// The backward pass. It runs the graph's nodes on the calling thread, in the reverse of the order
// in which they were recorded. So gradients are summed in the same order on every run and rank.
#ifndef FUNCTIONAL_AUTOGRAD_ENGINE_H_
#define FUNCTIONAL_AUTOGRAD_ENGINE_H_

#include <optional>

#include "functional/types/signature_types.h"

namespace oneflow::autograd {

struct Pass {
  TensorSpan outputs;
  TensorSpan gradients;  // One for each output.
  // The tensors whose gradients are wanted. The default is all the leaves, and all the tensors that
  // called retain_grad().
  std::optional<TensorSpan> inputs;
  bool retains_graph;
  bool creates_graph;
};

// Implements backward(): adds each gradient to its tensor's `grad`. On failure, no `grad` changes.
Maybe<void> Accumulate(const Pass& pass);

// Implements autograd.grad(): returns the gradient of each input. Fails if an input gets no
// gradient, unless `allows_unused`.
Maybe<OptionalTensors> Differentiate(const Pass& pass, bool allows_unused);

}  // namespace oneflow::autograd

#endif  // FUNCTIONAL_AUTOGRAD_ENGINE_H_
