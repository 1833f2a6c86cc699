// The extension module, oneflow._C.

#include "python/binding/device_object.h"
#include "python/binding/dispatch.h"
#include "python/binding/dtype_object.h"
#include "python/binding/exceptions.h"
#include "python/binding/gil.h"
#include "python/binding/host_language.h"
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
  catalogue.functions.emplace_back();
  definition.m_methods = catalogue.functions.data();

  PyRef module = JUST(Own(PyModule_Create(&definition)));
  JUST(AddExceptionTypes(module.get()));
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
