#ifndef PYTHON_BINDING_TYPES_VALUE_OBJECT_H_
#define PYTHON_BINDING_TYPES_VALUE_OBJECT_H_

#include <memory>
#include <vector>

#include "python/binding/call/results.h"
#include "python/binding/cpython/type_spec.h"
#include "python/binding/errors/exceptions.h"

namespace oneflow::python {

// A Python type whose instances each hold one T, and compare as that does.
template <typename T>
struct ValueObject {
  static Maybe<void> Add(PyObject* module, const char* name, unsigned flags,
                         std::vector<PyType_Slot> slots) {
    slots.insert(slots.end(), {Slot(Py_tp_dealloc, Deallocate), Slot(Py_tp_richcompare, Compare)});
    type = JUST(
        AddType<ValueObject>(module, name, flags | Py_TPFLAGS_IMMUTABLETYPE, std::move(slots)));
    return Ok();
  }

  static bool Is(PyObject* object) { return Py_IS_TYPE(object, type); }
  // Requires Is(object).
  static const T& Of(PyObject* object) {
    return *std::launder(reinterpret_cast<T*>(reinterpret_cast<ValueObject*>(object)->value));
  }

  static Maybe<PyRef> Wrap(T held) {
    ValueObject* const object = PyObject_New(ValueObject, type);
    if (object == nullptr) return TakePythonError();
    new (object->value) T(std::move(held));
    return PyRef::Steal(&object->base);
  }

  static void Deallocate(PyObject* self) {
    std::destroy_at(&Of(self));
    PyObject_Free(self);
    Py_DECREF(type);
  }

  static PyObject* Compare(PyObject* self, PyObject* other, int op) {
    if (!Is(other) || (op != Py_EQ && op != Py_NE)) return Py_NewRef(Py_NotImplemented);
    return PyBool_FromLong((Of(self) == Of(other)) == (op == Py_EQ));
  }

  // For Py_tp_repr or Py_tp_str.
  static PyObject* Print(PyObject* self) {
    return ReturnToPython([self] { return ToPython(oneflow::detail::ToText(Of(self))); });
  }

  static inline PyTypeObject* type = nullptr;

  PyObject base;
  alignas(T) std::byte value[sizeof(T)];
};

}  // namespace oneflow::python

#endif  // PYTHON_BINDING_TYPES_VALUE_OBJECT_H_
