#include "python/binding/types/node_object.h"

#include "python/binding/types/value_object.h"

namespace oneflow::python {
namespace {

struct NodeHandle {
  bool operator==(const NodeHandle&) const = default;
  friend std::ostream& operator<<(std::ostream& out, const NodeHandle& handle) {
    return out << "<" << handle.node->Name() << ">";
  }

  std::shared_ptr<autograd::Node> node;
};

using NodeObject = ValueObject<NodeHandle>;

PyObject* GetName(PyObject* self, PyObject* /*unused*/) {
  return ReturnToPython([self] { return ToPython(NodeObject::Of(self).node->Name()); });
}

PyObject* GetNextFunctions(PyObject* self, void* /*closure*/) {
  return ReturnToPython([self]() -> Maybe<PyRef> {
    std::vector<PyRef> pairs;
    for (const autograd::Edge& edge : NodeObject::Of(self).node->edges)
      pairs.push_back(JUST(Own(Py_BuildValue("Oi", JUST(WrapNode(edge.node)).get(), edge.output))));
    return ToTuple(pairs);
  });
}

PyMethodDef methods[] = {{
                             "name",
                             GetName,
                             METH_NOARGS,
                             "The name, which tells the op.",
                         },
                         {}};
PyGetSetDef attributes[] = {
    {"next_functions", GetNextFunctions, nullptr,
     "For each input, the node behind it and which of its outputs it is.", nullptr},
    {}};

}  // namespace

Maybe<void> AddNodeType(PyObject* module) {
  return NodeObject::Add(module, "oneflow.autograd.Node", Py_TPFLAGS_DISALLOW_INSTANTIATION,
                         {Slot(Py_tp_doc, "One recorded op."), Slot(Py_tp_methods, methods),
                          Slot(Py_tp_getset, attributes), Slot(Py_tp_hash, [](PyObject* self) {
                            return static_cast<Py_hash_t>(NodeObject::Of(self).node->number);
                          })});
}

Maybe<PyRef> WrapNode(std::shared_ptr<autograd::Node> node) {
  return node != nullptr ? NodeObject::Wrap({std::move(node)}) : PyRef::Borrow(Py_None);
}

}  // namespace oneflow::python
