// Binds the base class of flow.cuda.Event.

#include <optional>

#include "oneflow/core/device/cuda/runtime.h"
#include "oneflow/core/device/cuda/streams.h"
#include "python/binding/pybind/class_support.h"
#include "python/binding/pybind/classes.h"
#include "python/binding/pybind/stream.h"

namespace oneflow::python {
namespace {

struct EventObject {
  cuda::Event::Options options;
  std::optional<cuda::Event> event = std::nullopt;  // The first record() creates it.
};

}  // namespace
}  // namespace oneflow::python

template <>
struct pybind11::detail::type_caster<oneflow::python::EventObject>
    : oneflow::python::InitializedCaster<oneflow::python::EventObject> {};

namespace oneflow::python {
namespace {

Maybe<EventObject> NewEvent(bool enable_timing, bool blocking, bool interprocess) {
  CHECK_OR_RETURN(!interprocess) << Error::NotImplementedError()
                                 << "interprocess must be False: an event cannot leave its process";
  return EventObject{{enable_timing, blocking}};
}

Maybe<cuda::Stream> StreamOrCurrent(const py::object& stream) {
  return stream.is_none() ? cuda::CurrentStream(ChosenGpu().value_or(0)) : StreamFromPython(stream);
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
  return CheckKernelErrors(event.device());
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
  return self.event.has_value() ? CudaDeviceToPython(self.event->device()) : py::object(py::none());
}

}  // namespace

void BindEvent(py::module_& module) {
  py::class_<EventObject> event(
      module, "_Event", py::module_local(), py::custom_type_setup(DeriveFromObject),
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

}  // namespace oneflow::python
