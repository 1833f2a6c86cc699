// Defines the extension module oneflow._C.

#include "python/binding/call/dispatch.h"
#include "python/binding/cpython/gil.h"
#include "python/binding/cpython/host_language.h"
#include "python/binding/pybind/class_support.h"
#include "python/binding/pybind/classes.h"
#include "python/binding/types/device_object.h"
#include "python/binding/types/dtype_object.h"
#include "python/binding/types/tensor_object.h"

namespace oneflow::python {
namespace {

// Our types are global variables, and our use of the GIL only works in the main interpreter.
constexpr char kLoadOnce[] =
    "oneflow can be loaded only once in a process, by its main interpreter";

// Adds the parts that are on the path of an op call, which use CPython's API directly for speed.
Maybe<void> AddOpsAndTensorTypes(PyObject* module) {
  // Python refers to these tables until the process ends.
  static auto& catalog = *new Catalog;
  AddAllFamilies(catalog);
  JUST(AddCatalog(module, catalog));
  JUST(AddDTypeType(module));
  JUST(AddDeviceType(module));
  return AddTensorType(module, catalog.methods, catalog.attributes);
}

void DefineModule(py::module_& module) {
  static bool is_loaded = false;
  if (std::exchange(is_loaded, true)) throw py::import_error(kLoadOnce);
  ValueOrRaise(AddExceptionTypes(module.ptr()));
  ValueOrRaise(AddOpsAndTensorTypes(module.ptr()));
  BindGenerator(module);
  BindGroup(module);
  BindWork(module);
  BindPlacement(module);
  BindSbp(module);
  BindNode(module);
  BindStream(module);
  BindEvent(module);
  ReleaseGilWhenBlocking();
  py::module_::import("atexit").attr("register")(py::cpp_function(FinishDropsForExit));
  InstallAsHostLanguage();
}

// pybind11 answers a repeated import with the module that it has cached under that name. This
// Py_mod_create slot allows that only if the import is from the same path.
PyObject* CreateOrReuseModule(PyObject* spec, PyModuleDef* definition) {
  return ReturnToPython([&]() -> Maybe<PyRef> {
    PyRef module = JUST(Own(py::detail::cached_create_module(spec, definition)));
    const py::object loaded_from = py::getattr(module.get(), "__file__", py::none());
    if (loaded_from.is_none() || loaded_from.equal(py::getattr(spec, "origin"))) return module;
    PyErr_SetString(PyExc_ImportError, kLoadOnce);
    return TakePythonError();
  });
}

}  // namespace
}  // namespace oneflow::python

PYBIND11_MODULE(oneflow_C, module) { oneflow::python::DefineModule(module); }

// The entry point wraps pybind11's, so that a subinterpreter is refused before pybind11 initializes
// itself there, which deadlocks in Python 3.11. The module takes its name from the import.
PyMODINIT_FUNC PyInit__C() {
  if (PyInterpreterState_Get() != PyInterpreterState_Main()) {
    PyErr_SetString(PyExc_ImportError, oneflow::python::kLoadOnce);
    return nullptr;
  }
  PyObject* const definition = PyInit_oneflow_C();
  if (definition == nullptr) return nullptr;
  for (auto* slot = reinterpret_cast<PyModuleDef*>(definition)->m_slots; slot->slot != 0; ++slot) {
    if (slot->slot == Py_mod_create)
      slot->value = reinterpret_cast<void*>(oneflow::python::CreateOrReuseModule);
  }
  return definition;
}
