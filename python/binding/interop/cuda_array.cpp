#include "python/binding/interop/cuda_array.h"

#include <algorithm>
#include <string>

#include "oneflow/core/device/cuda/runtime.h"
#include "oneflow/core/device/cuda/streams.h"
#include "python/binding/call/arguments.h"
#include "python/binding/call/results.h"
#include "python/binding/cpython/gil.h"
#include "python/binding/interop/arrays.h"

namespace oneflow::python {
namespace {

// NumPy has no bfloat16, so we follow PyTorch and describe it as two raw bytes, "<V2".
std::string TypeString(DType dtype) {
  const char kind = dtype == DType::kBFloat16 ? 'V' : KindLetter(dtype);
  return absl::StrCat(SizeOf(dtype) == 1 ? "|" : "<", std::string(1, kind), SizeOf(dtype));
}

// Returns None if the key is missing.
PyRef Item(const PyRef& interface, const char* key) {
  PyObject* const item = PyDict_GetItemString(interface.get(), key);
  return PyRef::Borrow(item != nullptr ? item : Py_None);
}

Maybe<PerDim<int64_t>> ReadInts(const PyRef& item, const char* key) {
  CHECK_OR_RETURN(PyTuple_Check(item.get()) || PyList_Check(item.get()))
      << Error::TypeError() << "'" << key << "' must be a tuple, but is " << Describe(item.get());
  return JUST_MSG(FromPython<PerDim<int64_t>>(item.get()), "'" << key << "'");
}

Maybe<DType> ReadDType(const PyRef& item) {
  CHECK_OR_RETURN(PyUnicode_Check(item.get()))
      << Error::TypeError() << "'typestr' must be a str, but is " << Describe(item.get());
  const std::string_view text = JUST(FromPython<std::string_view>(item.get()));
  for (const DType dtype : kAllDTypes) {
    const bool is_native = text.find_first_of(SizeOf(dtype) == 1 ? "<=|>" : "<=|") == 0;
    if (is_native && text.substr(1) == TypeString(dtype).substr(1)) return dtype;
  }
  RETURN_ERROR() << Error::TypeError() << "no tensor has the 'typestr' '" << text << "'";
}

Maybe<Strides> ReadStrides(const PyRef& item, const Shape& shape, DType dtype) {
  if (item.get() == Py_None) return ContiguousStrides(shape);
  Strides strides = JUST(ReadInts(item, "strides"));
  for (size_t d = 0; d < strides.size(); ++d) {
    CHECK_OR_RETURN(strides[d] % SizeOf(dtype) == 0 || (d < shape.size() && shape[d] <= 1))
        << Error::ValueError() << "a stride of " << strides[d]
        << " bytes is not a multiple of the element size, " << SizeOf(dtype);
    strides[d] /= SizeOf(dtype);
  }
  return strides;
}

// The protocol says that a missing stream needs no synchronization. However, PyTorch never sets the
// stream and works on the legacy default stream, so we wait for that one.
Maybe<uintptr_t> ReadStream(const PyRef& item) {
  if (item.get() == Py_None) return cuda::kLegacyStream;
  const int64_t handle = PyLong_Check(item.get()) ? JUST(FromPython<int64_t>(item.get())) : 0;
  CHECK_OR_RETURN(handle != 0 && cuda::MayBeAStream(handle))
      << Error::ValueError() << "'stream' must be None, 1, 2 or a CUDA stream, but is "
      << Describe(item.get());
  return static_cast<uintptr_t>(handle);
}

Maybe<Tensor> Import(PyObject* object, const PyRef& interface) {
  CHECK_OR_RETURN(PyDict_Check(interface.get()))
      << Error::TypeError() << "expected a dict, but got " << Describe(interface.get());
  CHECK_OR_RETURN(Item(interface, "mask").get() == Py_None)
      << Error::TypeError() << "a tensor has no 'mask', so masked elements would count";
  ForeignMemory memory;
  memory.dtype = JUST(ReadDType(Item(interface, "typestr")));
  memory.shape = JUST(ReadInts(Item(interface, "shape"), "shape"));
  const int64_t numel = JUST(CountElements(memory.shape));
  memory.strides = JUST(ReadStrides(Item(interface, "strides"), memory.shape, memory.dtype));
  const PyRef data = Item(interface, "data");
  CHECK_OR_RETURN(PyTuple_Check(data.get()) && PyTuple_GET_SIZE(data.get()) == 2 &&
                  PyLong_Check(PyTuple_GET_ITEM(data.get(), 0)))
      << Error::TypeError() << "'data' must be (address, is_read_only), but is "
      << Describe(data.get());
  memory.data = reinterpret_cast<void*>(JUST(FromPython<int64_t>(PyTuple_GET_ITEM(data.get(), 0))));
  const int is_read_only = PyObject_IsTrue(PyTuple_GET_ITEM(data.get(), 1));
  JUST(CheckStatus(is_read_only));
  if (is_read_only != 0) memory.access = Access::kReadOnly;
  const uintptr_t stream = JUST(ReadStream(Item(interface, "stream")));

  memory.device =
      JUST(numel == 0 ? Device::Cuda() : Device::Cuda(JUST(cuda::DeviceHolding(memory.data))));
  JUST(cuda::OrderAfter(memory.device.index(), stream));
  memory.owner = ShareAcrossThreads(PyRef::Borrow(object));
  return JUST(Tensor::Borrow(std::move(memory)));
}

}  // namespace

Maybe<Tensor> ImportCudaArray(PyObject* object) {
  const PyRef interface = JUST(Own(PyObject_GetAttrString(object, "__cuda_array_interface__")));
  return JUST_MSG(Import(object, interface), "__cuda_array_interface__");
}

Maybe<PyRef> ExportCudaArray(const Tensor& tensor) {
  const PyRef shape = JUST(ToPython(tensor.shape()));
  PyRef strides = PyRef::Borrow(Py_None);
  if (tensor.numel() > 0 && !tensor.is_contiguous()) {
    Strides bytes = tensor.strides();
    for (int d = 0; d < tensor.ndim(); ++d)
      bytes[d] = (tensor.shape()[d] > 1 ? bytes[d] : std::abs(bytes[d])) * SizeOf(tensor.dtype());
    strides = JUST(ToPython(bytes));
  }
  // PyTorch ignores the key "stream" and works on the legacy default stream, so that stream must
  // wait for ours.
  JUST(cuda::OrderBefore(tensor.device().index(), cuda::kLegacyStream));
  tensor.storage().MarkSharedAcrossStreams();
  const auto address = reinterpret_cast<uintptr_t>(tensor.numel() > 0 ? tensor.data() : nullptr);
  const bool is_read_only = tensor.storage().access() == Access::kReadOnly;
  return Own(Py_BuildValue("{sOsOsss(KO)sisi}", "shape", shape.get(), "strides", strides.get(),
                           "typestr", TypeString(tensor.dtype()).c_str(), "data",
                           static_cast<unsigned long long>(address),
                           is_read_only ? Py_True : Py_False, "stream",
                           static_cast<int>(cuda::kLegacyStream), "version", 3));
}

}  // namespace oneflow::python
