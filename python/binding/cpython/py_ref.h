#ifndef PYTHON_BINDING_CPYTHON_PY_REF_H_
#define PYTHON_BINDING_CPYTHON_PY_REF_H_

#include <Python.h>

#include <string>
#include <utility>

#include "oneflow/core/common/maybe.h"

namespace oneflow::python {

// Py_DECREF, but the reference leaks once Python is exiting: CPython then unwinds the stacks of
// daemon threads without the GIL.
void DropReference(PyObject* object);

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
  ~PyRef() {
    if (object_ != nullptr) DropReference(object_);
  }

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

// Unlike PyObject_HasAttrString, it passes on every error but AttributeError.
inline Maybe<bool> HasAttribute(PyObject* object, const char* name) {
  if (PyRef::Steal(PyObject_GetAttrString(object, name))) return true;
  if (PyErr_ExceptionMatches(PyExc_AttributeError) == 0) return TakePythonError();
  PyErr_Clear();
  return false;
}

// Null unless it has been imported. Late in Python's exit, none has.
inline PyRef LoadedModule(const char* name) {
  PyObject* const modules = PySys_GetObject("modules");
  return PyRef::Borrow(modules != nullptr ? PyDict_GetItemString(modules, name) : nullptr);
}

// A path need not be valid Unicode.
inline Maybe<std::string> PathText(PyObject* path) {
  const PyRef bytes = JUST(Own(PyUnicode_EncodeFSDefault(path)));
  return std::string(PyBytes_AS_STRING(bytes.get()));
}

inline const char* TypeName(PyObject* object) { return Py_TYPE(object)->tp_name; }

}  // namespace oneflow::python

#endif  // PYTHON_BINDING_CPYTHON_PY_REF_H_
