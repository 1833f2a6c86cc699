#include "python/binding/interop/numpy_export.h"

#include <memory>

#include "python/binding/cpython/type_spec.h"
#include "python/binding/errors/exceptions.h"
#include "python/binding/interop/arrays.h"
#include "python/binding/interop/numpy_types.h"

namespace oneflow::python {
namespace {

// NumPy has no bfloat16, so that is exported as int16.
struct ExportedMemory {
  explicit ExportedMemory(const Tensor& original)
      : tensor(original.Alias()), strides(original.strides()) {
    const DType dtype = tensor.dtype() == DType::kBFloat16 ? DType::kInt16 : tensor.dtype();
    for (int64_t& stride : strides) stride *= SizeOf(dtype);
    const bool is_writable = tensor.storage().access() == Access::kWritable;
    interface = {2,
                 tensor.ndim(),
                 KindLetter(dtype),
                 static_cast<int>(SizeOf(dtype)),
                 ArrayInterface::kNotSwapped | (is_writable ? ArrayInterface::kWritable : 0),
                 tensor.shape().data(),
                 strides.data(),
                 tensor.data()};
  }

  Tensor tensor;
  Strides strides;
  ArrayInterface interface{};
};

// NumPy reads this object's `__array_struct__`, and then keeps the object as the array's base.
struct MemoryObject {
  PyObject base;
  ExportedMemory* memory;
};

void DeallocateMemoryObject(PyObject* self) {
  PyTypeObject* const type = Py_TYPE(self);
  delete reinterpret_cast<MemoryObject*>(self)->memory;
  PyObject_Free(self);
  Py_DECREF(type);
}

PyObject* GetArrayStruct(PyObject* self, void* /*closure*/) {
  return PyCapsule_New(&reinterpret_cast<MemoryObject*>(self)->memory->interface, nullptr, nullptr);
}

Maybe<PyRef> MakeMemoryType() {
  static PyGetSetDef attributes[] = {
      {"__array_struct__", GetArrayStruct, nullptr, nullptr, nullptr}, {}};
  PyType_Slot slots[] = {
      Slot(Py_tp_dealloc, DeallocateMemoryObject), Slot(Py_tp_getset, attributes), {}};
  PyType_Spec spec{"oneflow._Memory", sizeof(MemoryObject), 0,
                   Py_TPFLAGS_DEFAULT | Py_TPFLAGS_DISALLOW_INSTANTIATION, slots};
  return Own(PyType_FromSpec(&spec));
}

Maybe<PyRef> ViewAsBFloat16(PyObject* array) {
  const Maybe<PyRef> module = ImportAtFirstUse("ml_dtypes");
  CHECK_OR_RETURN(module.IsOk() || !WrapsException(module.error(), PyExc_ImportError))
      << Error::TypeError() << "NumPy has no bfloat16: install ml_dtypes, or call float() first";
  const PyRef dtype = JUST(Own(PyObject_GetAttrString(JUST(module).get(), "bfloat16")));
  return Own(PyObject_CallMethod(array, "view", "O", dtype.get()));
}

}  // namespace

Maybe<PyRef> ExportToNumpy(const Tensor& tensor) {
  // The GIL guards these. An import may release it, so they are not initialized as statics.
  static PyObject* memory_type = nullptr;
  static PyObject* as_array = nullptr;
  if (memory_type == nullptr) memory_type = JUST(MakeMemoryType()).release();
  if (as_array == nullptr)
    as_array = JUST(Own(PyObject_GetAttrString(JUST(ImportAtFirstUse("numpy")).get(), "asarray")))
                   .release();
  auto memory = std::make_unique<ExportedMemory>(tensor);
  const PyRef object =
      JUST(Own(PyType_GenericAlloc(reinterpret_cast<PyTypeObject*>(memory_type), 0)));
  reinterpret_cast<MemoryObject*>(object.get())->memory = memory.release();
  PyRef array = JUST(Own(PyObject_CallOneArg(as_array, object.get())));
  if (tensor.dtype() == DType::kBFloat16) return ViewAsBFloat16(array.get());
  return array;
}

}  // namespace oneflow::python
