// Converts between tensors and nested Python sequences.

#ifndef PYTHON_BINDING_INTEROP_NESTED_LISTS_H_
#define PYTHON_BINDING_INTEROP_NESTED_LISTS_H_

#include <optional>

#include "oneflow/core/tensor/tensor.h"
#include "python/binding/cpython/py_ref.h"

namespace oneflow::python {

// Creates a CPU tensor from a number, or from nested sequences of numbers or arrays. If `dtype` is
// empty, it is inferred from the data.
Maybe<Tensor> FromNestedLists(PyObject* data, std::optional<DType> dtype);

// Implements Tensor.tolist().
Maybe<PyRef> ToNestedLists(const Tensor& tensor);

}  // namespace oneflow::python

#endif  // PYTHON_BINDING_INTEROP_NESTED_LISTS_H_
