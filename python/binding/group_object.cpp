#include "python/binding/group_object.h"

#include "python/binding/exceptions.h"
#include "python/binding/results.h"
#include "python/binding/type_spec.h"

namespace oneflow::python {
namespace {

struct GroupObject {
  PyObject base;
  comm::Group group;
};

PyTypeObject* group_type = nullptr;

PerDim<int64_t> RanksOf(PyObject* self) {
  return PerDim<int64_t>(GroupOf(self).ranks().begin(), GroupOf(self).ranks().end());
}

PyObject* GetRanks(PyObject* self, void* /*closure*/) {
  return ReturnToPython([self] { return ToPython(RanksOf(self)); });
}

PyObject* Repr(PyObject* self) {
  return ReturnToPython([self] {
    return ToPython(absl::StrCat("oneflow.comm.Group(ranks=", ToString(RanksOf(self)), ")"));
  });
}

PyGetSetDef attributes[] = {
    {"ranks", GetRanks, nullptr, "The members, in ascending order.", nullptr}, {}};

}  // namespace

Maybe<void> AddGroupType(PyObject* module) {
  group_type = JUST(AddType<GroupObject>(
      module, "oneflow.comm.Group", Py_TPFLAGS_DISALLOW_INSTANTIATION,
      {Slot(Py_tp_doc, "Some ranks that communicate, from flow.comm.new_group."),
       Slot(Py_tp_repr, Repr), Slot(Py_tp_getset, attributes)}));
  return Ok();
}

bool IsGroup(PyObject* object) { return Py_IS_TYPE(object, group_type); }

comm::Group GroupOf(PyObject* object) { return reinterpret_cast<GroupObject*>(object)->group; }

Maybe<PyRef> WrapGroup(comm::Group group) {
  GroupObject* const object = PyObject_New(GroupObject, group_type);
  if (object == nullptr) return TakePythonError();
  new (&object->group) comm::Group(group);
  return PyRef::Steal(&object->base);
}

}  // namespace oneflow::python
