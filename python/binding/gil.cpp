#include "python/binding/gil.h"

#include <unistd.h>

#include "absl/cleanup/cleanup.h"
#include "oneflow/core/device/blocking_region.h"

namespace oneflow::python {
namespace {

bool IsExiting() {
#if PY_VERSION_HEX >= 0x030D0000
  return Py_IsInitialized() == 0 || Py_IsFinalizing() != 0;
#else
  return Py_IsInitialized() == 0 || _Py_IsFinalizing() != 0;
#endif
}

// CPython ends a daemon thread that asks for the GIL at exit, by unwinding its stack. That would
// abort the process at our first destructor, so the thread sleeps here until the process ends.
template <typename Acquire>
void AcquireOrPark(const Acquire& acquire) {
  struct ParkIfUnwinding {
    ~ParkIfUnwinding() {
      while (!acquired) pause();
    }
    bool acquired = false;
  } guard;
  acquire();
  guard.acquired = true;
}

}  // namespace

void ReleaseGilWhenBlocking() {
  BlockingRegion::Install({
      .enter = []() -> void* {
        return !IsExiting() && PyGILState_Check() != 0 ? PyEval_SaveThread() : nullptr;
      },
      .leave =
          [](void* state) {
            AcquireOrPark([state] { PyEval_RestoreThread(static_cast<PyThreadState*>(state)); });
          },
  });
}

void WithGil(absl::FunctionRef<void()> body) {
  if (IsExiting()) return;
  PyGILState_STATE state{};
  AcquireOrPark([&state] { state = PyGILState_Ensure(); });
  const absl::Cleanup release = [state] { PyGILState_Release(state); };
  body();
}

PyObject* CallOrPark(PyObject* callable, PyObject* arguments) {
  PyObject* result = nullptr;
  AcquireOrPark([&] { result = PyObject_Call(callable, arguments, nullptr); });
  return result;
}

std::shared_ptr<void> ShareAcrossThreads(PyRef object) {
  return {object.release(), [](PyObject* released) {
            AcquireOrPark([released] { WithGil([released] { Py_XDECREF(released); }); });
          }};
}

}  // namespace oneflow::python
