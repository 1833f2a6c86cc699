#include "python/binding/cpython/host_language.h"

#include "oneflow/core/common/host_language.h"
#include "python/binding/call/calling_site.h"
#include "python/binding/cpython/gil.h"

namespace oneflow::python {
namespace {

Maybe<std::vector<std::string>> FindLibraryInPython(const std::string& name) {
  const PyRef module = JUST(Own(PyImport_ImportModule("oneflow._libraries")));
  const PyRef found = JUST(Own(PyObject_CallMethod(module.get(), "find", "s", name.c_str())));
  std::vector<std::string> files;
  for (Py_ssize_t i = 0; i < PyList_GET_SIZE(found.get()); ++i)
    files.push_back(JUST(EncodePath(PyList_GET_ITEM(found.get(), i))));
  return files;
}

Maybe<std::vector<std::string>> FindLibrary(std::string_view name) {
  Maybe<std::vector<std::string>> files = std::vector<std::string>();
  WithGil([&] { files = FindLibraryInPython(std::string(name)); });
  return files;
}

Maybe<void> CheckInterrupt() {
  Maybe<void> result = Ok();
  WithGil([&] { result = CheckStatus(PyErr_CheckSignals()); });
  return result;
}

Maybe<void> Warn(const std::string& message) {
  Maybe<void> result = Ok();
  WithGil([&] { result = CheckStatus(PyErr_WarnEx(PyExc_UserWarning, message.c_str(), 1)); });
  return result;
}

int CountThreads() {
  int count = 0;
  WithGil([&] {
    for (PyThreadState* thread = PyInterpreterState_ThreadHead(PyInterpreterState_Get());
         thread != nullptr; thread = PyThreadState_Next(thread))
      ++count;
  });
  return count;
}

}  // namespace

void InstallAsHostLanguage() {
  Host() = {RunningOp::Name, CallingSite, CheckInterrupt, FindLibrary, Warn, CountThreads};
}

}  // namespace oneflow::python
