// Runs the tape backwards, on the caller's thread and in the reverse of the order of recording. So
// gradients are summed in the same order on every run, and on every rank.
#ifndef FUNCTIONAL_AUTOGRAD_ENGINE_H_
#define FUNCTIONAL_AUTOGRAD_ENGINE_H_

#include <optional>

#include "functional/types/signature_types.h"

namespace oneflow::autograd {

struct Pass {
  TensorSpan outputs;
  TensorSpan gradients;  // One for each output.
  // The tensors whose gradients are wanted. With none, those are the leaves and all that retain
  // theirs.
  std::optional<TensorSpan> inputs;
  bool retains_graph;
  bool creates_graph;
};

// Adds each gradient to its tensor's `grad`. If the pass fails, no `grad` has changed.
Maybe<void> Accumulate(const Pass& pass);

// Returns the gradient of each input instead. Without `allows_unused`, each must have one.
Maybe<OptionalTensors> Differentiate(const Pass& pass, bool allows_unused);

}  // namespace oneflow::autograd

#endif  // FUNCTIONAL_AUTOGRAD_ENGINE_H_
