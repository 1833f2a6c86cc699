// Fills a module with the ops of a Catalog, for oneflow._C itself or for an extension.

#include <set>

#include "absl/strings/str_replace.h"
#include "python/binding/call/dispatch.h"
#include "python/binding/call/results.h"
#include "python/binding/errors/exceptions.h"
#include "python/binding/types/tensor_object.h"

namespace oneflow::python {
namespace {

// An extension may replace a method that the library has added since the extension could have been
// written, but not one of the original methods or another extension's.
Maybe<bool> IsTaken(const char* name) {
  static auto& defined_by_extensions = *new std::set<std::string>;
  const bool is_new = defined_by_extensions.insert(name).second;
  if (PyDict_GetItemString(tensor_type->tp_dict, name) == nullptr) return false;
  const PyRef reserved = JUST(Own(PyImport_ImportModule("oneflow._reserved")));
  return !is_new ||
         JUST(Own(PyObject_CallMethod(reserved.get(), "is_reserved", "s", name))).get() == Py_True;
}

Maybe<void> AddToTensor(const char* module, const char* name, PyObject* descriptor) {
  const PyRef owned = JUST(Own(descriptor));
  if (JUST(IsTaken(name))) {
    PyErr_Format(PyExc_ImportError,
                 "%s cannot define Tensor.%s, which the library or another extension has defined",
                 module, name);
    return TakePythonError();
  }
  return CheckStatus(
      PyObject_SetAttrString(reinterpret_cast<PyObject*>(tensor_type), name, owned.get()));
}

}  // namespace

Maybe<void> AddCatalog(PyObject* module, Catalog& catalog) {
  for (auto& [part, functions] : catalog.functions) {
    // The ops of flow.nn.functional are in _C._nn_functional_ops.
    const PyRef owner = part.empty()
                            ? PyRef::Borrow(module)
                            : JUST(Own(PyModule_New(absl::StrCat("oneflow.", part).c_str())));
    functions.emplace_back();
    JUST(CheckStatus(PyModule_AddFunctions(owner.get(), functions.data())));
    const std::string attribute =
        absl::StrCat("_", absl::StrReplaceAll(part, {{".", "_"}}), "_ops");
    if (!part.empty())
      JUST(CheckStatus(PyModule_AddObjectRef(module, attribute.c_str(), owner.get())));
  }
  const PyRef return_types = JUST(Own(PyDict_New()));
  for (NamedTuple* const type : catalog.named_tuples)
    JUST(type->Create(module, return_types.get()));
  return CheckStatus(PyModule_AddObjectRef(module, "_return_types", return_types.get()));
}

PyObject* CreateExtensionModule(const char* name, void (*add_families)(Catalog&)) {
  return ReturnToPython([&]() -> Maybe<PyRef> {
    auto& catalog = *new Catalog;
    add_families(catalog);
    // Python refers to the definition and the catalog until the process ends.
    auto* const definition = new PyModuleDef{
        PyModuleDef_HEAD_INIT, name, nullptr, -1, nullptr, nullptr, nullptr, nullptr, nullptr};
    PyRef module = JUST(Own(PyModule_Create(definition)));
    JUST(AddCatalog(module.get(), catalog));
    for (PyMethodDef& method : catalog.methods)
      JUST(AddToTensor(name, method.ml_name, PyDescr_NewMethod(tensor_type, &method)));
    for (PyGetSetDef& attribute : catalog.attributes)
      JUST(AddToTensor(name, attribute.name, PyDescr_NewGetSet(tensor_type, &attribute)));
    return module;
  });
}

}  // namespace oneflow::python
