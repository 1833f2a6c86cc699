// Binds flow.sbp.sbp.

#include <array>

#include "python/binding/call/arguments.h"
#include "python/binding/call/results.h"
#include "python/binding/pybind/class_support.h"
#include "python/binding/pybind/classes.h"

namespace oneflow::python {
namespace {

// Numbers the SBPs from 0: partial_sum, broadcast, split(0), split(1) and so on.
Py_hash_t SbpNumber(const Sbp& sbp) { return Py_hash_t{sbp.code()} + 2; }

// An SBP is pickled by its name in oneflow.sbp.
Maybe<PyRef> ReduceSbp(const Sbp& sbp) {
  if (!sbp.is_split())
    return ToPython(std::string(sbp.is_broadcast() ? "broadcast" : "partial_sum"));
  const PyRef module = JUST(Own(PyImport_ImportModule("oneflow.sbp")));
  const PyRef split = JUST(Own(PyObject_GetAttrString(module.get(), "split")));
  return Own(Py_BuildValue("O(i)", split.get(), sbp.dim()));
}

// Calling an SBP returns it, so that `broadcast()` means the same as `broadcast`.
py::object CallSbp(const py::object& self, const py::args& arguments, const py::kwargs& keywords) {
  static const char* names[] = {nullptr};
  if (PyArg_ParseTupleAndKeywords(arguments.ptr(), keywords.ptr(), ":sbp",
                                  const_cast<char**>(names)) == 0)
    throw py::error_already_set();
  return self;
}

void DefineSbpMembers(py::class_<Sbp>& type) {
  type.def("__call__", CallSbp)
      .def("__repr__", [](const Sbp& self) { return oneflow::detail::ToText(self); })
      .def("__hash__", SbpNumber)
      .def("__reduce__", Raising(ReduceSbp));
}

}  // namespace

void BindSbp(py::module_& module) {
  BindValueClass<Sbp>(module, "oneflow.sbp.sbp", "How the ranks' pieces make up a global tensor.",
                      DefineSbpMembers);
  module.add_object("_broadcast", ValueOrRaise(ToPython(Sbp::Broadcast())).get());
  module.add_object("_partial_sum", ValueOrRaise(ToPython(Sbp::PartialSum())).get());
}

// Every SBP that a tensor can have is cached. That keeps `tensor.sbp` fast, and pickle requires
// broadcast and partial_sum to be singletons. The GIL guards the cache.
Maybe<PyRef> ToPython(Sbp sbp) {
  static auto& cache = *new std::array<PyRef, kMaxDims + 2>;
  if (SbpNumber(sbp) >= std::ssize(cache)) return NewInstance(sbp);
  PyRef& object = cache[SbpNumber(sbp)];
  if (!object) object = JUST(NewInstance(sbp));
  return object;
}

template <>
Maybe<Sbp> FromPython<Sbp>(PyObject* object) {
  const bool is_wrapped =
      (PyList_Check(object) || PyTuple_Check(object)) && PySequence_Fast_GET_SIZE(object) == 1;
  PyObject* const sbp = is_wrapped ? PySequence_Fast_GET_ITEM(object, 0) : object;
  CHECK_OR_RETURN(IsSbp(sbp))
      << Error::TypeError()
      << "expected one sbp, since a placement is a 1-D list of ranks, but got " << Describe(object);
  return ValueOf<Sbp>(sbp);
}

}  // namespace oneflow::python
