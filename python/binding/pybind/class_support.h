// Provides what all our pybind11 classes share: the translation of errors, guards against the ways
// in which Python code can crash a plain pybind11 class, and a builder for immutable value classes.
//
// Only the files in this folder may include pybind11.

#ifndef PYTHON_BINDING_PYBIND_CLASS_SUPPORT_H_
#define PYTHON_BINDING_PYBIND_CLASS_SUPPORT_H_

#include <pybind11/pybind11.h>

#include <new>
#include <string>
#include <utility>

#include "python/binding/cpython/type_spec.h"
#include "python/binding/errors/exceptions.h"
#include "python/binding/types/bound_classes.h"

namespace oneflow::python {

namespace py = pybind11;
using py::literals::operator""_a;

// Returns the value, or throws the error as a Python exception that has its C++ frames.
template <typename T>
T ValueOrRaise(Maybe<T> result) {
  if (!result.IsOk()) {
    Raise(result.error());
    throw py::error_already_set();
  }
  if constexpr (!std::is_void_v<T>) return std::move(result).value();
}

// Adapts a function that returns a Maybe, so that pybind11 can bind it.
template <typename T, typename... Parameters>
auto Raising(Maybe<T> (*function)(Parameters...)) {
  return [function](Parameters... arguments) { return ValueOrRaise(function(arguments...)); };
}

template <typename... Parameters>
auto Raising(Maybe<PyRef> (*function)(Parameters...)) {
  return [function](Parameters... arguments) {
    PyRef result = ValueOrRaise(CatchExceptions([&] { return function(arguments...); }));
    return py::reinterpret_steal<py::object>(result.release());
  };
}

// Unlike py::isinstance, this is not fooled by an object that overrides `__class__`, as mocks do.
template <typename T>
bool IsInstance(py::handle object) {
  return PyObject_TypeCheck(object.ptr(),
                            reinterpret_cast<PyTypeObject*>(py::type::handle_of<T>().ptr()));
}

// A type caster that rejects an instance on which `__new__` has run but `__init__` has not. The
// default caster would pass uninitialized memory to C++. Every class with a py::init needs it.
template <typename T>
struct __attribute__((visibility("hidden"))) InitializedCaster : py::detail::type_caster_base<T> {
  bool load(py::handle object, bool converts) {
    if (IsInstance<T>(object) && !py::detail::is_holder_constructed(object.ptr()))
      throw py::type_error("the object cannot be used before its __init__ has run");
    return py::detail::type_caster_base<T>::load(object, converts);
  }
};

// Makes a class derive from `object` instead of pybind11's common base class. Pass it to
// py::custom_type_setup. Calling that base class aborts the process, and `copyreg` does call it.
// Sharing it would also let `__class__` assignment reinterpret one C++ type as another.
inline void DeriveFromObject(PyHeapTypeObject* heap_type) {
  PyTypeObject& type = heap_type->ht_type;
  type.tp_new = type.tp_base->tp_new;
  type.tp_dealloc = type.tp_base->tp_dealloc;
  type.tp_weaklistoffset = type.tp_base->tp_weaklistoffset;
  Py_DECREF(type.tp_base);
  Py_INCREF(&PyBaseObject_Type);
  type.tp_base = &PyBaseObject_Type;
}

// Returns the T inside an instance of a value class, whose type the caller has checked. It skips
// the registry lookups of py::cast, which are too slow for the arguments of an op.
template <typename T>
T& ValueOf(PyObject* object) {
  return *reinterpret_cast<py::detail::instance*>(object)->get_value_and_holder().value_ptr<T>();
}

// Creates an instance of a value class.
template <typename T>
Maybe<PyRef> NewInstance(T value) {
  return CatchExceptions([&] { return Own(py::cast(std::move(value)).release().ptr()); });
}

// Sets the type slots that all value classes have in common.
void SetUpValueClass(PyHeapTypeObject* heap_type, const char* full_name);

// Binds T as a value class: one that is immutable, is final, and compares as T does. `full_name` is
// its public name, such as "oneflow.comm.Group". `define_members` receives the py::class_.
//
// An instance always holds a value, because only NewInstance creates one. Python code cannot
// instantiate the class, unless `set_slots` provides a tp_new that calls NewInstance.
template <typename T, typename DefineMembers>
void BindValueClass(py::module_& module, const char* full_name, const char* doc,
                    const DefineMembers& define_members,
                    void (*set_slots)(PyTypeObject&) = nullptr) {
  const std::string path = full_name;
  const size_t dot = path.rfind('.');
  py::options options;
  options.disable_function_signatures();
  // A class without a scope is never freed, so it remains usable while the interpreter exits.
  py::class_<T> type(py::handle(), full_name + dot + 1, doc, py::is_final(), py::module_local(),
                     py::metaclass(reinterpret_cast<PyObject*>(&PyType_Type)),
                     py::custom_type_setup([=](PyHeapTypeObject* heap_type) {
                       PyTypeObject& slots = heap_type->ht_type;
                       SetUpValueClass(heap_type, full_name);
                       if (set_slots != nullptr) set_slots(slots);
                       if (slots.tp_new == nullptr)
                         slots.tp_flags |= Py_TPFLAGS_DISALLOW_INSTANTIATION;
                     }));
  type.attr("__module__") = path.substr(0, dot);
  py::delattr(type, "_pybind11_conduit_v1_");  // Other modules get no pointer to the value.
  type.def("__eq__", [](const T& self, py::handle other) -> py::object {
    if (!Py_IS_TYPE(other.ptr(), bound_type<T>))
      return py::reinterpret_borrow<py::object>(Py_NotImplemented);
    return py::bool_(self == ValueOf<T>(other.ptr()));
  });
  define_members(type);
  bound_type<T> = reinterpret_cast<PyTypeObject*>(type.ptr());
  bound_type<T>->tp_flags |= Py_TPFLAGS_IMMUTABLETYPE;
  ValueOrRaise(AddToModule(module.ptr(), full_name, type.ptr()));
}

}  // namespace oneflow::python

#endif  // PYTHON_BINDING_PYBIND_CLASS_SUPPORT_H_
