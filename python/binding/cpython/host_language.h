// Implements the callbacks through which the C++ core uses Python: to name the current op, find its
// call site, check for Ctrl-C, warn and locate shared libraries.

#ifndef PYTHON_BINDING_CPYTHON_HOST_LANGUAGE_H_
#define PYTHON_BINDING_CPYTHON_HOST_LANGUAGE_H_

#include <utility>

namespace oneflow::python {

// Registers those callbacks. It is called once, when the module is imported.
void InstallAsHostLanguage();

// Sets the name of the op that this thread is running, until the end of the scope.
class RunningOp {
 public:
  explicit RunningOp(const char* name) : outer_(std::exchange(current_, name)) {}
  RunningOp(const RunningOp&) = delete;
  RunningOp& operator=(const RunningOp&) = delete;
  ~RunningOp() { current_ = outer_; }

  static const char* Name() { return current_; }

 private:
  static inline thread_local const char* current_ = nullptr;
  const char* outer_;
};

}  // namespace oneflow::python

#endif  // PYTHON_BINDING_CPYTHON_HOST_LANGUAGE_H_
