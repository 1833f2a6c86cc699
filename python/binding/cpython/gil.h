// Releases and acquires the GIL, in ways that are safe on any thread and during interpreter
// shutdown.

#ifndef PYTHON_BINDING_CPYTHON_GIL_H_
#define PYTHON_BINDING_CPYTHON_GIL_H_

#include <memory>

#include "absl/functional/function_ref.h"
#include "python/binding/cpython/py_ref.h"

namespace oneflow::python {

// Makes every BlockingRegion release the GIL.
void ReleaseGilWhenBlocking();

// Runs `body` with the GIL held, acquiring it if necessary. It does not run `body` once the
// interpreter is shutting down, and a daemon thread that shutdown finds in `body` hangs there.
void WithGil(absl::FunctionRef<void()> body);

// Calls PyObject_Call. If CPython terminates this daemon thread during the call, the thread hangs
// until the process exits, instead of unwinding through C++ frames.
PyObject* CallOrHangAtExit(PyObject* callable, PyObject* arguments);

// Returns an owner of the PyObject that any thread may destroy, with or without the GIL. The
// reference is leaked if the interpreter is shutting down.
std::shared_ptr<void> ShareAcrossThreads(PyRef object);

// For Python's `atexit`. It waits until no other thread is dropping such an object, and makes those
// threads leak any later ones.
void FinishDropsForExit();

}  // namespace oneflow::python

#endif  // PYTHON_BINDING_CPYTHON_GIL_H_
