// Imports and exports tensors through version 3 of `__cuda_array_interface__`.

#ifndef PYTHON_BINDING_INTEROP_CUDA_ARRAY_H_
#define PYTHON_BINDING_INTEROP_CUDA_ARRAY_H_

#include "oneflow/core/tensor/tensor.h"
#include "python/binding/cpython/py_ref.h"

namespace oneflow::python {

// Returns a tensor that shares the memory of an object with that interface, and keeps it alive.
Maybe<Tensor> ImportCudaArray(PyObject* object);

// Returns the `__cuda_array_interface__` dict of a tensor, which must be local and on a GPU.
Maybe<PyRef> ExportCudaArray(const Tensor& tensor);

}  // namespace oneflow::python

#endif  // PYTHON_BINDING_INTEROP_CUDA_ARRAY_H_
