#include "python/binding/types/layout_objects.h"

#include <numeric>

#include "oneflow/core/comm/job.h"
#include "python/binding/call/arguments.h"
#include "python/binding/call/results.h"
#include "python/binding/errors/exceptions.h"
#include "python/binding/types/group_object.h"
#include "python/binding/types/value_object.h"

namespace oneflow::python {
namespace {

using PlacementObject = ValueObject<Placement>;
using SbpObject = ValueObject<Sbp>;

comm::Group MembersOf(PyObject* self) { return PlacementObject::Of(self).group(); }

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

PyObject* GetType(PyObject* self, void* /*closure*/) {
  return PyUnicode_FromString(PlacementObject::Of(self).type().data());
}

PyObject* GetRanks(PyObject* self, void* /*closure*/) {
  return ReturnToPython([self]() -> Maybe<PyRef> {
    const PyRef numpy = JUST(Own(PyImport_ImportModule("numpy")));
    return Own(PyObject_CallMethod(numpy.get(), "array", "(O)",
                                   JUST(ToPython(RanksOf(MembersOf(self)))).get()));
  });
}

PyObject* ReducePlacement(PyObject* self, PyObject* /*unused*/) {
  return ReturnToPython([self]() -> Maybe<PyRef> {
    return Own(Py_BuildValue("O(sO)", PlacementObject::type,
                             PlacementObject::Of(self).type().data(),
                             JUST(ToPython(RanksOf(MembersOf(self)))).get()));
  });
}

// By its name in oneflow.sbp.
PyObject* ReduceSbp(PyObject* self, PyObject* /*unused*/) {
  return ReturnToPython([sbp = SbpObject::Of(self)]() -> Maybe<PyRef> {
    if (!sbp.is_split())
      return ToPython(std::string(sbp.is_broadcast() ? "broadcast" : "partial_sum"));
    const PyRef module = JUST(Own(PyImport_ImportModule("oneflow.sbp")));
    return Own(Py_BuildValue("O(i)", JUST(Own(PyObject_GetAttrString(module.get(), "split"))).get(),
                             sbp.dim()));
  });
}

PyObject* CallSbp(PyObject* self, PyObject* arguments, PyObject* keywords) {
  static const char* names[] = {nullptr};
  return PyArg_ParseTupleAndKeywords(arguments, keywords, ":sbp", const_cast<char**>(names)) != 0
             ? Py_NewRef(self)
             : nullptr;
}

PyGetSetDef placement_attributes[] = {
    {"type", GetType, nullptr, "'cpu' or 'cuda'.", nullptr},
    {"ranks", GetRanks, nullptr, "The ranks in ascending order, as a NumPy array.", nullptr},
    {},
};

PyMethodDef placement_methods[] = {
    {"all", reinterpret_cast<PyCFunction>(reinterpret_cast<void (*)()>(AllRanks)),
     METH_VARARGS | METH_KEYWORDS | METH_STATIC, "all(device_type)\n--\n\nEvery rank of the job."},
    {"__reduce__", ReducePlacement, METH_NOARGS, nullptr},
    {},
};

PyMethodDef sbp_methods[] = {{"__reduce__", ReduceSbp, METH_NOARGS, nullptr}, {}};

PyObject* broadcast = nullptr;
PyObject* partial_sum = nullptr;

}  // namespace

Maybe<void> AddLayoutTypes(PyObject* module) {
  JUST(PlacementObject::Add(
      module, "oneflow.placement", 0,
      {Slot(Py_tp_doc,
            "placement(type, ranks)\n--\n\nThe ranks that hold a global tensor, on 'cpu' or "
            "'cuda'."),
       Slot(Py_tp_new, NewPlacement), Slot(Py_tp_repr, PlacementObject::Print),
       Slot(Py_tp_getset, placement_attributes), Slot(Py_tp_methods, placement_methods),
       Slot(Py_tp_hash, [](PyObject* self) { return HashOf(MembersOf(self)); })}));
  JUST(SbpObject::Add(module, "oneflow.sbp.sbp", Py_TPFLAGS_DISALLOW_INSTANTIATION,
                      {Slot(Py_tp_doc, "How the ranks' pieces make up a global tensor."),
                       Slot(Py_tp_call, CallSbp), Slot(Py_tp_repr, SbpObject::Print),
                       Slot(Py_tp_methods, sbp_methods), Slot(Py_tp_hash, [](PyObject* self) {
                         return Py_hash_t{SbpObject::Of(self).code()} + 2;
                       })}));
  broadcast = JUST(SbpObject::Wrap(Sbp::Broadcast())).release();
  partial_sum = JUST(SbpObject::Wrap(Sbp::PartialSum())).release();
  JUST(CheckStatus(PyModule_AddObjectRef(module, "_broadcast", broadcast)));
  return CheckStatus(PyModule_AddObjectRef(module, "_partial_sum", partial_sum));
}

bool IsPlacement(PyObject* object) { return PlacementObject::Is(object); }
bool IsSbp(PyObject* object) { return SbpObject::Is(object); }

Maybe<PyRef> ToPython(Placement placement) { return PlacementObject::Wrap(placement); }
Maybe<PyRef> ToPython(Sbp sbp) {
  return sbp.is_split() ? SbpObject::Wrap(sbp)
                        : PyRef::Borrow(sbp.is_broadcast() ? broadcast : partial_sum);
}

template <>
Maybe<Placement> FromPython<Placement>(PyObject* object) {
  return PlacementObject::Of(object);
}

template <>
Maybe<Sbp> FromPython<Sbp>(PyObject* object) {
  const bool is_wrapped =
      (PyList_Check(object) || PyTuple_Check(object)) && PySequence_Fast_GET_SIZE(object) == 1;
  PyObject* const sbp = is_wrapped ? PySequence_Fast_GET_ITEM(object, 0) : object;
  CHECK_OR_RETURN(IsSbp(sbp))
      << Error::TypeError()
      << "expected one sbp, since a placement is a 1-D list of ranks, but got " << Describe(object);
  return SbpObject::Of(sbp);
}

}  // namespace oneflow::python
