// Defines the Python class flow.Tensor. Most of its methods are generated from yaml/, and
// oneflow/_tensor.py adds the rest.

#ifndef PYTHON_BINDING_TYPES_TENSOR_OBJECT_H_
#define PYTHON_BINDING_TYPES_TENSOR_OBJECT_H_

#include <vector>

#include "oneflow/core/tensor/tensor.h"
#include "python/binding/cpython/py_ref.h"

namespace oneflow::python {

struct TensorObject {
  PyObject base;
  PyObject* weak_references;
  alignas(Tensor) std::byte tensor[sizeof(Tensor)];
};

inline PyTypeObject* tensor_type = nullptr;

// Creates the class and adds it to `module`. Python keeps pointers into `methods` and `attributes`,
// so they must not be modified or destroyed afterward.
Maybe<void> AddTensorType(PyObject* module, std::vector<PyMethodDef>& methods,
                          std::vector<PyGetSetDef>& attributes);

inline bool IsTensor(PyObject* object) { return Py_IS_TYPE(object, tensor_type); }

// The caller must have checked IsTensor(object). Copy the result before releasing the GIL or
// running Python code, because `tensor.data = other` can replace it.
inline const Tensor& TensorOf(PyObject* object) {
  return *std::launder(reinterpret_cast<Tensor*>(reinterpret_cast<TensorObject*>(object)->tensor));
}

// Makes the garbage collector track `object`. A tensor starts out untracked, because it cannot be
// part of a reference cycle until it has a hook.
void TrackForCollection(PyObject* object);

// Replaces the Tensor inside `object`. The new tensor must not have a Python object yet.
void ReplaceTensor(PyObject* object, Tensor tensor);

// Returns the tensor's Python object, creating it if needed. A tensor has at most one Python object
// at a time, so that `x.cpu() is x`.
Maybe<PyRef> WrapTensor(Tensor tensor);

}  // namespace oneflow::python

#endif  // PYTHON_BINDING_TYPES_TENSOR_OBJECT_H_
