// Finds the arguments that an error is about.
#ifndef PYTHON_BINDING_ERRORS_ARGUMENT_ERRORS_H_
#define PYTHON_BINDING_ERRORS_ARGUMENT_ERRORS_H_

#include <string>
#include <vector>

#include "absl/types/span.h"
#include "python/binding/call/dispatch.h"

namespace oneflow::python {

struct GivenArgument {
  const Parameter* parameter;
  absl::Span<PyObject* const> values;  // Several for a variadic parameter.
};

// " (see argument 'other')", for those that have one of the error's culprits. Empty if none has, or
// if the message names one of them already.
std::string PointAtCulprits(const Error& error, absl::Span<const GivenArgument> arguments);

}  // namespace oneflow::python

#endif  // PYTHON_BINDING_ERRORS_ARGUMENT_ERRORS_H_
