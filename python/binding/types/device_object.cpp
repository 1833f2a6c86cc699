#include "python/binding/types/device_object.h"

#include "python/binding/call/arguments.h"
#include "python/binding/call/results.h"
#include "python/binding/cpython/type_spec.h"
#include "python/binding/errors/exceptions.h"

namespace oneflow::python {
namespace {

struct DeviceObject {
  PyObject base;
  Device device;
};

static_assert(std::is_trivially_destructible_v<Device>);

PyTypeObject* device_type = nullptr;

void DeallocateDevice(PyObject* self) {
  PyObject_Free(self);
  Py_DECREF(device_type);
}

Maybe<PyRef> MakeDevice(PyObject* type, PyObject* index) {
  CHECK_NE_OR_RETURN(KindOf(type) & (kind::kString | kind::kDevice | kind::kInt), 0)
      << Error::TypeError()
      << "device(): argument 'type' must be a str, an int or a device, but got " << Describe(type);
  const Device device = JUST(FromPython<Device>(type));
  if (index == Py_None) return WrapDevice(device);
  CHECK_EQ_OR_RETURN(KindOf(index), kind::kInt)
      << Error::TypeError() << "device(): argument 'index' must be an int or None, but got "
      << Describe(index);
  CHECK_OR_RETURN(!device.has_index()) << "device(): " << device << " has an index already";
  const int64_t number = JUST(FromPython<int64_t>(index));
  return WrapDevice(JUST(Device::Parse(absl::StrCat(std::string(device.type()), ":", number))));
}

PyObject* NewDevice(PyTypeObject* /*type*/, PyObject* arguments, PyObject* keywords) {
  static const char* names[] = {"type", "index", nullptr};
  PyObject* type = nullptr;
  PyObject* index = Py_None;
  if (PyArg_ParseTupleAndKeywords(arguments, keywords, "O|O:device", const_cast<char**>(names),
                                  &type, &index) == 0)
    return nullptr;
  return ReturnToPython([&] { return MakeDevice(type, index); });
}

PyObject* CompareDevices(PyObject* self, PyObject* other, int op) {
  if (!IsDevice(other) || (op != Py_EQ && op != Py_NE)) return Py_NewRef(Py_NotImplemented);
  return PyBool_FromLong((DeviceOf(self) == DeviceOf(other)) == (op == Py_EQ));
}

PyObject* DeviceStr(PyObject* self) {
  return ReturnToPython([self] { return ToPython(oneflow::detail::ToText(DeviceOf(self))); });
}

PyObject* DeviceRepr(PyObject* self) {
  const Device device = DeviceOf(self);
  return device.has_index() ? PyUnicode_FromFormat("device(type='%s', index=%d)",
                                                   device.type().data(), device.index())
                            : PyUnicode_FromFormat("device(type='%s')", device.type().data());
}

Py_hash_t HashDevice(PyObject* self) {
  return DeviceOf(self).is_cuda() ? DeviceOf(self).index() + 1 : 0;
}

PyObject* GetType(PyObject* self, void* /*closure*/) {
  return PyUnicode_FromString(DeviceOf(self).type().data());
}

PyObject* GetIndex(PyObject* self, void* /*closure*/) {
  return DeviceOf(self).has_index() ? PyLong_FromLong(DeviceOf(self).index()) : Py_NewRef(Py_None);
}

PyGetSetDef device_attributes[] = {
    {"type", GetType, nullptr, "'cpu' or 'cuda'.", nullptr},
    {"index", GetIndex, nullptr, "The number of the GPU, or None.", nullptr},
    {},
};

PyMethodDef device_methods[] = {
    {"__reduce__",
     [](PyObject* self, PyObject*) { return Py_BuildValue("O(N)", device_type, DeviceStr(self)); },
     METH_NOARGS, nullptr},
    {},
};

}  // namespace

Maybe<void> AddDeviceType(PyObject* module) {
  device_type = JUST(AddType<DeviceObject>(
      module, "oneflow.device", Py_TPFLAGS_IMMUTABLETYPE,
      {Slot(Py_tp_doc,
            "device(type, index=None)\n--\n\nA place for tensors: 'cpu', 'cuda' or 'cuda:1'."),
       Slot(Py_tp_new, NewDevice), Slot(Py_tp_str, DeviceStr), Slot(Py_tp_repr, DeviceRepr),
       Slot(Py_tp_hash, HashDevice), Slot(Py_tp_richcompare, CompareDevices),
       Slot(Py_tp_dealloc, DeallocateDevice), Slot(Py_tp_getset, device_attributes),
       Slot(Py_tp_methods, device_methods)}));
  return Ok();
}

bool IsDevice(PyObject* object) { return Py_IS_TYPE(object, device_type); }
Device DeviceOf(PyObject* object) { return reinterpret_cast<DeviceObject*>(object)->device; }

Maybe<PyRef> WrapDevice(Device device) {
  DeviceObject* const object = PyObject_New(DeviceObject, device_type);
  if (object == nullptr) return TakePythonError();
  new (&object->device) Device(device);
  return PyRef::Steal(&object->base);
}

}  // namespace oneflow::python
