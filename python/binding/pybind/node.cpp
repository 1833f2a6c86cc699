// Binds flow.autograd.Node, the class of Tensor.grad_fn.

#include <memory>
#include <vector>

#include "python/binding/call/results.h"
#include "python/binding/pybind/class_support.h"
#include "python/binding/pybind/classes.h"

namespace oneflow::python {
namespace {

struct NodeHandle {
  bool operator==(const NodeHandle&) const = default;

  std::shared_ptr<autograd::Node> node;
};

Maybe<PyRef> NextFunctions(const NodeHandle& self) {
  std::vector<PyRef> pairs;
  for (const autograd::Edge& edge : self.node->edges)
    pairs.push_back(JUST(Own(Py_BuildValue("Oi", JUST(WrapNode(edge.node)).get(), edge.output))));
  return ToTuple(pairs);
}

void DefineNodeMembers(py::class_<NodeHandle>& type) {
  type.def(
          "name", [](const NodeHandle& self) { return self.node->Name(); },
          "Returns the name of the op, such as MulBackward.")
      .def_property_readonly("next_functions", Raising(NextFunctions),
                             "For each input, the node behind it and which of its outputs it is.")
      .def("__repr__", [](const NodeHandle& self) { return "<" + self.node->Name() + ">"; })
      .def("__hash__", [](const NodeHandle& self) { return self.node->number; });
}

}  // namespace

void BindNode(py::module_& module) {
  BindValueClass<NodeHandle>(module, "oneflow.autograd.Node", "One recorded op.",
                             DefineNodeMembers);
}

Maybe<PyRef> WrapNode(std::shared_ptr<autograd::Node> node) {
  if (node == nullptr) return PyRef::Borrow(Py_None);
  return NewInstance(NodeHandle{std::move(node)});
}

}  // namespace oneflow::python
