// Tensors to and from nested Python sequences.

#ifndef PYTHON_BINDING_INTEROP_NESTED_LISTS_H_
#define PYTHON_BINDING_INTEROP_NESTED_LISTS_H_

#include <optional>

#include "oneflow/core/tensor/tensor.h"
#include "python/binding/cpython/py_ref.h"

namespace oneflow::python {

// A CPU tensor from a number, or from sequences whose leaves are numbers or arrays.
Maybe<Tensor> FromNestedLists(PyObject* data, std::optional<DType> dtype);

Maybe<PyRef> ToNestedLists(const Tensor& tensor);

}  // namespace oneflow::python

#endif  // PYTHON_BINDING_INTEROP_NESTED_LISTS_H_
