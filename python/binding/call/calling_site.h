#ifndef PYTHON_BINDING_CALL_CALLING_SITE_H_
#define PYTHON_BINDING_CALL_CALLING_SITE_H_

#include "oneflow/core/common/error.h"

namespace oneflow::python {

// The innermost Python line outside our own package, or null. It lasts for good.
const StackFrame* CallingSite();

}  // namespace oneflow::python

#endif  // PYTHON_BINDING_CALL_CALLING_SITE_H_
