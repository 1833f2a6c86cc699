#include "python/binding/cpython/gil.h"

#include <unistd.h>

#include <chrono>
#include <optional>
#include <thread>

#include "absl/cleanup/cleanup.h"
#include "oneflow/core/device/blocking_region.h"

namespace oneflow::python {
namespace {

bool IsFinalizing() {
#if PY_VERSION_HEX >= 0x030D0000
  return Py_IsInitialized() == 0 || Py_IsFinalizing() != 0;
#else
  return Py_IsInitialized() == 0 || _Py_IsFinalizing() != 0;
#endif
}

// During shutdown, CPython terminates a daemon thread that asks for the GIL by unwinding its stack.
// Unwinding through our destructors would abort the process, so the thread hangs here instead.
template <typename Acquire>
void AcquireOrHang(const Acquire& acquire) {
  struct HangIfUnwinding {
    ~HangIfUnwinding() {
      while (!acquired && IsFinalizing()) pause();
    }
    bool acquired = false;
  } guard;
  acquire();
  guard.acquired = true;
}

// Another library's deleter may give up the GIL, and abort the process if shutdown begins before it
// has the GIL back. So from Python's exit handlers on, only the exiting thread drops shared
// objects. The GIL guards these two.
int drops_in_progress = 0;
std::optional<std::thread::id> exiting_thread;
// A drop may also never end.
constexpr auto kTimeForDrops = std::chrono::seconds(1);

// This is an entry in a thread's list of references to release.
struct PendingDecref {
  PyObject* object;
  PendingDecref* next;
};

// An object can own tensors that own further objects, to any depth. Releasing them in a loop
// instead of recursively keeps the stack from overflowing.
void DecrefIteratively(PendingDecref* pending) {
  thread_local PendingDecref* waiting = nullptr;
  thread_local bool is_dropping = false;
  pending->next = std::exchange(waiting, pending);
  if (std::exchange(is_dropping, true)) return;
  while (waiting != nullptr) {
    const std::unique_ptr<PendingDecref> first(std::exchange(waiting, waiting->next));
    WithGil([&] {
      if (exiting_thread.value_or(std::this_thread::get_id()) != std::this_thread::get_id()) return;
      ++drops_in_progress;
      // Save any pending exception, because a DLPack deleter may run Python code.
      PyObject* raised[3];
      PyErr_Fetch(&raised[0], &raised[1], &raised[2]);
      DropReference(first->object);
      PyErr_Restore(raised[0], raised[1], raised[2]);
      --drops_in_progress;
    });
  }
  is_dropping = false;
}

}  // namespace

[[gnu::noinline]] void DropReference(PyObject* object) {
  if (!IsFinalizing()) AcquireOrHang([object] { Py_DECREF(object); });
}

void ReleaseGilWhenBlocking() {
  BlockingRegion::Install({
      .enter = []() -> void* {
        return !IsFinalizing() && PyGILState_Check() != 0 ? PyEval_SaveThread() : nullptr;
      },
      .leave =
          [](void* state) {
            AcquireOrHang([state] { PyEval_RestoreThread(static_cast<PyThreadState*>(state)); });
          },
  });
}

void FinishDropsForExit() {
  exiting_thread = std::this_thread::get_id();
  const auto deadline = std::chrono::steady_clock::now() + kTimeForDrops;
  while (drops_in_progress > 0 && std::chrono::steady_clock::now() < deadline) {
    const BlockingRegion region;
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
}

void WithGil(absl::FunctionRef<void()> body) {
  if (IsFinalizing()) return;
  PyGILState_STATE state{};
  AcquireOrHang([&state] { state = PyGILState_Ensure(); });
  const absl::Cleanup release = [state] { PyGILState_Release(state); };
  AcquireOrHang(body);  // Python code may give up the GIL, and ask for it again.
}

PyObject* CallOrHangAtExit(PyObject* callable, PyObject* arguments) {
  PyObject* result = nullptr;
  AcquireOrHang([&] { result = PyObject_Call(callable, arguments, nullptr); });
  return result;
}

std::shared_ptr<void> ShareAcrossThreads(PyRef object) {
  auto* const pending = new PendingDecref{object.get(), nullptr};
  return {object.release(), [pending](PyObject* /*object*/) { DecrefIteratively(pending); }};
}

}  // namespace oneflow::python
