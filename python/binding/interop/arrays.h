// Creates tensors from the arrays of NumPy and other libraries.

#ifndef PYTHON_BINDING_INTEROP_ARRAYS_H_
#define PYTHON_BINDING_INTEROP_ARRAYS_H_

#include <optional>

#include "oneflow/core/tensor/tensor.h"
#include "python/binding/cpython/py_ref.h"

namespace oneflow::python {

// Returns NumPy's `dtype.kind` character for the dtype, or 0 if NumPy has no such dtype.
char KindLetter(DType dtype);

// Fails for one of NumPy's masked arrays, whose mask every way of reading it would drop.
Maybe<void> CheckNotMasked(PyObject* array);

// Returns a tensor that shares the memory of a NumPy array. It fails if that would need a copy.
Maybe<Tensor> ShareNumpyArray(PyObject* array);

// Returns whether `object` is a tensor, or has `__array__`, `__dlpack__` or
// `__cuda_array_interface__`. NumPy's arrays and scalars qualify.
Maybe<bool> IsArrayLike(PyObject* object);

// Converts an array-like object to a tensor, sharing its memory if possible. `wanted` is the dtype
// that the caller will convert the result to, if any. A NumPy uint64 that is beyond int64 is
// refused if that is another integer dtype.
Maybe<Tensor> ReadArrayLike(PyObject* object, std::optional<DType> wanted);

}  // namespace oneflow::python

#endif  // PYTHON_BINDING_INTEROP_ARRAYS_H_
