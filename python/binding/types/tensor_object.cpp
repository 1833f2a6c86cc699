#include "python/binding/types/tensor_object.h"

#include <structmember.h>

#include <array>
#include <cstddef>
#include <memory>
#include <utility>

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
  size_t misses_in_a_row = 0;
} free_list;

// Python 3.11 specializes a method call only for an object that has its `__dict__`, which saves
// about 10% of a small op. So there a tensor starts with an empty one, which the free list keeps.
constexpr bool kStartsWithDict = PY_VERSION_HEX < 0x030C0000;
// After this many misses, tensors are being made in bulk, and a dict for each costs more than that.
constexpr size_t kMissesWithDict = 1024;

TensorObject& FieldsOf(PyObject* self) { return *reinterpret_cast<TensorObject*>(self); }

// Returns the tensor's Python object, or null if it has none that may be used. CPython clears the
// slots of a subclass before it calls Deallocate, so other code can run while an object is dying.
PyObject* LiveObjectOf(const Tensor& tensor) {
  auto* const object = static_cast<PyObject*>(tensor.host_object());
  return object != nullptr && Py_REFCNT(object) > 0 ? object : nullptr;
}

// Keeps WrapTensor from returning `self` again.
void Unlink(PyObject* self) {
  void*& object = TensorOf(self).host_object();
  if (object == self) object = nullptr;
}

bool HasAttributes(PyObject* self) {
  PyObject* const attributes = FieldsOf(self).attributes;
  return attributes != nullptr && PyDict_GET_SIZE(attributes) > 0;
}

// Returns whether another tensor could take over the `__dict__` without anyone noticing.
bool IsDictUnused(PyObject* self) {
  PyObject* const attributes = FieldsOf(self).attributes;
  return attributes != nullptr && Py_REFCNT(attributes) == 1 && !HasAttributes(self) &&
         PyObject_GC_IsTracked(self) == 0;
}

void Deallocate(PyObject* self) {
  const bool is_dict_unused = IsDictUnused(self);
  PyObject_GC_UnTrack(self);
  Unlink(self);
  if (FieldsOf(self).weak_references != nullptr) PyObject_ClearWeakRefs(self);
  if (!is_dict_unused) Py_CLEAR(FieldsOf(self).attributes);
  std::destroy_at(&TensorOf(self));
  PyTypeObject* const type = Py_TYPE(self);
  if (type == tensor_type && free_list.count < free_list.objects.size()) {
    free_list.objects[free_list.count++] = self;
  } else {
    Py_XDECREF(FieldsOf(self).attributes);
    PyObject_GC_Del(self);
  }
  Py_DECREF(type);
}

int Traverse(PyObject* self, visitproc visit, void* arg) {
  Py_VISIT(Py_TYPE(self));
  Py_VISIT(FieldsOf(self).attributes);
  if (const int status = VisitHooks(TensorOf(self), visit, arg); status != 0) return status;
  return VisitFunctions(TensorOf(self), visit, arg);
}

int Clear(PyObject* self) {
  Unlink(self);
  Py_CLEAR(FieldsOf(self).attributes);
  ClearHooks(TensorOf(self));
  return 0;
}

PyObject* GetAttributes(PyObject* self, void* closure) {
  TrackForCollection(self);
  return PyObject_GenericGetDict(self, closure);
}

int SetAttributes(PyObject* self, PyObject* attributes, void* closure) {
  TrackForCollection(self);
  return PyObject_GenericSetDict(self, attributes, closure);
}

// Tensor.__setattr__. It is a method, because CPython refuses `object.__setattr__(x, ...)` for a
// class that has a tp_setattro of its own.
PyObject* SetAttribute(PyObject* self, PyObject* const* arguments, Py_ssize_t count) {
  if (count != 2)
    return PyErr_Format(PyExc_TypeError, "__setattr__ expected 2 arguments, but got %zd", count);
  if (PyObject_GenericSetAttr(self, arguments[0], arguments[1]) < 0) return nullptr;
  // The assignment may have been to `__class__`.
  if (HasAttributes(self) || !Py_IS_TYPE(self, tensor_type)) TrackForCollection(self);
  Py_RETURN_NONE;
}

PyMethodDef set_attribute = {
    "__setattr__", reinterpret_cast<PyCFunction>(reinterpret_cast<void (*)()>(SetAttribute)),
    METH_FASTCALL, "Implements setattr(self, name, value)."};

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
    {"__dictoffset__", T_PYSSIZET, offsetof(TensorObject, attributes), READONLY, nullptr},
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
                        {"__dict__", GetAttributes, SetAttributes, nullptr, nullptr},
                        {},
                    });
  // oneflow/_missing.py gives this base class a placeholder for each PyTorch method that we lack.
  PyTypeObject* const base_class = JUST(AddType<PyObject>(
      module, "oneflow._Lacking", Py_TPFLAGS_BASETYPE | Py_TPFLAGS_DISALLOW_INSTANTIATION, {}));
  std::vector<PyType_Slot> slots = OperatorSlots();
  slots.insert(
      slots.end(),
      {Slot(Py_tp_doc, "An array of one dtype on one device."), Slot(Py_tp_base, base_class),
       Slot(Py_tp_dealloc, Deallocate), Slot(Py_tp_traverse, Traverse), Slot(Py_tp_clear, Clear),
       Slot(Py_tp_members, members), Slot(Py_tp_methods, methods.data()),
       Slot(Py_tp_getset, attributes.data()), Slot(Py_mp_length, Length), Slot(Py_nb_index, Index),
       Slot(Py_tp_hash, PyBaseObject_Type.tp_hash)});
  tensor_type = JUST(AddType<TensorObject>(
      module, "oneflow.Tensor", Py_TPFLAGS_HAVE_GC | Py_TPFLAGS_BASETYPE, std::move(slots)));
  JUST(CheckStatus(
      PyObject_SetAttrString(reinterpret_cast<PyObject*>(tensor_type), set_attribute.ml_name,
                             JUST(Own(PyDescr_NewMethod(tensor_type, &set_attribute))).get())));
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
  Unlink(object);
  tensor.host_object() = object;
  std::swap(const_cast<Tensor&>(TensorOf(object)), tensor);
}

namespace {

Maybe<PyRef> FindOrMakeObject(Tensor&& tensor) {
  if (PyObject* const existing = LiveObjectOf(tensor)) return PyRef::Borrow(existing);
  TensorObject* object = nullptr;
  if (free_list.count > 0) {
    free_list.misses_in_a_row = 0;
    object = &FieldsOf(PyObject_Init(free_list.objects[--free_list.count], tensor_type));
  } else {
    ++free_list.misses_in_a_row;
    object = PyObject_GC_New(TensorObject, tensor_type);
    if (object == nullptr) return TakePythonError();
    object->attributes = nullptr;
  }
  if (kStartsWithDict && object->attributes == nullptr &&
      free_list.misses_in_a_row < kMissesWithDict) {
    object->attributes = PyDict_New();
    if (object->attributes == nullptr) PyErr_Clear();  // The object works without it.
  }
  // An allocation may have run a finalizer that wrapped this tensor.
  if (PyObject* const existing = LiveObjectOf(tensor)) {
    Py_XDECREF(object->attributes);
    PyObject_GC_Del(object);
    Py_DECREF(tensor_type);
    return PyRef::Borrow(existing);
  }
  object->weak_references = nullptr;
  tensor.host_object() = object;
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

Maybe<PyRef> WrapTensorAs(PyTypeObject* type, Tensor tensor) {
  if (type == tensor_type) return WrapTensor(std::move(tensor));
  // The object is zeroed and already tracked, so nothing may allocate until it has its tensor.
  PyRef object = JUST(Own(type->tp_alloc(type, 0)));
  tensor.host_object() = object.get();
  new (FieldsOf(object.get()).tensor) Tensor(std::move(tensor));
  return object;
}

}  // namespace oneflow::python
