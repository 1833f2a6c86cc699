// Shows a tensor's memory to NumPy.
#ifndef PYTHON_BINDING_INTEROP_NUMPY_EXPORT_H_
#define PYTHON_BINDING_INTEROP_NUMPY_EXPORT_H_

#include "oneflow/core/tensor/tensor.h"
#include "python/binding/cpython/py_ref.h"

namespace oneflow::python {

// Returns an array that shares the memory of a local CPU tensor, and keeps it alive.
Maybe<PyRef> ExportToNumpy(const Tensor& tensor);

}  // namespace oneflow::python

#endif  // PYTHON_BINDING_INTEROP_NUMPY_EXPORT_H_
