// Binds flow.comm.Work.

#include "oneflow/core/comm/work.h"

#include "python/binding/call/results.h"
#include "python/binding/pybind/class_support.h"
#include "python/binding/pybind/classes.h"

namespace oneflow::python {
namespace {

Maybe<bool> WaitForWork(const comm::Work& work, const py::object& timeout) {
  std::optional<double> seconds;
  if (!timeout.is_none()) {
    // A timedelta, or a number of seconds.
    const py::object number =
        py::hasattr(timeout, "total_seconds") ? timeout.attr("total_seconds")() : timeout;
    const double given = py::float_(number);
    CHECK_GE_OR_RETURN(given, 0) << Error::ValueError() << "timeout must not be negative, but got "
                                 << given;
    // As in PyTorch, 0 means no limit of its own.
    if (given > 0) seconds = given;
  }
  JUST(work.Wait(seconds));
  return true;
}

Maybe<bool> IsWorkCompleted(const comm::Work& work) { return work.IsCompleted(); }

}  // namespace

void BindWork(py::module_& module) {
  BindValueClass<comm::Work>(
      module, "oneflow.comm.Work", "A collective that runs in the background.",
      [](py::class_<comm::Work>& type) {
        type.def("wait", Raising(WaitForWork), "timeout"_a = py::none(),
                 "wait(timeout=None)\n\nWaits for the call, and returns True or raises its error. "
                 "For CUDA tensors, the current stream waits for the GPU's part. If some rank has "
                 "not made the call after `timeout`, in seconds or as a timedelta, the call fails "
                 "on every rank.")
            .def("is_completed", Raising(IsWorkCompleted),
                 "Whether the call has ended, with or without an error.")
            .def("__hash__", [](const comm::Work& work) {
              return std::hash<const void*>()(work.identity()) >> 1;
            });
      });
}

Maybe<PyRef> ToPython(comm::Work work) { return NewInstance(std::move(work)); }

Maybe<PyRef> ToPython(std::optional<comm::Work> work) {
  if (!work.has_value()) return PyRef::Borrow(Py_None);
  return ToPython(*std::move(work));
}

}  // namespace oneflow::python
