// Adds to an error message the names of the arguments that caused the error.

#ifndef PYTHON_BINDING_ERRORS_ARGUMENT_ERRORS_H_
#define PYTHON_BINDING_ERRORS_ARGUMENT_ERRORS_H_

#include <string>
#include <string_view>

#include "absl/types/span.h"
#include "oneflow/core/common/error.h"

namespace oneflow::python {

// Returns a suffix for the message, such as " (see argument 'other')". It lists those of
// error.parameters() that are among `given`, the parameters that the call has passed. It is empty
// if the message names one of them already, or if only one argument was passed.
std::string ArgumentHint(const Error& error, absl::Span<const std::string_view> given);

}  // namespace oneflow::python

#endif  // PYTHON_BINDING_ERRORS_ARGUMENT_ERRORS_H_
