#include "python/binding/types/cuda_streams.h"

#include <pybind11/pybind11.h>

#include <optional>

#include "oneflow/core/device/cuda/runtime.h"
#include "oneflow/core/device/cuda/streams.h"
#include "oneflow/core/device/kernel_checks.h"
#include "python/binding/call/arguments.h"
#include "python/binding/errors/exceptions.h"
#include "python/binding/types/device_object.h"

namespace oneflow::python {
namespace {

namespace py = pybind11;
using py::literals::operator""_a;

template <typename T>
T ValueOrRaise(Maybe<T> result) {
  if (!result.IsOk()) {
    Raise(result.error());
    throw py::error_already_set();
  }
  if constexpr (!std::is_void_v<T>) return std::move(result).value();
}

// A function whose error becomes an exception, with its C++ frames.
template <typename T, typename... Parameters>
auto Raising(Maybe<T> (*function)(Parameters...)) {
  return [function](Parameters... arguments) { return ValueOrRaise(function(arguments...)); };
}

struct StreamObject {
  int64_t handle = 0;
  // Empty for a bare handle, which is taken to be of the current GPU whenever it is used.
  std::optional<int> device = std::nullopt;
  int priority = 0;
};

struct EventObject {
  cuda::Event::Options options;
  std::optional<cuda::Event> event = std::nullopt;  // It is made when it is first recorded.
};

// pybind11 itself would hand over uninitialized memory for an object that `__new__` alone has made.
template <typename T>
struct InitializedCaster : py::detail::type_caster_base<T> {
  bool load(py::handle object, bool converts) {
    if (py::isinstance<T>(object) && !py::detail::is_holder_constructed(object.ptr()))
      throw py::type_error("the object cannot be used before its __init__ has run");
    return py::detail::type_caster_base<T>::load(object, converts);
  }
};

}  // namespace
}  // namespace oneflow::python

template <>
struct pybind11::detail::type_caster<oneflow::python::StreamObject>
    : oneflow::python::InitializedCaster<oneflow::python::StreamObject> {};
template <>
struct pybind11::detail::type_caster<oneflow::python::EventObject>
    : oneflow::python::InitializedCaster<oneflow::python::EventObject> {};

namespace oneflow::python {
namespace {

Maybe<int> GpuIndex(const py::object& device) {
  if (device.is_none()) return ChosenGpu().value_or(0);
  PyObject* const given = device.ptr();
  CHECK_OR_RETURN(IsDevice(given) || PyUnicode_Check(given) ||
                  (PyIndex_Check(given) && !PyBool_Check(given)))
      << Error::TypeError() << "device must be a device, a str or an int, but got "
      << Describe(given);
  const Device named = JUST(FromPython<Device>(given));
  CHECK_OR_RETURN(named.is_cuda())
      << Error::ValueError() << "expected a CUDA device, but got " << named;
  return named.index();
}

Maybe<py::object> DeviceObject(int index) {
  return py::reinterpret_steal<py::object>(JUST(WrapDevice(JUST(Device::Cuda(index)))).release());
}

Maybe<cuda::Stream> Checked(const StreamObject& stream) {
  CHECK_OR_RETURN(cuda::MayBeAStream(stream.handle))
      << Error::ValueError() << stream.handle << " is no CUDA stream. The int in Stream(n) is a "
      << "cudaStream_t; for a new stream on a GPU, write Stream(device=n)";
  if (!stream.device.has_value() && stream.handle <= int64_t{cuda::kPerThreadStream}) {
    JUST(CheckStatus(
        PyErr_WarnEx(PyExc_UserWarning,
                     "the int in Stream(n) is a cudaStream_t, so this is one of CUDA's default "
                     "streams. For a new "
                     "stream on a GPU write Stream(device=n), and for this one ExternalStream(n)",
                     1)));
  }
  return cuda::Stream{stream.device.value_or(ChosenGpu().value_or(0)),
                      static_cast<uintptr_t>(stream.handle)};
}

StreamObject Wrap(cuda::Stream stream, int priority = 0) {
  return {static_cast<int64_t>(stream.handle), stream.device, priority};
}

// One of ours, or one of PyTorch's.
Maybe<cuda::Stream> ReadStream(const py::object& stream) {
  if (py::isinstance<StreamObject>(stream)) return Checked(stream.cast<const StreamObject&>());
  const py::object handle = py::getattr(stream, "cuda_stream", py::none());
  CHECK_OR_RETURN(PyLong_Check(handle.ptr()))
      << Error::TypeError() << "stream must be a flow.cuda.Stream, but got "
      << Describe(stream.ptr());
  return Checked({JUST(FromPython<int64_t>(handle.ptr())),
                  JUST(GpuIndex(py::getattr(stream, "device_index", py::none())))});
}

Maybe<StreamObject> NewStream(const py::object& device, int priority) {
  return Wrap(JUST(cuda::SideStream(JUST(GpuIndex(device)), priority < 0)), priority < 0 ? -1 : 0);
}

Maybe<StreamObject> ExternalStream(int64_t handle, const py::object& device) {
  const int index = JUST(GpuIndex(device));
  JUST(cuda::DefaultStream(index));
  return Wrap(JUST(Checked({handle, index})));
}

Maybe<StreamObject> CurrentStream(const py::object& device) {
  return Wrap(JUST(cuda::CurrentStream(JUST(GpuIndex(device)))));
}

Maybe<StreamObject> DefaultStream(const py::object& device) {
  return Wrap(JUST(cuda::DefaultStream(JUST(GpuIndex(device)))));
}

Maybe<StreamObject> AsStream(const py::object& stream) { return Wrap(JUST(ReadStream(stream))); }

// Returns the stream that was current on its device.
Maybe<StreamObject> SwapStream(const StreamObject& stream) {
  const cuda::Stream wanted = JUST(Checked(stream));
  const cuda::Stream previous = JUST(cuda::CurrentStream(wanted.device));
  JUST(cuda::SetCurrentStream(wanted));
  return Wrap(previous);
}

Maybe<py::object> DeviceOfStream(const StreamObject& stream) {
  return DeviceObject(stream.device.value_or(ChosenGpu().value_or(0)));
}

// The program may go on to read what the work has written, so its failures are due now.
Maybe<void> RaiseFailures(int device) {
  JUST(cuda::TakeFailure(device));
  return FinishDeferredChecks();
}

Maybe<void> SynchronizeStream(const StreamObject& self) {
  const cuda::Stream stream = JUST(Checked(self));
  JUST(cuda::Synchronize(stream));
  return RaiseFailures(stream.device);
}

Maybe<bool> QueryStream(const StreamObject& self) {
  const cuda::Stream stream = JUST(Checked(self));
  const bool is_idle = JUST(cuda::IsIdle(stream));
  if (is_idle) JUST(cuda::TakeFailure(stream.device));
  return is_idle;
}

Maybe<void> WaitForStream(const StreamObject& self, const py::object& other) {
  return cuda::Order(JUST(ReadStream(other)), JUST(Checked(self)));
}

Maybe<EventObject> NewEvent(bool enable_timing, bool blocking, bool interprocess) {
  CHECK_OR_RETURN(!interprocess) << Error::NotImplementedError()
                                 << "interprocess must be False: an event cannot leave its process";
  return EventObject{{enable_timing, blocking}};
}

Maybe<cuda::Stream> StreamOrCurrent(const py::object& stream) {
  return stream.is_none() ? cuda::CurrentStream(ChosenGpu().value_or(0)) : ReadStream(stream);
}

Maybe<void> RecordEvent(EventObject& self, const py::object& on) {
  const cuda::Stream stream = JUST(StreamOrCurrent(on));
  const cuda::Event event =
      self.event.has_value() ? *self.event : JUST(cuda::Event::Create(stream.device, self.options));
  CHECK_EQ_OR_RETURN(event.device(), stream.device)
      << "the event belongs to cuda:" << event.device()
      << ", but the stream to cuda:" << stream.device;
  JUST(event.Record(stream));
  self.event = event;
  return Ok();
}

Maybe<void> WaitForEvent(const EventObject& self, const py::object& on) {
  const cuda::Stream stream = JUST(StreamOrCurrent(on));
  return self.event.has_value() ? self.event->Precede(stream) : Ok();
}

Maybe<bool> QueryEvent(const EventObject& self) {
  if (!self.event.has_value()) return true;
  const bool is_done = JUST(self.event->IsDone());
  if (is_done) JUST(cuda::TakeFailure(self.event->device()));
  return is_done;
}

Maybe<void> SynchronizeEvent(const EventObject& self) {
  if (!self.event.has_value()) return Ok();
  const cuda::Event event = *self.event;  // Another thread may record it during the wait.
  JUST(event.Synchronize());
  return RaiseFailures(event.device());
}

Maybe<float> ElapsedTime(const EventObject& start, const EventObject& end) {
  CHECK_OR_RETURN(start.options.is_timed && end.options.is_timed)
      << Error::ValueError() << "both events must be created with enable_timing=True";
  CHECK_OR_RETURN(start.event.has_value() && end.event.has_value())
      << Error::ValueError() << "both events must be recorded first";
  CHECK_EQ_OR_RETURN(start.event->device(), end.event->device())
      << "both events must be of one GPU";
  CHECK_OR_RETURN(JUST(start.event->IsDone()) && JUST(end.event->IsDone()))
      << "both events must be done; call synchronize() on the later one first";
  return start.event->MillisecondsUntil(*end.event);
}

Maybe<py::object> DeviceOfEvent(const EventObject& self) {
  return self.event.has_value() ? DeviceObject(self.event->device()) : py::object(py::none());
}

void BindStream(py::module_& module) {
  py::class_<StreamObject>(module, "_Stream", py::module_local())
      .def(py::init([](int64_t handle) { return StreamObject{handle}; }), "cuda_stream"_a)
      .def(py::init([](const StreamObject& other) { return other; }), "other"_a)
      .def_readwrite("cuda_stream", &StreamObject::handle, "The cudaStream_t, for other libraries.")
      .def_readonly("priority", &StreamObject::priority, "-1 for high, and 0 for low.")
      .def_property_readonly("device", Raising(DeviceOfStream), "The GPU that it belongs to.")
      .def("synchronize", Raising(SynchronizeStream), "Waits for the work that is queued on it.")
      .def("query", Raising(QueryStream), "Whether all the work that is queued on it is done.")
      .def("wait_stream", Raising(WaitForStream), "stream"_a,
           "Makes its later work wait for what is now queued on `stream`.");
  module.def("_new_stream", Raising(NewStream));
  module.def("_external_stream", Raising(ExternalStream));
  module.def("_current_stream", Raising(CurrentStream));
  module.def("_default_stream", Raising(DefaultStream));
  module.def("_as_stream", Raising(AsStream));
  module.def("_swap_stream", Raising(SwapStream));
}

void BindEvent(py::module_& module) {
  py::class_<EventObject> event(
      module, "_Event", py::module_local(),
      "A point in the work of a stream, which the host or another stream can wait for.");
  event
      .def(py::init(Raising(NewEvent)), "enable_timing"_a = false, "blocking"_a = false,
           "interprocess"_a = false)
      .def("record", Raising(RecordEvent), "stream"_a = py::none(),
           "Marks the end of what is now queued on the stream, by default the current one.")
      .def("wait", Raising(WaitForEvent), "stream"_a = py::none(),
           "Makes later work on the stream, by default the current one, wait for the event.")
      .def("query", Raising(QueryEvent), "Whether the work before the event is done.")
      .def("synchronize", Raising(SynchronizeEvent), "Waits for the work before the event.")
      .def("elapsed_time", Raising(ElapsedTime), "end_event"_a,
           "The milliseconds from this event to `end_event`.")
      .def_property_readonly("device", Raising(DeviceOfEvent), "None until it is recorded.")
      .def_property_readonly(
          "cuda_event",
          [](const EventObject& self) { return self.event.has_value() ? self.event->handle() : 0; },
          "The cudaEvent_t, or 0 until it is recorded.");
}

}  // namespace

Maybe<void> AddStreamTypes(PyObject* module) {
  auto scope = py::reinterpret_borrow<py::module_>(module);
  BindStream(scope);
  BindEvent(scope);
  return Ok();
}

}  // namespace oneflow::python
