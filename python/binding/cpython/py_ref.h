// Defines PyRef, an owning pointer to a Python object, and helpers that turn the errors of
// CPython's API into Maybe results.

#ifndef PYTHON_BINDING_CPYTHON_PY_REF_H_
#define PYTHON_BINDING_CPYTHON_PY_REF_H_

#include <Python.h>

#include <string>
#include <utility>

#include "oneflow/core/common/maybe.h"

namespace oneflow::python {

// Calls Py_DECREF, unless the interpreter is shutting down. The reference is then leaked, because
// CPython unwinds the stacks of daemon threads without holding the GIL.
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

// Clears the pending Python exception, and returns an Error that wraps it so that it can be raised
// again.
Error TakePythonError();

// Checks the result of a CPython function that returns a new reference, or null on failure.
inline Maybe<PyRef> Own(PyObject* result) {
  if (result == nullptr) return TakePythonError();
  return PyRef::Steal(result);
}

// Checks the result of a CPython function that returns a negative number on failure.
inline Maybe<void> CheckStatus(Py_ssize_t status) {
  if (status < 0) return TakePythonError();
  return Ok();
}

// Works like Python's hasattr(). Unlike PyObject_HasAttrString, it propagates every error other
// than AttributeError.
inline Maybe<bool> HasAttribute(PyObject* object, const char* name) {
  if (PyRef::Steal(PyObject_GetAttrString(object, name))) return true;
  if (PyErr_ExceptionMatches(PyExc_AttributeError) == 0) return TakePythonError();
  PyErr_Clear();
  return false;
}

// Returns the module from sys.modules without importing it. The result is null if the module has
// not been imported, or if shutdown has already cleared sys.modules.
inline PyRef LoadedModule(const char* name) {
  PyObject* const modules = PySys_GetObject("modules");
  return PyRef::Borrow(modules != nullptr ? PyDict_GetItemString(modules, name) : nullptr);
}

// Imports a module that `import oneflow` does not. See oneflow/_imports.py.
inline Maybe<PyRef> ImportAtFirstUse(const char* name) {
  const PyRef imports = JUST(Own(PyImport_ImportModule("oneflow._imports")));
  return Own(PyObject_CallMethod(imports.get(), "load", "s", name));
}

// Encodes a path as os.fsencode() does, so it also accepts paths that are not valid Unicode.
inline Maybe<std::string> EncodePath(PyObject* path) {
  const PyRef bytes = JUST(Own(PyUnicode_EncodeFSDefault(path)));
  return std::string(PyBytes_AS_STRING(bytes.get()));
}

inline const char* TypeName(PyObject* object) { return Py_TYPE(object)->tp_name; }

}  // namespace oneflow::python

#endif  // PYTHON_BINDING_CPYTHON_PY_REF_H_
