// flow.Tensor. Its methods come from the YAML, and a few from oneflow/_tensor.py.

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

// The tables must outlive the type.
Maybe<void> AddTensorType(PyObject* module, std::vector<PyMethodDef>& methods,
                          std::vector<PyGetSetDef>& attributes);

inline bool IsTensor(PyObject* object) { return Py_IS_TYPE(object, tensor_type); }

inline const Tensor& TensorOf(PyObject* object) {
  return *std::launder(reinterpret_cast<Tensor*>(reinterpret_cast<TensorObject*>(object)->tensor));
}

// The garbage collector ignores a tensor until it has a hook.
void TrackForCollection(PyObject* object);

// Makes the object stand for another tensor, which has no object. So whoever may release the GIL
// holds a copy of TensorOf(object), and no reference.
void Rebind(PyObject* object, Tensor tensor);

// A tensor has one object at a time, so that `x.cpu() is x`.
Maybe<PyRef> WrapTensor(Tensor tensor);

}  // namespace oneflow::python

#endif  // PYTHON_BINDING_TYPES_TENSOR_OBJECT_H_
