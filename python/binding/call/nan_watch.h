// Runs an op's Python call under detect_nans.
#ifndef PYTHON_BINDING_CALL_NAN_WATCH_H_
#define PYTHON_BINDING_CALL_NAN_WATCH_H_

#include "absl/functional/function_ref.h"
#include "absl/types/span.h"
#include "oneflow/core/autograd/mode.h"
#include "python/binding/cpython/py_ref.h"

namespace oneflow::python {

Maybe<PyRef> RunDetectingNans(const char* op, absl::Span<PyObject* const> arguments,
                              absl::FunctionRef<Maybe<PyRef>()> call);

// Returns `call()`. If the thread detects NaNs, it fails where that has made the first one.
template <typename Call>
Maybe<PyRef> RunWatched(const char* op, absl::Span<PyObject* const> arguments, const Call& call) {
  if (autograd::ThreadMode().detects_nans) [[unlikely]]
    return RunDetectingNans(op, arguments, call);
  return call();
}

}  // namespace oneflow::python

#endif  // PYTHON_BINDING_CALL_NAN_WATCH_H_
