#ifndef PYTHON_BINDING_CPYTHON_GIL_H_
#define PYTHON_BINDING_CPYTHON_GIL_H_

#include <memory>

#include "absl/functional/function_ref.h"
#include "python/binding/cpython/py_ref.h"

namespace oneflow::python {

// Makes every BlockingRegion release the GIL.
void ReleaseGilWhenBlocking();

// Runs `body` with the GIL, which this thread may have released. It does nothing once Python is
// exiting.
void WithGil(absl::FunctionRef<void()> body);

// PyObject_Call. A daemon thread that CPython ends inside it sleeps there until the process ends.
PyObject* CallOrPark(PyObject* callable, PyObject* arguments);

// A reference that any thread may drop, with or without the GIL. It leaks once Python is exiting.
std::shared_ptr<void> ShareAcrossThreads(PyRef object);

}  // namespace oneflow::python

#endif  // PYTHON_BINDING_CPYTHON_GIL_H_
