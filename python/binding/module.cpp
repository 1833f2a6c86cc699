// The extension module, oneflow._C.

#include "absl/strings/str_replace.h"
#include "python/binding/device_object.h"
#include "python/binding/dispatch.h"
#include "python/binding/dtype_object.h"
#include "python/binding/exceptions.h"
#include "python/binding/gil.h"
#include "python/binding/group_object.h"
#include "python/binding/host_language.h"
#include "python/binding/layout_objects.h"
#include "python/binding/node_object.h"
#include "python/binding/results.h"
#include "python/binding/tensor_object.h"

namespace oneflow::python {
namespace {

Maybe<PyRef> CreateModule() {
  // Python refers to these tables until the process ends.
  static auto& catalogue = *new Catalogue;
  static PyModuleDef definition = {PyModuleDef_HEAD_INIT,
                                   "oneflow._C",
                                   nullptr,
                                   -1,
                                   nullptr,
                                   nullptr,
                                   nullptr,
                                   nullptr,
                                   nullptr};
  AddAllFamilies(catalogue);

  PyRef module = JUST(Own(PyModule_Create(&definition)));
  for (auto& [name, functions] : catalogue.functions) {
    // That of flow.comm is _comm here.
    const PyRef owner =
        name.empty() ? module : JUST(Own(PyModule_New(absl::StrCat("oneflow.", name).c_str())));
    functions.emplace_back();
    JUST(CheckStatus(PyModule_AddFunctions(owner.get(), functions.data())));
    if (!name.empty())
      JUST(CheckStatus(PyModule_AddObjectRef(
          module.get(), absl::StrCat("_", absl::StrReplaceAll(name, {{".", "_"}})).c_str(),
          owner.get())));
  }
  JUST(AddExceptionTypes(module.get()));
  JUST(AddGroupType(module.get()));
  JUST(AddLayoutTypes(module.get()));
  JUST(AddNodeType(module.get()));
  JUST(AddDTypeType(module.get()));
  JUST(AddDeviceType(module.get()));
  JUST(AddTensorType(module.get(), catalogue.methods, catalogue.attributes));
  const PyRef return_types = JUST(Own(PyDict_New()));
  for (NamedTuple* const type : catalogue.named_tuples) JUST(type->Create(return_types.get()));
  JUST(CheckStatus(PyModule_AddObjectRef(module.get(), "_return_types", return_types.get())));
  ReleaseGilWhenBlocking();
  InstallAsHostLanguage();
  return module;
}

}  // namespace
}  // namespace oneflow::python

PyMODINIT_FUNC PyInit__C() {
  return oneflow::python::ReturnToPython(oneflow::python::CreateModule);
}
