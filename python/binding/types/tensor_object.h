// Defines the Python class flow.Tensor. Most of its methods are generated from yaml/, and
// the package oneflow._tensor adds the rest.

#ifndef PYTHON_BINDING_TYPES_TENSOR_OBJECT_H_
#define PYTHON_BINDING_TYPES_TENSOR_OBJECT_H_

#include <cstddef>
#include <new>
#include <vector>

#include "oneflow/core/tensor/tensor.h"
#include "python/binding/cpython/py_ref.h"

namespace oneflow::python {

struct TensorObject {
  PyObject base;
  PyObject* weak_references;
  PyObject* attributes;  // The `__dict__`. It may be null while it is empty.
  alignas(Tensor) std::byte tensor[sizeof(Tensor)];
};

inline PyTypeObject* tensor_type = nullptr;

// Creates the class and adds it to `module`. Python keeps pointers into `methods` and `attributes`,
// so they must not be modified or destroyed afterward.
Maybe<void> AddTensorType(PyObject* module, std::vector<PyMethodDef>& methods,
                          std::vector<PyGetSetDef>& attributes);

// Returns whether `type` is Tensor or a subclass. Those have a metaclass of their own, so most
// other classes are ruled out without a search of their bases.
inline bool IsTensorClass(PyTypeObject* type) {
  return type == tensor_type ||
         (!Py_IS_TYPE(type, &PyType_Type) && PyType_IsSubtype(type, tensor_type) != 0);
}

inline bool IsTensor(PyObject* object) { return IsTensorClass(Py_TYPE(object)); }

// The caller must have checked IsTensor(object). Copy the result before releasing the GIL or
// running Python code, because `tensor.data = other` can replace it.
inline const Tensor& TensorOf(PyObject* object) {
  return *std::launder(reinterpret_cast<Tensor*>(reinterpret_cast<TensorObject*>(object)->tensor));
}

// Makes the garbage collector track `object`. A plain tensor starts out untracked, because it
// cannot be part of a reference cycle until it has a hook or an attribute.
void TrackForCollection(PyObject* object);

// Replaces the Tensor inside `object`. The new tensor must not have a Python object yet.
void ReplaceTensor(PyObject* object, Tensor tensor);

// Returns the tensor's Python object, creating it if needed. A tensor has at most one Python object
// at a time, so that `x.cpu() is x`.
Maybe<PyRef> WrapTensor(Tensor tensor);

// Creates the tensor's Python object as an instance of `type`, without calling `__new__` or
// `__init__`. Requires IsTensorClass(type), and a tensor that has no Python object yet.
Maybe<PyRef> WrapTensorAs(PyTypeObject* type, Tensor tensor);

}  // namespace oneflow::python

#endif  // PYTHON_BINDING_TYPES_TENSOR_OBJECT_H_
