// Converts an Error to a Python exception.

#ifndef PYTHON_BINDING_ERRORS_EXCEPTIONS_H_
#define PYTHON_BINDING_ERRORS_EXCEPTIONS_H_

#include <string_view>

#include "oneflow/core/common/catch_exceptions.h"
#include "python/binding/cpython/py_ref.h"

namespace oneflow::python {

// Creates our exception classes, such as flow.OutOfMemoryError, and adds them to `module`.
Maybe<void> AddExceptionTypes(PyObject* module);

// Sets the Python exception for `error`. The C++ frames appear in its traceback, and `note` is
// attached with add_note() unless it is empty.
void Raise(const Error& error, std::string_view note = {});

// Returns whether `error` wraps a Python exception of the class `type`.
bool WrapsException(const Error& error, PyObject* type);

// Returns whether `error` wraps an exception that is not caused by a bad argument, such as
// KeyboardInterrupt or MemoryError. Such an exception must propagate unchanged.
inline bool IsInterruption(const Error& error) {
  return error.kind() == ErrorKind::kForeign &&
         (!WrapsException(error, PyExc_Exception) || WrapsException(error, PyExc_MemoryError));
}

// Runs `body`, which returns a Maybe<PyRef>, and converts the result to CPython's convention: a new
// reference, or null with an exception set. C++ exceptions are converted too.
template <typename Body>
PyObject* ReturnToPython(const Body& body) try {
  Maybe<PyRef> result = CatchExceptions(body);
  if (result.IsOk()) return std::move(result).value().release();
  Raise(result.error());
  return nullptr;
} catch (const std::bad_alloc&) {
  // There was not even enough memory to build the Error.
  return PyErr_NoMemory();
}

}  // namespace oneflow::python

#endif  // PYTHON_BINDING_ERRORS_EXCEPTIONS_H_
