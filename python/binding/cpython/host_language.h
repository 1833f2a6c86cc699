// Python's answers to what the core asks of its host.
#ifndef PYTHON_BINDING_CPYTHON_HOST_LANGUAGE_H_
#define PYTHON_BINDING_CPYTHON_HOST_LANGUAGE_H_

#include <utility>

namespace oneflow::python {

void InstallAsHostLanguage();

// Names the op that this thread is running, while it lives.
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
