// The backward pass. It runs the graph's nodes on the calling thread, in the reverse of the order
// in which they were recorded. So gradients are summed in the same order on every run and rank.
#ifndef FUNCTIONAL_AUTOGRAD_ENGINE_H_
#define FUNCTIONAL_AUTOGRAD_ENGINE_H_

#include <functional>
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

// Returns a number that identifies the outermost backward() that this thread is in. It is 0 outside
// one, and inside autograd.grad().
uint64_t RunningBackward();

// Runs `callback` when that pass has run all its nodes or has failed, and before it changes any
// `grad`. If the callback assigns to a tensor's `grad`, the pass adds nothing to that.
using AfterBackward = std::function<Maybe<void>(bool has_succeeded)>;
Maybe<void> RunAfterBackward(AfterBackward callback);

// Implements autograd.grad(): returns the gradient of each input. Fails if an input gets no
// gradient, unless `allows_unused`.
Maybe<OptionalTensors> Differentiate(const Pass& pass, bool allows_unused);

}  // namespace oneflow::autograd

#endif  // FUNCTIONAL_AUTOGRAD_ENGINE_H_
