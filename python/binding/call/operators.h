// Implements Python's operators and indexing for Tensor. Each operator has a single signature, so
// it calls its op directly, without overload resolution.

#ifndef PYTHON_BINDING_CALL_OPERATORS_H_
#define PYTHON_BINDING_CALL_OPERATORS_H_

#include <vector>

#include "python/binding/cpython/py_ref.h"

namespace oneflow::python {

// Returns the type slots to add to Tensor.
std::vector<PyType_Slot> OperatorSlots();

}  // namespace oneflow::python

#endif  // PYTHON_BINDING_CALL_OPERATORS_H_
