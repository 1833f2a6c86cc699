// The extension module, oneflow._C.

#include "python/binding/call/dispatch.h"
#include "python/binding/call/results.h"
#include "python/binding/cpython/gil.h"
#include "python/binding/cpython/host_language.h"
#include "python/binding/errors/exceptions.h"
#include "python/binding/types/cuda_streams.h"
#include "python/binding/types/device_object.h"
#include "python/binding/types/dtype_object.h"
#include "python/binding/types/group_object.h"
#include "python/binding/types/layout_objects.h"
#include "python/binding/types/node_object.h"
#include "python/binding/types/tensor_object.h"

namespace oneflow::python {
namespace {

Maybe<PyRef> CreateOwnModule() {
  // Our types are global, and our use of the GIL suits only the main interpreter.
  static bool is_loaded = false;
  if (is_loaded || PyInterpreterState_Get() != PyInterpreterState_Main()) {
    PyErr_SetString(PyExc_ImportError,
                    "oneflow can be loaded only once in a process, by its main interpreter");
    return TakePythonError();
  }
  is_loaded = true;
  // Python refers to these tables until the process ends.
  static auto& catalog = *new Catalog;
  AddAllFamilies(catalog);
  PyRef module = JUST(CreateModule("oneflow._C", catalog));
  JUST(AddExceptionTypes(module.get()));
  JUST(AddGroupType(module.get()));
  JUST(AddLayoutTypes(module.get()));
  JUST(AddNodeType(module.get()));
  JUST(AddDTypeType(module.get()));
  JUST(AddDeviceType(module.get()));
  JUST(AddStreamTypes(module.get()));
  JUST(AddTensorType(module.get(), catalog.methods, catalog.attributes));
  ReleaseGilWhenBlocking();
  InstallAsHostLanguage();
  return module;
}

}  // namespace
}  // namespace oneflow::python

PyMODINIT_FUNC PyInit__C() {
  return oneflow::python::ReturnToPython(oneflow::python::CreateOwnModule);
}
