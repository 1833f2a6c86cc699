// flow.dtype. There is one object for each dtype.

#ifndef PYTHON_BINDING_TYPES_DTYPE_OBJECT_H_
#define PYTHON_BINDING_TYPES_DTYPE_OBJECT_H_

#include "oneflow/core/common/dtype.h"
#include "python/binding/cpython/py_ref.h"

namespace oneflow::python {

Maybe<void> AddDTypeType(PyObject* module);

// Python's bool, int, float and complex count too, and stand for the widest dtype of their kind.
bool IsDType(PyObject* object);
DType DTypeOf(PyObject* object);
PyRef WrapDType(DType dtype);

}  // namespace oneflow::python

#endif  // PYTHON_BINDING_TYPES_DTYPE_OBJECT_H_
