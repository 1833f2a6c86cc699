// The keyword arguments that apply to an op's result, and so are not among its parameters.
#ifndef PYTHON_BINDING_CALL_RESULT_OPTIONS_H_
#define PYTHON_BINDING_CALL_RESULT_OPTIONS_H_

#include <string_view>

#include "python/binding/call/dispatch.h"

namespace oneflow::python {

struct ResultOptions {
  // Returns whether the keyword is one of the function's options, and if so keeps its value.
  bool Take(const Function& function, bool is_method, std::string_view keyword, PyObject* value);

  // Returns the value that `out` implies for the parameter "dtype" or "device", or null. `input` is
  // the call's first tensor, or null if it has none.
  Maybe<PyRef> Implied(std::string_view parameter, PyObject* input) const;

  // Returns what the call returns, given what the op has returned.
  Maybe<PyRef> Apply(PyRef result) const;

  PyObject* out = nullptr;
  PyObject* memory_format = nullptr;
};

}  // namespace oneflow::python

#endif  // PYTHON_BINDING_CALL_RESULT_OPTIONS_H_
