#include "python/binding/tensor_object.h"

#include <structmember.h>

#include <cstddef>
#include <memory>

#include "functional/inspect.yaml.h"
#include "python/binding/device_object.h"
#include "python/binding/dtype_object.h"
#include "python/binding/exceptions.h"
#include "python/binding/hooks.h"
#include "python/binding/operators.h"
#include "python/binding/results.h"
#include "python/binding/type_spec.h"

namespace oneflow::python {
namespace {

void Deallocate(PyObject* self) {
  PyObject_GC_UnTrack(self);
  // First, so that a weak reference's callback cannot be handed this object again.
  TensorOf(self).host_object() = nullptr;
  if (reinterpret_cast<TensorObject*>(self)->weak_references != nullptr)
    PyObject_ClearWeakRefs(self);
  std::destroy_at(&TensorOf(self));
  PyObject_GC_Del(self);
  Py_DECREF(tensor_type);
}

int Traverse(PyObject* self, visitproc visit, void* arg) {
  Py_VISIT(tensor_type);
  return VisitHooks(TensorOf(self), visit, arg);
}

int Clear(PyObject* self) {
  ClearHooks(TensorOf(self));
  return 0;
}

PyObject* New(PyTypeObject* /*type*/, PyObject* /*arguments*/, PyObject* /*keywords*/) {
  PyErr_SetString(PyExc_TypeError, "make a Tensor with flow.tensor(data) or flow.empty(size)");
  return nullptr;
}

Maybe<PyRef> MakeSize(const Shape& shape) {
  static PyObject* size_type = nullptr;
  if (size_type == nullptr) {
    const PyRef module = JUST(Own(PyImport_ImportModule("oneflow._size")));
    size_type = JUST(Own(PyObject_GetAttrString(module.get(), "Size"))).release();
  }
  return Own(PyObject_CallOneArg(size_type, JUST(ToPython(shape)).get()));
}

PyObject* GetShape(PyObject* self, void* /*closure*/) {
  return ReturnToPython([self] { return MakeSize(TensorOf(self).shape()); });
}

PyObject* GetDType(PyObject* self, void* /*closure*/) {
  return WrapDType(TensorOf(self).dtype()).release();
}

PyObject* GetDevice(PyObject* self, void* /*closure*/) {
  return ReturnToPython([self] { return WrapDevice(TensorOf(self).device()); });
}

// Says where to look for a name that is missing.
PyObject* GetAttribute(PyObject* self, PyObject* name) {
  PyObject* const value = PyObject_GenericGetAttr(self, name);
  if (value != nullptr || PyErr_ExceptionMatches(PyExc_AttributeError) == 0) return value;
  PyErr_Clear();
  return ReturnToPython([name]() -> Maybe<PyRef> {
    const PyRef module = JUST(Own(PyImport_ImportModule("oneflow._missing")));
    const PyRef advice = JUST(Own(PyObject_GetAttrString(module.get(), "ADVICE")));
    return PyRef::Steal(PyErr_Format(
        PyExc_AttributeError, "'Tensor' object has no attribute %R; %S", name, advice.get()));
  });
}

Py_ssize_t Length(PyObject* self) {
  if (TensorOf(self).ndim() > 0) return TensorOf(self).shape()[0];
  PyErr_SetString(PyExc_TypeError, "len() of a 0-d tensor");
  return -1;
}

Maybe<PyRef> ToIndex(const Tensor& tensor) {
  CHECK_OR_RETURN(tensor.numel() == 1 && IsIntegerOrBool(tensor.dtype()))
      << Error::TypeError() << "only an integer tensor of one element can be an index, but got "
      << tensor;
  return ToPython(JUST(functional::Item(tensor)).As<int64_t>());
}

PyObject* Index(PyObject* self) {
  return ReturnToPython([self] { return ToIndex(Tensor(TensorOf(self))); });
}

PyMemberDef members[] = {
    {"__weaklistoffset__", T_PYSSIZET, offsetof(TensorObject, weak_references), READONLY, nullptr},
    {},
};

}  // namespace

Maybe<void> AddTensorType(PyObject* module, std::vector<PyMethodDef>& methods,
                          std::vector<PyGetSetDef>& attributes) {
  methods.emplace_back();
  attributes.insert(attributes.end(),
                    {
                        {"shape", GetShape, nullptr, "The size of each dimension.", nullptr},
                        {"dtype", GetDType, nullptr, "The type of the elements.", nullptr},
                        {"device", GetDevice, nullptr, "Where the elements are.", nullptr},
                        {},
                    });
  std::vector<PyType_Slot> slots = OperatorSlots();
  slots.insert(slots.end(),
               {Slot(Py_tp_doc, "An array of one dtype on one device."), Slot(Py_tp_new, New),
                Slot(Py_tp_dealloc, Deallocate), Slot(Py_tp_traverse, Traverse),
                Slot(Py_tp_clear, Clear), Slot(Py_tp_members, members),
                Slot(Py_tp_methods, methods.data()), Slot(Py_tp_getset, attributes.data()),
                Slot(Py_tp_getattro, GetAttribute), Slot(Py_mp_length, Length),
                Slot(Py_nb_index, Index), Slot(Py_tp_hash, PyBaseObject_Type.tp_hash)});
  tensor_type =
      JUST(AddType<TensorObject>(module, "oneflow.Tensor", Py_TPFLAGS_HAVE_GC, std::move(slots)));
  return Ok();
}

void TrackForCollection(PyObject* object) {
  if (PyObject_GC_IsTracked(object) == 0) PyObject_GC_Track(object);
}

void Rebind(PyObject* object, Tensor tensor) {
  tensor.host_object() = std::exchange(TensorOf(object).host_object(), nullptr);
  std::swap(const_cast<Tensor&>(TensorOf(object)), tensor);
}

Maybe<PyRef> WrapTensor(Tensor tensor) {
  void*& existing = tensor.host_object();
  if (existing != nullptr) return PyRef::Borrow(static_cast<PyObject*>(existing));
  TensorObject* const object = PyObject_GC_New(TensorObject, tensor_type);
  if (object == nullptr) return TakePythonError();
  object->weak_references = nullptr;
  existing = object;
  new (object->tensor) Tensor(std::move(tensor));
  return PyRef::Steal(&object->base);
}

}  // namespace oneflow::python
