#include "python/binding/errors/exceptions.h"

#include <dlfcn.h>
#include <frameobject.h>

#include <string>

#include "python/binding/cpython/gil.h"
#include "python/binding/cpython/type_spec.h"

namespace oneflow::python {
namespace {

PyObject* out_of_memory_error = nullptr;
PyObject* division_by_zero_error = nullptr;
PyObject* kernel_assertion_error = nullptr;
PyObject* linalg_error = nullptr;
PyObject* mismatch_error = nullptr;
PyObject* peer_error = nullptr;
PyObject* timeout_error = nullptr;

PyObject* ClassOf(ErrorKind kind) {
  switch (kind) {
    case ErrorKind::kIndex: return PyExc_IndexError;
    case ErrorKind::kType: return PyExc_TypeError;
    case ErrorKind::kValue: return PyExc_ValueError;
    case ErrorKind::kOverflow: return PyExc_OverflowError;
    case ErrorKind::kBuffer: return PyExc_BufferError;
    case ErrorKind::kNotImplemented: return PyExc_NotImplementedError;
    case ErrorKind::kOutOfMemory: return out_of_memory_error;
    case ErrorKind::kDivisionByZero: return division_by_zero_error;
    case ErrorKind::kKernelAssertion: return kernel_assertion_error;
    case ErrorKind::kLinAlg: return linalg_error;
    case ErrorKind::kFloatingPoint: return PyExc_FloatingPointError;
    case ErrorKind::kRecursion: return PyExc_RecursionError;
    case ErrorKind::kMismatch: return mismatch_error;
    case ErrorKind::kPeer: return peer_error;
    case ErrorKind::kTimeout: return timeout_error;
    case ErrorKind::kRuntime:
    case ErrorKind::kForeign: break;
  }
  return PyExc_RuntimeError;
}

PyRef Decode(std::string_view text) {
  return PyRef::Steal(
      PyUnicode_DecodeUTF8(text.data(), static_cast<Py_ssize_t>(text.size()), "replace"));
}

// Returns the file to show in a traceback. A C++ frame has a relative path, and its source is
// installed in _source/ next to the shared library that the frame comes from.
std::string SourcePath(const StackFrame& frame) {
  const bool is_python_frame = frame.expression[0] == '\0';
  Dl_info library{};
  if (is_python_frame || frame.file[0] == '/' ||
      (dladdr(frame.file, &library) == 0 && dladdr(&out_of_memory_error, &library) == 0))
    return frame.file;
  const std::string module = library.dli_fname;
  return absl::StrCat(module.substr(0, module.rfind('/') + 1), "_source/", frame.file);
}

// Returns null if Python is out of memory. The traceback then omits this frame.
PyRef MakeFrame(const StackFrame& frame) {
  const PyRef code = PyRef::Steal(reinterpret_cast<PyObject*>(
      PyCode_NewEmpty(SourcePath(frame).c_str(), frame.function, frame.line)));
  const PyRef globals = PyRef::Steal(code ? PyDict_New() : nullptr);
  PyRef result = PyRef::Steal(reinterpret_cast<PyObject*>(
      globals ? PyFrame_New(PyThreadState_Get(), reinterpret_cast<PyCodeObject*>(code.get()),
                            globals.get(), nullptr)
              : nullptr));
  PyErr_Clear();
  return result;
}

// On failure, this returns null and sets another exception.
PyRef MakeException(const Error& error) {
  auto* const cause = static_cast<PyObject*>(error.cause().get());
  if (error.kind() == ErrorKind::kForeign && cause != nullptr) return PyRef::Borrow(cause);
  const PyRef message = Decode(error.message());
  PyRef exception =
      PyRef::Steal(message ? PyObject_CallOneArg(ClassOf(error.kind()), message.get()) : nullptr);
  if (exception && cause != nullptr) PyException_SetCause(exception.get(), Py_NewRef(cause));
  return exception;
}

}  // namespace

Maybe<void> AddExceptionTypes(PyObject* module) {
  // Each class derives from RuntimeError, as in PyTorch. Some also derive from a more specific
  // built-in exception.
  const auto add = [module](const char* name, PyObject* second_base,
                            const char* doc) -> Maybe<PyObject*> {
    const PyRef bases =
        JUST(Own(PyTuple_Pack(second_base != nullptr ? 2 : 1, PyExc_RuntimeError, second_base)));
    PyRef type = JUST(Own(PyErr_NewExceptionWithDoc(name, doc, bases.get(), nullptr)));
    JUST(AddToModule(module, name, type.get()));
    return type.release();
  };
  out_of_memory_error = JUST(add("oneflow.OutOfMemoryError", PyExc_MemoryError,
                                 "An allocation failed, on the host or on a device."));
  division_by_zero_error = JUST(
      add("oneflow.DivisionByZeroError", PyExc_ZeroDivisionError, "An integer was divided by 0."));
  kernel_assertion_error =
      JUST(add("oneflow.KernelAssertionError", nullptr, "An OF_KERNEL_ASSERT failed."));
  linalg_error = JUST(add("oneflow.linalg.LinAlgError", PyExc_ValueError,
                          "A matrix is singular, or is otherwise unfit for a decomposition."));
  mismatch_error =
      JUST(add("oneflow.comm.MismatchError", nullptr,
               "The ranks made calls that do not go together. No tensor has changed."));
  peer_error = JUST(add("oneflow.comm.PeerError", nullptr, "Another rank has exited or given up."));
  timeout_error = JUST(
      add("oneflow.comm.TimeoutError", nullptr, "Another rank did not come, or has been cut off."));
  return Ok();
}

Error TakePythonError() {
  PyObject* type = nullptr;
  PyObject* value = nullptr;
  PyObject* traceback = nullptr;
  PyErr_Fetch(&type, &value, &traceback);
  PyErr_NormalizeException(&type, &value, &traceback);
  const PyRef owned[] = {PyRef::Steal(type), PyRef::Steal(value), PyRef::Steal(traceback)};
  if (value == nullptr)
    return Error::RuntimeError() << "a call into Python failed without an exception";
  if (traceback != nullptr) PyException_SetTraceback(value, traceback);
  return Error(ErrorKind::kForeign).CausedBy(ShareAcrossThreads(owned[1])) << TypeName(value);
}

bool WrapsException(const Error& error, PyObject* type) {
  return error.kind() == ErrorKind::kForeign &&
         PyErr_GivenExceptionMatches(static_cast<PyObject*>(error.cause().get()), type) != 0;
}

void Raise(const Error& error, std::string_view note) {
  const PyRef exception = MakeException(error);
  if (!exception) return;
  if (const PyRef text = note.empty() ? PyRef() : Decode(note)) {
    PyRef::Steal(PyObject_CallMethod(exception.get(), "add_note", "O", text.get()));
  }
  PyErr_Clear();
  std::vector<PyRef> frames;
  frames.reserve(error.frames().size());
  for (const StackFrame& frame : error.frames()) frames.push_back(MakeFrame(frame));
  auto* const type = reinterpret_cast<PyObject*>(Py_TYPE(exception.get()));
  if (exception.get() == error.cause().get()) {
    // Re-raise the original exception without changing its __context__.
    PyErr_Restore(Py_NewRef(type), Py_NewRef(exception.get()),
                  PyException_GetTraceback(exception.get()));
  } else {
    PyErr_SetObject(type, exception.get());
  }
  for (const PyRef& frame : frames) {
    if (frame) PyTraceBack_Here(reinterpret_cast<PyFrameObject*>(frame.get()));
  }
}

}  // namespace oneflow::python
