// Tensors from other libraries' arrays.

#ifndef PYTHON_BINDING_INTEROP_ARRAYS_H_
#define PYTHON_BINDING_INTEROP_ARRAYS_H_

#include <optional>

#include "oneflow/core/tensor/tensor.h"
#include "python/binding/cpython/py_ref.h"

namespace oneflow::python {

// NumPy's letter for the dtype's kind, or 0 if it has none.
char KindLetter(DType dtype);

// Shares the memory of a NumPy array, or says why it cannot.
Maybe<Tensor> ShareNumpyArray(PyObject* array);

// Whether `object` is a tensor, a NumPy array or scalar, or has `__dlpack__` or `__array__`.
Maybe<bool> IsArrayLike(PyObject* object);

// The values of an array-like object, in its own memory where that can be shared. `wanted` is the
// dtype that the caller will convert to, if any: it lets in unsigned integers that we lack.
Maybe<Tensor> ReadArrayLike(PyObject* object, std::optional<DType> wanted);

}  // namespace oneflow::python

#endif  // PYTHON_BINDING_INTEROP_ARRAYS_H_
