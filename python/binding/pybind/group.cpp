// Binds flow.comm.Group.

#include "python/binding/pybind/group.h"

#include "python/binding/call/arguments.h"
#include "python/binding/call/results.h"
#include "python/binding/pybind/class_support.h"
#include "python/binding/pybind/classes.h"

namespace oneflow::python {
namespace {

Maybe<PyRef> GroupRanks(const comm::Group& group) { return ToPython(RanksOf(group)); }

Maybe<PyRef> GroupRepr(const comm::Group& group) {
  return ToPython(absl::StrCat("oneflow.comm.Group(ranks=", ToString(RanksOf(group)), ")"));
}

}  // namespace

void BindGroup(py::module_& module) {
  BindValueClass<comm::Group>(
      module, "oneflow.comm.Group", "Some ranks that communicate, from flow.comm.new_group.",
      [](py::class_<comm::Group>& type) {
        type.def_property_readonly("ranks", Raising(GroupRanks), "The members, in ascending order.")
            .def(
                "size", [](const comm::Group& group) { return group.size(); },
                "The number of members.")
            .def(
                "rank", [](const comm::Group& group) { return group.index(); },
                "This rank's index among the members, or -1.")
            .def("__copy__", [](const comm::Group& group) { return group; })
            .def("__deepcopy__", [](const comm::Group& group, py::handle) { return group; })
            .def("__repr__", Raising(GroupRepr))
            .def("__hash__", HashOf);
      });
}

Maybe<PyRef> ToPython(comm::Group group) { return NewInstance(group); }

template <>
Maybe<comm::Group> FromPython<comm::Group>(PyObject* object) {
  return ValueOf<comm::Group>(object);
}

}  // namespace oneflow::python
