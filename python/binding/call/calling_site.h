// Finds the line of the user's Python code that called the current op, for error messages.

#ifndef PYTHON_BINDING_CALL_CALLING_SITE_H_
#define PYTHON_BINDING_CALL_CALLING_SITE_H_

#include "oneflow/core/common/error.h"

namespace oneflow::python {

// Returns the innermost Python frame outside oneflow and torch. It returns null if there is none,
// or if this thread does not hold the GIL. The result is valid until the process ends.
const StackFrame* CallingSite();

}  // namespace oneflow::python

#endif  // PYTHON_BINDING_CALL_CALLING_SITE_H_
