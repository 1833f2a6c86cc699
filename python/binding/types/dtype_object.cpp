#include "python/binding/types/dtype_object.h"

#include <optional>

#include "python/binding/cpython/type_spec.h"

namespace oneflow::python {
namespace {

struct DTypeObject {
  PyObject base;
  DType dtype;
};

PyTypeObject* dtype_type = nullptr;
PyObject* instances[std::size(kAllDTypes)];

std::optional<DType> DTypeOfBuiltin(const void* type) {
  if (type == &PyBool_Type) return DType::kBool;
  if (type == &PyLong_Type) return DType::kInt64;
  if (type == &PyFloat_Type) return DType::kFloat64;
  if (type == &PyComplex_Type) return DType::kComplex128;
  return std::nullopt;
}

bool IsSigned(DType dtype) { return dtype != DType::kBool && !IsUnsigned(dtype); }

template <bool (*kTest)(DType)>
PyObject* GetFlag(PyObject* self, void* /*closure*/) {
  return PyBool_FromLong(kTest(DTypeOf(self)));
}

PyObject* GetItemSize(PyObject* self, void* /*closure*/) {
  return PyLong_FromLong(SizeOf(DTypeOf(self)));
}

// The names are string literals, so they are null-terminated.
const char* NameOf(PyObject* self) { return Name(DTypeOf(self)).data(); }

PyGetSetDef dtype_attributes[] = {
    {"itemsize", GetItemSize, nullptr, "The bytes in one element.", nullptr},
    {"is_floating_point", GetFlag<IsFloat>, nullptr, nullptr, nullptr},
    {"is_complex", GetFlag<IsComplex>, nullptr, nullptr, nullptr},
    {"is_signed", GetFlag<IsSigned>, nullptr, nullptr, nullptr},
    {},
};

PyMethodDef dtype_methods[] = {
    // A string makes pickle and copy refer to the global of that name.
    {"__reduce__", [](PyObject* self, PyObject*) { return PyUnicode_FromString(NameOf(self)); },
     METH_NOARGS, nullptr},
    {},
};

}  // namespace

Maybe<void> AddDTypeType(PyObject* module) {
  const auto repr = [](PyObject* self) { return PyUnicode_FromFormat("oneflow.%s", NameOf(self)); };
  dtype_type = JUST(AddType<DTypeObject>(
      module, "oneflow.dtype", Py_TPFLAGS_DISALLOW_INSTANTIATION | Py_TPFLAGS_IMMUTABLETYPE,
      {Slot(Py_tp_doc, "The type of a tensor's elements."), Slot(Py_tp_repr, repr),
       Slot(Py_tp_getset, dtype_attributes), Slot(Py_tp_methods, dtype_methods)}));
  const PyRef by_name = JUST(Own(PyDict_New()));
  for (const DType dtype : kAllDTypes) {
    PyObject* const object = JUST(Own(PyType_GenericAlloc(dtype_type, 0))).release();
    reinterpret_cast<DTypeObject*>(object)->dtype = dtype;
    instances[static_cast<int>(dtype)] = object;
    JUST(CheckStatus(PyDict_SetItemString(by_name.get(), NameOf(object), object)));
  }
  return CheckStatus(PyModule_AddObjectRef(module, "_dtypes", by_name.get()));
}

bool IsDType(PyObject* object) {
  return Py_IS_TYPE(object, dtype_type) || DTypeOfBuiltin(object).has_value();
}

DType DTypeOf(PyObject* object) {
  return Py_IS_TYPE(object, dtype_type) ? reinterpret_cast<DTypeObject*>(object)->dtype
                                        : *DTypeOfBuiltin(object);
}

PyRef WrapDType(DType dtype) { return PyRef::Borrow(instances[static_cast<int>(dtype)]); }

}  // namespace oneflow::python
