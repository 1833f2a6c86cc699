#include "python/binding/interop/arrays.h"

#include <string>

#include "functional/inspect.yaml.h"
#include "functional/reduce.yaml.h"
#include "oneflow/core/tensor/pending_access.h"
#include "python/binding/call/arguments.h"
#include "python/binding/cpython/gil.h"
#include "python/binding/interop/cuda_array.h"
#include "python/binding/interop/dlpack.h"
#include "python/binding/interop/numpy_types.h"
#include "python/binding/types/tensor_object.h"

namespace oneflow::python {
namespace {

Maybe<std::string> DTypeName(PyObject* array) {
  const PyRef dtype = JUST(Own(PyObject_GetAttrString(array, "dtype")));
  const PyRef name = JUST(Own(PyObject_GetAttrString(dtype.get(), "name")));
  return std::string(JUST(FromPython<std::string_view>(name.get())));
}

Maybe<DType> DTypeOfArray(PyObject* array, const ArrayInterface& interface) {
  for (const DType dtype : kAllDTypes) {
    if (KindLetter(dtype) == interface.kind && SizeOf(dtype) == interface.element_size)
      return dtype;
  }
  const std::string name = JUST(DTypeName(array));
  CHECK_EQ_OR_RETURN(name, "bfloat16")
      << Error::TypeError() << "no tensor has NumPy's dtype " << name
      << "; convert the array with astype() to bool, an integer type, or a float or "
         "complex type of up to 64 bits a part";
  return DType::kBFloat16;
}

Maybe<Tensor> ShareOrCopy(PyObject* array) {
  Maybe<Tensor> shared = ShareNumpyArray(array);
  // A ValueError means that the memory layout is unsupported, which a copy fixes.
  if (shared.IsOk() || shared.error().kind() != ErrorKind::kValue) return shared;
  const PyRef dtype = JUST(Own(PyObject_GetAttrString(array, "dtype")));
  const PyRef native = JUST(Own(PyObject_CallMethod(dtype.get(), "newbyteorder", "s", "=")));
  const PyRef copy = JUST(Own(PyObject_CallMethod(array, "astype", "O", native.get())));
  return ShareNumpyArray(copy.get());
}

Maybe<Tensor> ReadNumpyArray(PyObject* array, std::optional<DType> wanted) {
  Tensor tensor = JUST(ShareOrCopy(array));
  if (tensor.dtype() == DType::kUInt64 && tensor.numel() > 0 && wanted.has_value() &&
      CategoryOf(*wanted) == DTypeCategory::kInteger && wanted != DType::kUInt64) {
    const Scalar largest = JUST(functional::Item(JUST(functional::ReduceMax(tensor))));
    CHECK_OR_RETURN(!largest.IsBeyondInt64()) << Error::OverflowError() << "the array holds "
                                              << largest << ", which does not fit in " << *wanted;
  }
  return tensor;
}

}  // namespace

char KindLetter(DType dtype) {
  if (IsUnsigned(dtype)) return 'u';
  return dtype == DType::kBFloat16 ? '\0' : "bifc"[static_cast<int>(CategoryOf(dtype))];
}

Maybe<void> CheckNotMasked(PyObject* array) {
  if (!IsNumpyArray(array) || Py_IS_TYPE(array, FindNumpyTypes()->ndarray)) return Ok();
  const PyRef module = LoadedModule("numpy.ma");
  if (!module) return Ok();
  const PyRef masked_type = JUST(Own(PyObject_GetAttrString(module.get(), "MaskedArray")));
  const int is_masked = PyObject_IsInstance(array, masked_type.get());
  JUST(CheckStatus(is_masked));
  CHECK_EQ_OR_RETURN(is_masked, 0)
      << Error::TypeError()
      << "a tensor has no mask, so masked elements would count; pass array.filled(value)";
  return Ok();
}

Maybe<Tensor> ShareNumpyArray(PyObject* array) {
  CHECK_OR_RETURN(IsNumpyArray(array))
      << Error::TypeError() << "argument 'ndarray' must be a NumPy array, but got "
      << Describe(array);
  JUST(CheckNotMasked(array));
  const ArrayDescription description = JUST(DescribeArray(array));
  const ArrayInterface& interface = *description.interface;
  ForeignMemory memory;
  memory.data = interface.data;
  memory.dtype = JUST(DTypeOfArray(array, interface));
  memory.access =
      (interface.flags & ArrayInterface::kWritable) != 0 ? Access::kWritable : Access::kReadOnly;
  memory.owner = ShareAcrossThreads(PyRef::Borrow(array));
  CHECK_NE_OR_RETURN(interface.flags & ArrayInterface::kNotSwapped, 0)
      << Error::ValueError()
      << "cannot share an array whose byte order is not this machine's; flow.tensor() copies it";
  for (int d = 0; d < interface.ndim; ++d) {
    CHECK_OR_RETURN(interface.shape[d] <= 1 || interface.strides[d] % interface.element_size == 0)
        << Error::ValueError() << "cannot share an array whose stride of " << interface.strides[d]
        << " bytes is not a multiple of its element size, " << interface.element_size
        << "; flow.tensor() copies it";
    memory.shape.push_back(interface.shape[d]);
    memory.strides.push_back(interface.strides[d] / interface.element_size);
  }
  return JUST_MSG(Tensor::Borrow(std::move(memory)),
                  "cannot share this array, which flow.tensor() would copy");
}

Maybe<bool> IsArrayLike(PyObject* object) {
  if (IsTensor(object)) return true;
  if (PyList_CheckExact(object) || PyTuple_CheckExact(object) || PyFloat_CheckExact(object) ||
      PyLong_CheckExact(object))
    return false;
  auto* const type = reinterpret_cast<PyObject*>(Py_TYPE(object));
  return JUST(HasAttribute(type, "__array__")) || JUST(HasAttribute(type, "__dlpack__")) ||
         JUST(HasAttribute(object, "__cuda_array_interface__"));
}

Maybe<Tensor> ReadArrayLike(PyObject* object, std::optional<DType> wanted) {
  if (IsTensor(object)) {
    Tensor tensor = TensorOf(object);
    JUST(PendingAccess::AwaitWriters(tensor));
    return tensor;
  }
  if (IsNumpyArray(object)) return ReadNumpyArray(object, wanted);
  if (!IsNumpyScalar(object) && JUST(HasAttribute(object, "__dlpack__")))
    return ImportDlpack(object);
  if (JUST(HasAttribute(object, "__cuda_array_interface__"))) return ImportCudaArray(object);
  const PyRef array = JUST(Own(PyObject_CallMethod(object, "__array__", nullptr)));
  CHECK_OR_RETURN(IsNumpyArray(array.get()))
      << Error::TypeError() << "__array__ must return a NumPy array, but gave "
      << Describe(array.get());
  return ReadNumpyArray(array.get(), wanted);
}

}  // namespace oneflow::python
