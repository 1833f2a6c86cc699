#ifndef PYTHON_BINDING_PY_REF_H_
#define PYTHON_BINDING_PY_REF_H_

#include <Python.h>

#include <utility>

#include "oneflow/core/common/maybe.h"

namespace oneflow::python {

// Owns one reference. It must be destroyed with the GIL held.
class PyRef {
 public:
  PyRef() = default;
  static PyRef Steal(PyObject* object) { return PyRef(object); }
  static PyRef Borrow(PyObject* object) { return PyRef(Py_XNewRef(object)); }

  PyRef(const PyRef& other) : object_(Py_XNewRef(other.object_)) {}
  PyRef(PyRef&& other) noexcept : object_(other.release()) {}
  PyRef& operator=(PyRef other) noexcept {
    std::swap(object_, other.object_);
    return *this;
  }
  ~PyRef() { Py_XDECREF(object_); }

  PyObject* get() const { return object_; }
  PyObject* release() { return std::exchange(object_, nullptr); }
  explicit operator bool() const { return object_ != nullptr; }

 private:
  explicit PyRef(PyObject* object) : object_(object) {}

  PyObject* object_ = nullptr;
};

// Clears the exception that is set, and returns an Error that will raise it again.
Error TakePythonError();

// The result of a call that returns a new reference, or null with an exception set.
inline Maybe<PyRef> Own(PyObject* result) {
  if (result == nullptr) return TakePythonError();
  return PyRef::Steal(result);
}

// The same for a call that returns a negative status on failure.
inline Maybe<void> CheckStatus(Py_ssize_t status) {
  if (status < 0) return TakePythonError();
  return Ok();
}

inline const char* TypeName(PyObject* object) { return Py_TYPE(object)->tp_name; }

}  // namespace oneflow::python

#endif  // PYTHON_BINDING_PY_REF_H_
