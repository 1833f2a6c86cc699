#include "python/binding/types/group_object.h"

#include "python/binding/types/value_object.h"

namespace oneflow::python {
namespace {

using GroupObject = ValueObject<comm::Group>;

PyObject* GetRanks(PyObject* self, void* /*closure*/) {
  return ReturnToPython([self] { return ToPython(RanksOf(GroupOf(self))); });
}

PyGetSetDef attributes[] = {
    {"ranks", GetRanks, nullptr, "The members, in ascending order.", nullptr}, {}};

}  // namespace

Maybe<void> AddGroupType(PyObject* module) {
  const auto repr = [](PyObject* self) {
    return ReturnToPython([self] {
      return ToPython(
          absl::StrCat("oneflow.comm.Group(ranks=", ToString(RanksOf(GroupOf(self))), ")"));
    });
  };
  return GroupObject::Add(
      module, "oneflow.comm.Group", Py_TPFLAGS_DISALLOW_INSTANTIATION,
      {Slot(Py_tp_doc, "Some ranks that communicate, from flow.comm.new_group."),
       Slot(Py_tp_repr, repr), Slot(Py_tp_getset, attributes),
       Slot(Py_tp_hash, [](PyObject* self) { return HashOf(GroupOf(self)); })});
}

bool IsGroup(PyObject* object) { return GroupObject::Is(object); }
comm::Group GroupOf(PyObject* object) { return GroupObject::Of(object); }
Maybe<PyRef> WrapGroup(comm::Group group) { return GroupObject::Wrap(group); }

PerDim<int64_t> RanksOf(comm::Group group) { return {group.ranks().begin(), group.ranks().end()}; }

Py_hash_t HashOf(comm::Group group) { return static_cast<Py_hash_t>(group.state().channel >> 1); }

}  // namespace oneflow::python
