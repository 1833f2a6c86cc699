#include "python/binding/cpython/gil.h"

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

// A reference that waits to be dropped.
struct Held {
  PyObject* object;
  Held* next;
};

// An object may hold tensors that hold further objects, to any depth. So they go one after another.
void DropInTurn(Held* held) {
  thread_local Held* waiting = nullptr;
  thread_local bool is_dropping = false;
  held->next = std::exchange(waiting, held);
  if (std::exchange(is_dropping, true)) return;
  while (waiting != nullptr) {
    const std::unique_ptr<Held> first(std::exchange(waiting, waiting->next));
    WithGil([&] {
      // A DLPack deleter may run Python code, while an exception is on its way.
      PyObject* raised[3];
      PyErr_Fetch(&raised[0], &raised[1], &raised[2]);
      DropReference(first->object);
      PyErr_Restore(raised[0], raised[1], raised[2]);
    });
  }
  is_dropping = false;
}

}  // namespace

[[gnu::noinline]] void DropReference(PyObject* object) {
  if (!IsExiting()) AcquireOrPark([object] { Py_DECREF(object); });
}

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
  auto* const held = new Held{object.get(), nullptr};
  return {object.release(), [held](PyObject* /*object*/) { DropInTurn(held); }};
}

}  // namespace oneflow::python
