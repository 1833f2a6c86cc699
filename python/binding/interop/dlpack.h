// Imports and exports tensors through DLPack.

#ifndef PYTHON_BINDING_INTEROP_DLPACK_H_
#define PYTHON_BINDING_INTEROP_DLPACK_H_

#include <optional>

#include "oneflow/core/tensor/tensor.h"
#include "python/binding/cpython/py_ref.h"

namespace oneflow::python {

// Imports a DLPack capsule, or an object that has `__dlpack__`. The producer may return a copy of
// its data, unless `must_share` is true.
Maybe<Tensor> ImportDlpack(PyObject* object, bool must_share = false);

// Holds the arguments that the consumer passed to `__dlpack__`.
struct DlpackRequest {
  std::optional<int64_t> stream;
  bool is_versioned;
  Device device;
  std::optional<bool> copy;
};

// Returns a DLPack capsule that keeps the exported memory alive.
Maybe<PyRef> ExportDlpack(const Tensor& tensor, const DlpackRequest& request);

// These convert between a Device and DLPack's pair of a device type and a device index.
PerDim<int64_t> ToDlpackDevice(Device device);
Maybe<Device> FromDlpackDevice(Int64List device);

}  // namespace oneflow::python

#endif  // PYTHON_BINDING_INTEROP_DLPACK_H_
