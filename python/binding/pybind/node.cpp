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

// Creating and destroying a pybind11 instance would double the cost of `tensor.grad_fn`. So one
// released instance is kept for reuse, with its handle emptied. The GIL guards it.
PyObject* free_node_object = nullptr;

void DeallocateNode(PyObject* self) {
  // Freeing the graph can run Python code, so it happens last, when this variable is destroyed.
  const NodeHandle handle = std::move(ValueOf<NodeHandle>(self));
  if (free_node_object == nullptr) {
    free_node_object = self;
    Py_DECREF(bound_type<NodeHandle>);
  } else {
    py::detail::pybind11_object_dealloc(self);
  }
}

Maybe<PyRef> NextFunctions(const NodeHandle& self) {
  std::vector<PyRef> pairs;
  for (const autograd::Edge& edge : self.node->edges)
    pairs.push_back(JUST(Own(Py_BuildValue("Oi", JUST(WrapNode(edge.node)).get(), edge.output))));
  return ToTuple(pairs);
}

void DefineNodeMembers(py::class_<NodeHandle>& type) {
  type.def(
          "name", [](const NodeHandle& self) { return self.node->Name(); },
          "The name, which tells the op.")
      .def_property_readonly("next_functions", Raising(NextFunctions),
                             "For each input, the node behind it and which of its outputs it is.")
      .def("__repr__", [](const NodeHandle& self) { return "<" + self.node->Name() + ">"; })
      .def("__hash__", [](const NodeHandle& self) { return self.node->number; });
}

}  // namespace

void BindNode(py::module_& module) {
  BindValueClass<NodeHandle>(module, "oneflow.autograd.Node", "One recorded op.", DefineNodeMembers,
                             [](PyTypeObject& type) { type.tp_dealloc = DeallocateNode; });
}

Maybe<PyRef> WrapNode(std::shared_ptr<autograd::Node> node) {
  if (node == nullptr) return PyRef::Borrow(Py_None);
  if (free_node_object == nullptr) return NewInstance(NodeHandle{std::move(node)});
  PyObject* const object = std::exchange(free_node_object, nullptr);
  ValueOf<NodeHandle>(object).node = std::move(node);
  return PyRef::Steal(PyObject_Init(object, bound_type<NodeHandle>));
}

}  // namespace oneflow::python
