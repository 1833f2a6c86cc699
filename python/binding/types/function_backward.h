// The graph node of an autograd.Function, and what Python's garbage collector sees of it.
#ifndef PYTHON_BINDING_TYPES_FUNCTION_BACKWARD_H_
#define PYTHON_BINDING_TYPES_FUNCTION_BACKWARD_H_

#include <memory>
#include <vector>

#include "functional/autograd/step.h"
#include "python/binding/cpython/py_ref.h"

namespace oneflow::python {

// Calls the `backward` of an autograd.Function. The callable takes the saved tensors and the output
// gradients, and returns one gradient for each input.
struct FunctionBackward {
  // Each output has its own reference to the callable, so that each can show one to the collector.
  struct Output {
    std::weak_ptr<autograd::State> state;
    std::shared_ptr<void> callable;
  };

  Maybe<void> operator()(autograd::Step& step) const;

  std::vector<Output> outputs;
  std::vector<TensorSpec> inputs;
  autograd::Kept<TensorTuple> saved;
};

// Returns whether the tensor's history has a Function in it.
inline bool ReachesFunction(const Tensor& tensor) {
  const autograd::State* const state = tensor.autograd().get();
  return state != nullptr && state->edge && state->edge.node->reaches_host_objects;
}

// For tp_traverse: visits the Functions that only this tensor keeps alive, or only this tensor and
// the other outputs of its Function. A `ctx` that refers to such a tensor forms a cycle.
int VisitFunctions(const Tensor& tensor, visitproc visit, void* arg);

}  // namespace oneflow::python

#endif  // PYTHON_BINDING_TYPES_FUNCTION_BACKWARD_H_
