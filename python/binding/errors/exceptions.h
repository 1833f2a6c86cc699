// Turns an Error into a Python exception.

#ifndef PYTHON_BINDING_ERRORS_EXCEPTIONS_H_
#define PYTHON_BINDING_ERRORS_EXCEPTIONS_H_

#include <string_view>

#include "oneflow/core/common/catch_exceptions.h"
#include "python/binding/cpython/py_ref.h"

namespace oneflow::python {

Maybe<void> AddExceptionTypes(PyObject* module);

// Sets the exception for `error`, with its frames in the traceback and `note` attached.
void Raise(const Error& error, std::string_view note = {});

// Whether `error` carries a Python exception of class `type`.
bool Carries(const Error& error, PyObject* type);

// Whether it carries a KeyboardInterrupt, a MemoryError or the like, for which no argument is to
// blame.
inline bool IsInterruption(const Error& error) {
  return error.kind() == ErrorKind::kForeign &&
         (!Carries(error, PyExc_Exception) || Carries(error, PyExc_MemoryError));
}

// Runs `body`, which returns a Maybe<PyRef>, as a function that CPython calls.
template <typename Body>
PyObject* ReturnToPython(const Body& body) try {
  Maybe<PyRef> result = CatchExceptions(body);
  if (result.IsOk()) return std::move(result).value().release();
  Raise(result.error());
  return nullptr;
} catch (const std::bad_alloc&) {
  // Even the error could not be made.
  return PyErr_NoMemory();
}

}  // namespace oneflow::python

#endif  // PYTHON_BINDING_ERRORS_EXCEPTIONS_H_
