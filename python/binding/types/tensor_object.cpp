#include "python/binding/types/tensor_object.h"

#include <structmember.h>

#include <cstddef>
#include <memory>

#include "functional/inspect.yaml.h"
#include "python/binding/call/operators.h"
#include "python/binding/call/results.h"
#include "python/binding/cpython/type_spec.h"
#include "python/binding/errors/exceptions.h"
#include "python/binding/types/device_object.h"
#include "python/binding/types/dtype_object.h"
#include "python/binding/types/function_backward.h"
#include "python/binding/types/hooks.h"

namespace oneflow::python {
namespace {

// Most tensors are short-lived, and reusing their Python objects saves about 10% of the time of a
// small op. The GIL guards this free list.
struct {
  std::array<PyObject*, 32> objects;
  size_t count = 0;
} free_list;

void Deallocate(PyObject* self) {
  PyObject_GC_UnTrack(self);
  // Clear this first, so that a weak reference's callback cannot obtain the dying object.
  TensorOf(self).host_object() = nullptr;
  if (reinterpret_cast<TensorObject*>(self)->weak_references != nullptr)
    PyObject_ClearWeakRefs(self);
  std::destroy_at(&TensorOf(self));
  if (free_list.count < free_list.objects.size()) {
    free_list.objects[free_list.count++] = self;
  } else {
    PyObject_GC_Del(self);
  }
  Py_DECREF(tensor_type);
}

int Traverse(PyObject* self, visitproc visit, void* arg) {
  Py_VISIT(tensor_type);
  if (const int status = VisitHooks(TensorOf(self), visit, arg); status != 0) return status;
  return VisitFunctions(TensorOf(self), visit, arg);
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
  return ReturnToPython([self] { return MakeSize(Tensor(TensorOf(self)).shape()); });
}

PyObject* GetDType(PyObject* self, void* /*closure*/) {
  return WrapDType(TensorOf(self).dtype()).release();
}

PyObject* GetDevice(PyObject* self, void* /*closure*/) {
  return ReturnToPython([self] { return WrapDevice(TensorOf(self).device()); });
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
  const Scalar value = JUST(functional::Item(tensor));
  return value.IsBeyondInt64() ? ToPython(value) : ToPython(value.As<int64_t>());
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
  // oneflow/_missing.py gives this base class a placeholder for each PyTorch method that we lack.
  PyTypeObject* const base_class = JUST(AddType<PyObject>(
      module, "oneflow._Lacking", Py_TPFLAGS_BASETYPE | Py_TPFLAGS_DISALLOW_INSTANTIATION, {}));
  std::vector<PyType_Slot> slots = OperatorSlots();
  slots.insert(slots.end(),
               {Slot(Py_tp_doc, "An array of one dtype on one device."), Slot(Py_tp_new, New),
                Slot(Py_tp_base, base_class), Slot(Py_tp_dealloc, Deallocate),
                Slot(Py_tp_traverse, Traverse), Slot(Py_tp_clear, Clear),
                Slot(Py_tp_members, members), Slot(Py_tp_methods, methods.data()),
                Slot(Py_tp_getset, attributes.data()), Slot(Py_mp_length, Length),
                Slot(Py_nb_index, Index), Slot(Py_tp_hash, PyBaseObject_Type.tp_hash)});
  tensor_type =
      JUST(AddType<TensorObject>(module, "oneflow.Tensor", Py_TPFLAGS_HAVE_GC, std::move(slots)));
  // Through the metaclass, _missing.py keeps those placeholders out of dir(Tensor). Python 3.11 has
  // no way to name a metaclass in a spec.
  PyType_Slot no_slots[1] = {};
  PyType_Spec spec{"oneflow._TensorMeta", 0, 0, Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE, no_slots};
  PyRef metaclass =
      JUST(Own(PyType_FromSpecWithBases(&spec, reinterpret_cast<PyObject*>(&PyType_Type))));
  Py_SET_TYPE(tensor_type, reinterpret_cast<PyTypeObject*>(metaclass.release()));
  return Ok();
}

void TrackForCollection(PyObject* object) {
  if (PyObject_GC_IsTracked(object) == 0) PyObject_GC_Track(object);
}

void ReplaceTensor(PyObject* object, Tensor tensor) {
  tensor.host_object() = std::exchange(TensorOf(object).host_object(), nullptr);
  std::swap(const_cast<Tensor&>(TensorOf(object)), tensor);
}

namespace {

Maybe<PyRef> FindOrMakeObject(Tensor&& tensor) {
  void*& existing = tensor.host_object();
  if (existing != nullptr) return PyRef::Borrow(static_cast<PyObject*>(existing));
  TensorObject* const object = free_list.count > 0
                                   ? reinterpret_cast<TensorObject*>(PyObject_Init(
                                         free_list.objects[--free_list.count], tensor_type))
                                   : PyObject_GC_New(TensorObject, tensor_type);
  if (object == nullptr) return TakePythonError();
  // The allocation may have run a finalizer that wrapped this tensor.
  if (existing != nullptr) {
    PyObject_GC_Del(object);
    Py_DECREF(tensor_type);
    return PyRef::Borrow(static_cast<PyObject*>(existing));
  }
  object->weak_references = nullptr;
  existing = object;
  new (object->tensor) Tensor(std::move(tensor));
  return PyRef::Steal(&object->base);
}

}  // namespace

Maybe<PyRef> WrapTensor(Tensor tensor) {
  const bool may_be_in_cycle = ReachesFunction(tensor);
  Maybe<PyRef> object = FindOrMakeObject(std::move(tensor));
  if (may_be_in_cycle && object.IsOk()) TrackForCollection(object.value().get());
  return object;
}

}  // namespace oneflow::python
