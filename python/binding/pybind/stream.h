// Declares the helpers that the Python classes for CUDA streams and events share.

#ifndef PYTHON_BINDING_PYBIND_STREAM_H_
#define PYTHON_BINDING_PYBIND_STREAM_H_

#include "oneflow/core/device/cuda/streams.h"
#include "python/binding/cpython/py_ref.h"
#include "python/binding/pybind/class_support.h"

namespace oneflow::python {

// Converts a flow.cuda.Stream or a torch.cuda.Stream.
Maybe<cuda::Stream> StreamFromPython(const py::object& stream);

// Returns the flow.device for the GPU with this index.
Maybe<py::object> CudaDeviceToPython(int index);

// Reports the errors of the kernels that have finished on the device. Call it after synchronizing,
// because the program may then read what those kernels wrote.
Maybe<void> CheckKernelErrors(int device);

}  // namespace oneflow::python

#endif  // PYTHON_BINDING_PYBIND_STREAM_H_
