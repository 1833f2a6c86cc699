#include "python/binding/call/calling_site.h"

#include <array>
#include <map>
#include <string>
#include <tuple>

#include "python/binding/cpython/py_ref.h"

namespace oneflow::python {
namespace {

// Autograd looks up the call site of every op that it records, and decoding a line number is slow.
// So the results are cached by code object and bytecode offset. The GIL guards the cache.
struct CachedSite {
  PyRef code;
  int instruction = 0;
  const StackFrame* site = nullptr;  // This is null for a library's code.
};

constexpr size_t kSiteCacheSize = 1024;

std::string TextOf(PyObject* text) {
  Maybe<std::string> path = EncodePath(text);
  return path.IsOk() ? std::move(path).value() : "?";
}

// PyTorch calls our collectives through oneflow.distributed.torch_backend, and contextlib resumes
// our context managers.
bool IsLibraryFrame(PyFrameObject* frame) {
  const PyRef globals = PyRef::Steal(PyFrame_GetGlobals(frame));
  PyObject* const name = PyDict_GetItemString(globals.get(), "__name__");
  if (name == nullptr || !PyUnicode_Check(name)) return false;
  const std::string module = TextOf(name);
  return module.starts_with("oneflow.") || module.starts_with("torch.") || module == "contextlib";
}

const StackFrame* Intern(PyFrameObject* frame, PyCodeObject* code) {
  static auto& sites = *new std::map<std::tuple<std::string, int, std::string>, StackFrame>;
  auto& [key, site] = *sites
                           .try_emplace({TextOf(code->co_filename), PyFrame_GetLineNumber(frame),
                                         TextOf(code->co_name)})
                           .first;
  site = {std::get<0>(key).c_str(), std::get<1>(key), std::get<2>(key).c_str(), ""};
  return &site;
}

const StackFrame* SiteOf(PyFrameObject* frame) {
  static auto& cache = *new std::array<CachedSite, kSiteCacheSize>;
  PyRef code = PyRef::Steal(reinterpret_cast<PyObject*>(PyFrame_GetCode(frame)));
  const int instruction = PyFrame_GetLasti(frame);
  CachedSite& entry =
      cache[(reinterpret_cast<uintptr_t>(code.get()) / 16 * 31 + instruction / 2) % kSiteCacheSize];
  if (entry.code.get() == code.get() && entry.instruction == instruction) return entry.site;
  const StackFrame* const site =
      IsLibraryFrame(frame) ? nullptr : Intern(frame, reinterpret_cast<PyCodeObject*>(code.get()));
  const CachedSite old = std::exchange(entry, {std::move(code), instruction, site});
  return site;
}

}  // namespace

const StackFrame* CallingSite() {
  if (PyGILState_Check() == 0) return nullptr;
  for (PyRef frame = PyRef::Borrow(reinterpret_cast<PyObject*>(PyEval_GetFrame())); frame;) {
    auto* const current = reinterpret_cast<PyFrameObject*>(frame.get());
    if (const StackFrame* const site = SiteOf(current)) return site;
    frame = PyRef::Steal(reinterpret_cast<PyObject*>(PyFrame_GetBack(current)));
    if (!frame) PyErr_Clear();  // PyFrame_GetBack can run out of memory.
  }
  return nullptr;
}

}  // namespace oneflow::python
