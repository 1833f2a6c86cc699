// Gradient hooks that are Python objects.
#ifndef PYTHON_BINDING_TYPES_HOOKS_H_
#define PYTHON_BINDING_TYPES_HOOKS_H_

#include "absl/functional/function_ref.h"
#include "oneflow/core/tensor/tensor.h"
#include "python/binding/cpython/py_ref.h"

namespace oneflow::python {

// Returns a function that removes it again.
Maybe<PyRef> AddPythonHook(const Tensor& tensor, PyObject* hook);

// For the garbage collector, since a hook often refers to its own tensor. They see the hooks only
// while `tensor` is the one handle that keeps them alive.
int VisitHooks(const Tensor& tensor, visitproc visit, void* arg);
void ClearHooks(const Tensor& tensor);

// Calls `callable` from any thread, with the tuple that `make_arguments` gives, and hands the
// result to `read`.
Maybe<void> CallBack(const std::shared_ptr<void>& callable,
                     absl::FunctionRef<Maybe<PyRef>()> make_arguments,
                     absl::FunctionRef<Maybe<void>(PyObject*)> read);
// A Tensor or None.
Maybe<std::optional<Tensor>> ReadGradient(PyObject* object);

}  // namespace oneflow::python

#endif  // PYTHON_BINDING_TYPES_HOOKS_H_
