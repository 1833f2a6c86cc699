#include "python/binding/pybind/class_support.h"

namespace oneflow::python {
namespace {

// pybind11 does not check the result of tp_alloc for null. Throwing is safe here, because the only
// caller is NewInstance, which catches the exception.
PyObject* AllocateOrThrow(PyTypeObject* type, Py_ssize_t items) {
  if (PyObject* const object = PyType_GenericAlloc(type, items)) return object;
  PyErr_Clear();
  throw std::bad_alloc();
}

// The error of a read-only pybind11 property does not name the property. This one does, in the
// words that CPython uses for the attributes of Tensor, dtype and device.
int RejectAssignment(PyObject* self, PyObject* name, PyObject* value) {
  PyObject* const member = PyDict_GetItem(Py_TYPE(self)->tp_dict, name);
  if (member == nullptr || !PyObject_TypeCheck(member, &PyProperty_Type))
    return PyObject_GenericSetAttr(self, name, value);
  PyErr_Format(PyExc_AttributeError, "attribute '%S' of '%s' objects is not writable", name,
               TypeName(self));
  return -1;
}

}  // namespace

void SetUpValueClass(PyHeapTypeObject* heap_type, const char* full_name) {
  DeriveFromObject(heap_type);
  PyTypeObject& type = heap_type->ht_type;
  type.tp_name = full_name;
  type.tp_alloc = AllocateOrThrow;
  type.tp_new = nullptr;
  type.tp_init = nullptr;  // The class inherits object.__init__, which does nothing.
  type.tp_setattro = RejectAssignment;
  type.tp_weaklistoffset = 0;
}

}  // namespace oneflow::python
