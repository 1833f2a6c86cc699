// Exchange of tensors by DLPack.

#ifndef PYTHON_BINDING_INTEROP_DLPACK_H_
#define PYTHON_BINDING_INTEROP_DLPACK_H_

#include <optional>

#include "oneflow/core/tensor/tensor.h"
#include "python/binding/cpython/py_ref.h"

namespace oneflow::python {

// From a capsule, or an object with `__dlpack__`. That may hand over a copy, unless it
// `must_share`.
Maybe<Tensor> ImportDlpack(PyObject* object, bool must_share = false);

struct DlpackRequest {
  std::optional<int64_t> stream;
  bool is_versioned;
  Device device;
  std::optional<bool> copy;
};

Maybe<PyRef> ExportDlpack(const Tensor& tensor, const DlpackRequest& request);

// {type, index}, and back.
PerDim<int64_t> ToDlpackDevice(Device device);
Maybe<Device> FromDlpackDevice(Int64List device);

}  // namespace oneflow::python

#endif  // PYTHON_BINDING_INTEROP_DLPACK_H_
