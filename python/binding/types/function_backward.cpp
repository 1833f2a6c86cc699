#include "python/binding/types/function_backward.h"

#include <algorithm>

#include "functional/autograd/accumulation.h"
#include "oneflow/core/autograd/mode.h"
#include "python/binding/call/results.h"
#include "python/binding/types/hooks.h"

namespace oneflow::python {
namespace {

// The collector traverses twice, and must see the same both times. So these functions allocate
// nothing, which could fail.

PyObject* CallableOf(const FunctionBackward& function) {
  return static_cast<PyObject*>(function.outputs[0].callable.get());
}

// Visits the Functions among the nodes that nothing refers to except through `root`.
int VisitOwnedThrough(const autograd::Edge& root, visitproc visit, void* arg) {
  static uint64_t walks = 0;
  const uint64_t walk = ++walks;
  autograd::Node* owned = nullptr;
  const auto count = [&](const autograd::Edge& edge) {
    if (!edge || !edge.node->reaches_host_objects) return;
    autograd::Node& node = *edge.node;
    if (std::exchange(node.last_walk, walk) != walk) node.references_seen = 0;
    if (++node.references_seen == edge.node.use_count())
      node.next_in_list = std::exchange(owned, &node);
  };
  for (count(root); owned != nullptr;) {
    const autograd::Node& node = *std::exchange(owned, owned->next_in_list);
    std::ranges::for_each(node.edges, count);
    for (const autograd::Saved& saved : node.saved) count(saved.edge);
    const auto* const function = node.backward.target<FunctionBackward>();
    for (size_t i = 0; function != nullptr && i < function->outputs.size(); ++i)
      Py_VISIT(CallableOf(*function));
  }
  return 0;
}

// If nothing refers to the Function behind `edge` except its outputs, visits this output's
// reference to the callable. The first output that is left also visits those of the outputs that
// are gone.
int VisitSharedAmongOutputs(const autograd::Edge& edge, visitproc visit, void* arg) {
  const auto* const function = edge.node->backward.target<FunctionBackward>();
  if (function == nullptr) return 0;
  int64_t left = 0;
  bool is_first = true;
  for (int i = 0; i < std::ssize(function->outputs); ++i) {
    const auto state = function->outputs[i].state.lock();
    if (state == nullptr || state->edge.node != edge.node || state->edge.output != i) continue;
    ++left;
    is_first &= edge.output <= i;
  }
  if (left != edge.node.use_count()) return 0;
  const int64_t share = 1 + (is_first ? std::ssize(function->outputs) - left : 0);
  for (int64_t i = 0; i < share; ++i) Py_VISIT(CallableOf(*function));
  return 0;
}

}  // namespace

Maybe<void> FunctionBackward::operator()(autograd::Step& step) const {
  const auto arguments = [&]() -> Maybe<PyRef> {
    // Load the saved tensors with their grad_fn, in case `backward` differentiates through them.
    const autograd::GradMode with_history(true);
    const PyRef tensors = JUST(ToPython(JUST(step.Load(saved))));
    const PyRef grads = JUST(ToTuple(step.arrived()));
    return ToTuple(std::array{tensors, grads});
  };
  return CallPython(outputs[0].callable, arguments, [&](PyObject* grads) -> Maybe<void> {
    CHECK_OR_RETURN(PyTuple_Check(grads) && PyTuple_GET_SIZE(grads) == std::ssize(inputs))
        << "expected a gradient for each input";
    for (int i = 0; i < std::ssize(inputs); ++i) {
      const std::optional<Tensor> grad = JUST(ReadGradient(PyTuple_GET_ITEM(grads, i)));
      if (grad.has_value() && step.Needs({i, i + 1}))
        step.Give({i, i + 1},
                  JUST_MSG(autograd::Conform(*grad, inputs[i]), "the gradient of input " << i));
    }
    return Ok();
  });
}

int VisitFunctions(const Tensor& tensor, visitproc visit, void* arg) {
  if (!ReachesFunction(tensor) || !tensor.is_only_handle() || tensor.autograd().use_count() != 1)
    return 0;
  const autograd::Edge& edge = tensor.autograd()->edge;
  return (edge.node.use_count() == 1 ? VisitOwnedThrough : VisitSharedAmongOutputs)(edge, visit,
                                                                                    arg);
}

}  // namespace oneflow::python
