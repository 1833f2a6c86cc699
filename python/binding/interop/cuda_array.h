// Exchange of tensors by `__cuda_array_interface__`, version 3.
#ifndef PYTHON_BINDING_INTEROP_CUDA_ARRAY_H_
#define PYTHON_BINDING_INTEROP_CUDA_ARRAY_H_

#include "oneflow/core/tensor/tensor.h"
#include "python/binding/cpython/py_ref.h"

namespace oneflow::python {

// Shares the memory of an object that has the interface, and keeps the object alive.
Maybe<Tensor> ImportCudaArray(PyObject* object);

// The interface of a local tensor on a GPU.
Maybe<PyRef> ExportCudaArray(const Tensor& tensor);

}  // namespace oneflow::python

#endif  // PYTHON_BINDING_INTEROP_CUDA_ARRAY_H_
