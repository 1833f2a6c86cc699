// Python's operators on tensors. Each has one signature, so they call the entries directly.
#ifndef PYTHON_BINDING_CALL_OPERATORS_H_
#define PYTHON_BINDING_CALL_OPERATORS_H_

#include <vector>

#include "python/binding/cpython/py_ref.h"

namespace oneflow::python {

std::vector<PyType_Slot> OperatorSlots();

}  // namespace oneflow::python

#endif  // PYTHON_BINDING_CALL_OPERATORS_H_
