// Provides helpers for defining Python classes with CPython's API.

#ifndef PYTHON_BINDING_CPYTHON_TYPE_SPEC_H_
#define PYTHON_BINDING_CPYTHON_TYPE_SPEC_H_

#include <vector>

#include "python/binding/cpython/py_ref.h"

namespace oneflow::python {

// Builds a type slot. `value` is a table, a string, a function or a lambda without captures.
template <typename T>
PyType_Slot Slot(int id, T value) {
  return {id, const_cast<void*>(reinterpret_cast<const void*>(+value))};
}

// Adds a class to `module`. "oneflow.Name" is added as Name. "oneflow.submodule.Name" is added as
// _Name, and that submodule exports it under its public name.
inline Maybe<void> AddToModule(PyObject* module, std::string_view full_name, PyObject* type) {
  const size_t dot = full_name.rfind('.');
  const std::string name =
      absl::StrCat(dot == full_name.find('.') ? "" : "_", std::string(full_name.substr(dot + 1)));
  return CheckStatus(PyModule_AddObjectRef(module, name.c_str(), type));
}

// Creates a class whose instances have the layout of `Object`, and adds it to `module`. The class
// is never freed, and it is final unless `flags` has Py_TPFLAGS_BASETYPE.
template <typename Object>
Maybe<PyTypeObject*> AddType(PyObject* module, const char* name, unsigned flags,
                             std::vector<PyType_Slot> slots) {
  slots.emplace_back();
  PyType_Spec spec{name, sizeof(Object), 0, static_cast<unsigned>(Py_TPFLAGS_DEFAULT) | flags,
                   slots.data()};
  auto* const type = reinterpret_cast<PyTypeObject*>(JUST(Own(PyType_FromSpec(&spec))).release());
  JUST(AddToModule(module, name, reinterpret_cast<PyObject*>(type)));
  return type;
}

}  // namespace oneflow::python

#endif  // PYTHON_BINDING_CPYTHON_TYPE_SPEC_H_
