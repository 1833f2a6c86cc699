// Binds the base class of flow.cuda.Stream, and the functions that create and switch streams.

#include "python/binding/pybind/stream.h"

#include <optional>

#include "oneflow/core/device/cuda/runtime.h"
#include "oneflow/core/device/kernel_checks.h"
#include "python/binding/call/arguments.h"
#include "python/binding/pybind/classes.h"
#include "python/binding/types/device_object.h"

namespace oneflow::python {
namespace {

struct StreamObject {
  int64_t handle = 0;
  // This is empty for a raw cudaStream_t, which is assumed to belong to the current GPU.
  std::optional<int> device = std::nullopt;
  int priority = 0;
};

}  // namespace
}  // namespace oneflow::python

template <>
struct pybind11::detail::type_caster<oneflow::python::StreamObject>
    : oneflow::python::InitializedCaster<oneflow::python::StreamObject> {};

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

Maybe<cuda::Stream> ResolveStream(const StreamObject& stream) {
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

StreamObject ToStreamObject(cuda::Stream stream, int priority = 0) {
  return {static_cast<int64_t>(stream.handle), stream.device, priority};
}

Maybe<StreamObject> NewStream(const py::object& device, int priority) {
  return ToStreamObject(JUST(cuda::SideStream(JUST(GpuIndex(device)), priority < 0)),
                        priority < 0 ? -1 : 0);
}

Maybe<StreamObject> ExternalStream(int64_t handle, const py::object& device) {
  const int index = JUST(GpuIndex(device));
  JUST(cuda::DefaultStream(index));
  return ToStreamObject(JUST(ResolveStream({handle, index})));
}

Maybe<StreamObject> CurrentStream(const py::object& device) {
  return ToStreamObject(JUST(cuda::CurrentStream(JUST(GpuIndex(device)))));
}

Maybe<StreamObject> DefaultStream(const py::object& device) {
  return ToStreamObject(JUST(cuda::DefaultStream(JUST(GpuIndex(device)))));
}

Maybe<StreamObject> AsStream(const py::object& stream) {
  return ToStreamObject(JUST(StreamFromPython(stream)));
}

// Returns the stream that was current on its device.
Maybe<StreamObject> SwapStream(const StreamObject& stream) {
  const cuda::Stream wanted = JUST(ResolveStream(stream));
  const cuda::Stream previous = JUST(cuda::CurrentStream(wanted.device));
  JUST(cuda::SetCurrentStream(wanted));
  return ToStreamObject(previous);
}

Maybe<py::object> DeviceOfStream(const StreamObject& stream) {
  return CudaDeviceToPython(stream.device.value_or(ChosenGpu().value_or(0)));
}

Maybe<void> SynchronizeStream(const StreamObject& self) {
  const cuda::Stream stream = JUST(ResolveStream(self));
  JUST(cuda::Synchronize(stream));
  return CheckKernelErrors(stream.device);
}

Maybe<bool> QueryStream(const StreamObject& self) {
  const cuda::Stream stream = JUST(ResolveStream(self));
  const bool is_idle = JUST(cuda::IsIdle(stream));
  if (is_idle) JUST(cuda::TakeFailure(stream.device));
  return is_idle;
}

Maybe<void> WaitForStream(const StreamObject& self, const py::object& other) {
  return cuda::Order(JUST(StreamFromPython(other)), JUST(ResolveStream(self)));
}

}  // namespace

Maybe<cuda::Stream> StreamFromPython(const py::object& stream) {
  if (IsInstance<StreamObject>(stream)) return ResolveStream(stream.cast<const StreamObject&>());
  const py::object handle = py::getattr(stream, "cuda_stream", py::none());
  CHECK_OR_RETURN(PyLong_Check(handle.ptr()))
      << Error::TypeError() << "stream must be a flow.cuda.Stream, but got "
      << Describe(stream.ptr());
  return ResolveStream({JUST(FromPython<int64_t>(handle.ptr())),
                        JUST(GpuIndex(py::getattr(stream, "device_index", py::none())))});
}

Maybe<py::object> CudaDeviceToPython(int index) {
  return py::reinterpret_steal<py::object>(JUST(WrapDevice(JUST(Device::Cuda(index)))).release());
}

Maybe<void> CheckKernelErrors(int device) {
  JUST(cuda::TakeFailure(device));
  return FinishDeferredChecks();
}

void BindStream(py::module_& module) {
  py::class_<StreamObject>(module, "_Stream", py::module_local(),
                           py::custom_type_setup(DeriveFromObject))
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

}  // namespace oneflow::python
