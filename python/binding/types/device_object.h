// Defines the Python class flow.device.

#ifndef PYTHON_BINDING_TYPES_DEVICE_OBJECT_H_
#define PYTHON_BINDING_TYPES_DEVICE_OBJECT_H_

#include "oneflow/core/device/device.h"
#include "python/binding/cpython/py_ref.h"

namespace oneflow::python {

Maybe<void> AddDeviceType(PyObject* module);

bool IsDevice(PyObject* object);
// The caller must have checked IsDevice(object).
Device DeviceOf(PyObject* object);
Maybe<PyRef> WrapDevice(Device device);

}  // namespace oneflow::python

#endif  // PYTHON_BINDING_TYPES_DEVICE_OBJECT_H_
