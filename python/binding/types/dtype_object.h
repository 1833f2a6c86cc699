// Defines the Python class flow.dtype, which has a single instance for each dtype.

#ifndef PYTHON_BINDING_TYPES_DTYPE_OBJECT_H_
#define PYTHON_BINDING_TYPES_DTYPE_OBJECT_H_

#include "oneflow/core/common/dtype.h"
#include "python/binding/cpython/py_ref.h"

namespace oneflow::python {

Maybe<void> AddDTypeType(PyObject* module);

// Also accepts the built-in types bool, int, float and complex, which mean flow.bool, flow.int64,
// flow.float64 and flow.complex128.
bool IsDType(PyObject* object);
// The caller must have checked IsDType(object).
DType DTypeOf(PyObject* object);
PyRef WrapDType(DType dtype);

}  // namespace oneflow::python

#endif  // PYTHON_BINDING_TYPES_DTYPE_OBJECT_H_
