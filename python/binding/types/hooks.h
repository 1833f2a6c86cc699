// Lets autograd call Python code: the hooks of Tensor.register_hook, and the `backward` of an
// autograd.Function.

#ifndef PYTHON_BINDING_TYPES_HOOKS_H_
#define PYTHON_BINDING_TYPES_HOOKS_H_

#include "absl/functional/function_ref.h"
#include "oneflow/core/tensor/tensor.h"
#include "python/binding/cpython/py_ref.h"

namespace oneflow::python {

// Registers `hook` on the tensor's gradient, and returns a Python function that removes it.
Maybe<PyRef> AddPythonHook(const Tensor& tensor, PyObject* hook, bool only_reads);

// These implement tp_traverse and tp_clear for Tensor, because a hook often refers to its own
// tensor and forms a cycle. They skip the hooks unless `tensor` is their only owner.
int VisitHooks(const Tensor& tensor, visitproc visit, void* arg);
void ClearHooks(const Tensor& tensor);

// Acquires the GIL, calls `callable` with the tuple that `make_arguments` returns, and passes the
// result to `read`. It works on any thread, and fails if the interpreter is shutting down.
Maybe<void> CallPython(const std::shared_ptr<void>& callable,
                       absl::FunctionRef<Maybe<PyRef>()> make_arguments,
                       absl::FunctionRef<Maybe<void>(PyObject*)> read);
// Converts a gradient that Python code returned, which must be a Tensor or None.
Maybe<std::optional<Tensor>> ReadGradient(PyObject* object);

}  // namespace oneflow::python

#endif  // PYTHON_BINDING_TYPES_HOOKS_H_
