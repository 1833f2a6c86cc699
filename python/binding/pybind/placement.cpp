// Binds flow.placement.

#include <map>
#include <numeric>

#include "oneflow/core/comm/job.h"
#include "python/binding/call/arguments.h"
#include "python/binding/call/results.h"
#include "python/binding/pybind/class_support.h"
#include "python/binding/pybind/classes.h"
#include "python/binding/pybind/group.h"

namespace oneflow::python {
namespace {

Maybe<PyRef> MakePlacement(const char* type, PyObject* ranks) {
  CHECK_NE_OR_RETURN(KindOf(ranks) & (kind::kSequence | kind::kIntListArray | kind::kIntListTensor),
                     0)
      << Error::TypeError() << "placement(): argument 'ranks' must be a 1-D list of ints, but got "
      << Describe(ranks);
  return ToPython(JUST(
      Placement::Of(type, JUST_MSG(FromPython<PerDim<int64_t>>(ranks),
                                   "placement(): argument 'ranks' must be a 1-D list of ints"))));
}

PyObject* NewPlacement(PyTypeObject* /*type*/, PyObject* arguments, PyObject* keywords) {
  static const char* names[] = {"type", "ranks", nullptr};
  const char* type = nullptr;
  PyObject* ranks = nullptr;
  if (PyArg_ParseTupleAndKeywords(arguments, keywords, "sO:placement", const_cast<char**>(names),
                                  &type, &ranks) == 0)
    return nullptr;
  return ReturnToPython([&] { return MakePlacement(type, ranks); });
}

PyObject* AllRanks(PyObject* /*self*/, PyObject* arguments, PyObject* keywords) {
  static const char* names[] = {"device_type", nullptr};
  const char* type = nullptr;
  if (PyArg_ParseTupleAndKeywords(arguments, keywords, "s:all", const_cast<char**>(names), &type) ==
      0)
    return nullptr;
  return ReturnToPython([type]() -> Maybe<PyRef> {
    std::vector<int64_t> ranks(JUST(comm::ThisJob())->world_size);
    std::iota(ranks.begin(), ranks.end(), 0);
    return ToPython(JUST(Placement::Of(type, ranks)));
  });
}

// The two constructors are type slots. With py::init, `__new__` could create an empty placement,
// and with def_static, `placement.all` could not be pickled. CPython's parser also names a bad
// argument.
void SetPlacementConstructors(PyTypeObject& type) {
  static PyMethodDef methods[] = {
      {"all", reinterpret_cast<PyCFunction>(reinterpret_cast<void (*)()>(AllRanks)),
       METH_VARARGS | METH_KEYWORDS | METH_STATIC,
       "all(device_type)\n--\n\nEvery rank of the job."},
      {},
  };
  type.tp_new = NewPlacement;
  type.tp_methods = methods;
}

Maybe<PyRef> PlacementRanks(const Placement& placement) {
  const PyRef numpy = JUST(ImportAtFirstUse("numpy"));
  const PyRef ranks = JUST(ToPython(RanksOf(placement.group())));
  return Own(PyObject_CallMethod(numpy.get(), "array", "(O)", ranks.get()));
}

Maybe<PyRef> ReducePlacement(const Placement& placement) {
  const PyRef ranks = JUST(ToPython(RanksOf(placement.group())));
  return Own(Py_BuildValue("O(sO)", bound_type<Placement>, placement.type().data(), ranks.get()));
}

void DefinePlacementMembers(py::class_<Placement>& type) {
  type.def_property_readonly(
          "type", [](const Placement& self) { return self.type(); }, "'cpu' or 'cuda'.")
      .def_property_readonly("ranks", Raising(PlacementRanks),
                             "The ranks in ascending order, as a NumPy array.")
      .def("__repr__", [](const Placement& self) { return oneflow::detail::ToText(self); })
      .def("__hash__", [](const Placement& self) { return HashOf(self.group()); })
      .def("__reduce__", Raising(ReducePlacement));
}

}  // namespace

void BindPlacement(py::module_& module) {
  BindValueClass<Placement>(
      module, "oneflow.placement",
      "placement(type, ranks)\n--\n\nThe ranks that hold a global tensor, on 'cpu' or 'cuda'.",
      DefinePlacementMembers, SetPlacementConstructors);
}

// Creating a pybind11 instance would double the cost of `tensor.placement`, so each placement's
// object is cached. Like its group, it lives until the process ends. The GIL guards the cache.
Maybe<PyRef> ToPython(Placement placement) {
  static auto& cache = *new std::map<const comm::Group::State*, std::array<PyRef, 2>>;
  PyRef& object = cache[&placement.group().state()][placement.is_cuda() ? 1 : 0];
  if (!object) object = JUST(NewInstance(placement));
  return object;
}

template <>
Maybe<Placement> FromPython<Placement>(PyObject* object) {
  return ValueOf<Placement>(object);
}

}  // namespace oneflow::python
