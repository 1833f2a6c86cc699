#include "python/binding/interop/dlpack.h"

#include <memory>

#include "functional/convert.yaml.h"
#include "oneflow/core/device/cuda/runtime.h"
#include "oneflow/core/device/cuda/streams.h"
#include "python/binding/call/arguments.h"
#include "python/binding/cpython/gil.h"
#include "python/binding/errors/exceptions.h"
#include "python/binding/interop/arrays.h"
#include "python/binding/interop/dlpack_abi.h"
#include "python/binding/types/tensor_object.h"

namespace oneflow::python {
namespace {

// This value of `stream` asks for no synchronization. DLPack does not allow the value 0.
constexpr int64_t kNoSynchronization = -1;

uint8_t TypeCodeOf(DType dtype) {
  if (IsUnsigned(dtype)) return dlpack::kUInt;
  if (dtype == DType::kBFloat16) return dlpack::kBfloat;
  constexpr uint8_t kByCategory[] = {dlpack::kBool, dlpack::kInt, dlpack::kFloat, dlpack::kComplex};
  return kByCategory[static_cast<int>(CategoryOf(dtype))];
}

Maybe<DType> DTypeOfArray(const dlpack::Array& array) {
  for (const DType dtype : kAllDTypes) {
    if (array.code == TypeCodeOf(dtype) && array.bits == 8 * SizeOf(dtype) && array.lanes == 1)
      return dtype;
  }
  RETURN_ERROR() << Error::BufferError() << "no tensor has the DLPack type with code " << array.code
                 << ", " << array.bits << " bits and " << array.lanes << " lanes";
}

template <typename Managed>
Maybe<Tensor> Consume(PyObject* capsule, bool is_raw_capsule) {
  auto* const managed = static_cast<Managed*>(PyCapsule_GetPointer(capsule, Managed::kName));
  ForeignMemory memory;
  if constexpr (std::same_as<Managed, dlpack::Versioned>) {
    CHECK_EQ_OR_RETURN(managed->major, dlpack::kMajorVersion)
        << Error::BufferError() << "expected DLPack 1.x, but got version " << managed->major;
    if ((managed->flags & dlpack::kReadOnly) != 0) memory.access = Access::kReadOnly;
  }
  const dlpack::Array& array = managed->array;
  CHECK_OR_RETURN(array.ndim == 0 ||
                  (array.ndim > 0 && array.ndim <= kMaxDims && array.shape != nullptr))
      << Error::BufferError() << "a tensor has 0 to " << kMaxDims << " dimensions, but got "
      << array.ndim;
  intptr_t address = 0;
  CHECK_OR_RETURN(
      !__builtin_add_overflow(reinterpret_cast<intptr_t>(array.data), array.byte_offset, &address))
      << Error::BufferError() << "a byte_offset of " << array.byte_offset
      << " leads beyond all memory";
  memory.data = array.data != nullptr ? reinterpret_cast<void*>(address) : nullptr;
  memory.dtype = JUST(DTypeOfArray(array));
  memory.device = JUST(FromDlpackDevice({array.device_type, array.device_index}));
  memory.shape.assign(array.shape, array.shape + array.ndim);
  JUST(CountElements(memory.shape));
  memory.strides = array.strides != nullptr ? Strides(array.strides, array.strides + array.ndim)
                                            : ContiguousStrides(memory.shape);

  // A raw capsule does not say which stream wrote its data, so assume the legacy default stream.
  if (is_raw_capsule && memory.device.is_cuda())
    JUST(cuda::OrderAfter(memory.device.index(), cuda::kLegacyStream));

  // The producer's deleter may run Python code, so it is called from a capsule, under the GIL.
  const auto release = [](PyObject* owner) {
    auto* const owned = static_cast<Managed*>(PyCapsule_GetPointer(owner, nullptr));
    if (owned->deleter != nullptr) owned->deleter(owned);
  };
  PyRef owner = JUST(Own(PyCapsule_New(managed, nullptr, release)));
  PyCapsule_SetName(capsule, Managed::kUsedName);
  memory.owner = ShareAcrossThreads(std::move(owner));
  return JUST(Tensor::Borrow(std::move(memory)));
}

Maybe<PyRef> RequestCapsule(PyObject* object, bool must_share) {
  const bool is_producer = JUST(HasAttribute(object, "__dlpack__"));
  CHECK_OR_RETURN(is_producer)
      << Error::TypeError() << "argument 'x' must have __dlpack__ or be a DLPack capsule, but got "
      << Describe(object);
  JUST(CheckNotMasked(object));
  // PyTorch exports a lazily negated tensor without its sign.
  if (!IsTensor(object) && JUST(HasAttribute(object, "is_neg"))) {
    const PyRef is_negated = JUST(Own(PyObject_CallMethod(object, "is_neg", nullptr)));
    CHECK_OR_RETURN(is_negated.get() != Py_True)
        << Error::BufferError() << "the tensor's negative bit is set; call resolve_neg() first";
  }
  const PyRef pair = JUST(Own(PyObject_CallMethod(object, "__dlpack_device__", nullptr)));
  const Device device = JUST(FromDlpackDevice(JUST(FromPython<PerDim<int64_t>>(pair.get()))));
  PyRef stream = PyRef::Borrow(Py_None);
  if (device.is_cuda()) {
    const uintptr_t handle = JUST(cuda::StreamHandle(device.index()));
    stream = JUST(Own(PyLong_FromSize_t(handle != 0 ? handle : cuda::kLegacyStream)));
  }
  const PyRef method = JUST(Own(PyObject_GetAttrString(object, "__dlpack__")));
  const auto call_with = [&](PyObject* made) -> Maybe<PyRef> {
    const PyRef keywords = JUST(Own(made));
    return Own(PyObject_VectorcallDict(method.get(), nullptr, 0, keywords.get()));
  };
  // Unless `must_share` is true, the format string ignores the last two values.
  Maybe<PyRef> capsule =
      call_with(Py_BuildValue(must_share ? "{sOs(ii)sO}" : "{sOs(ii)}", "stream", stream.get(),
                              "max_version", dlpack::kMajorVersion, 0, "copy", Py_False));
  if (capsule.IsOk() || !WrapsException(capsule.error(), PyExc_TypeError)) return capsule;
  // The producer predates DLPack 1.0 and rejects the new keywords. Such a producer never copies.
  return call_with(Py_BuildValue("{sO}", "stream", stream.get()));
}

template <typename Managed>
Maybe<PyRef> Produce(const Tensor& tensor, uint64_t flags) {
  struct Export {
    Managed managed;
    Tensor tensor;
    Shape shape;
    Strides strides;
  };
  auto exported = std::make_unique<Export>(Export{{}, tensor, tensor.shape(), tensor.strides()});
  for (int d = 0; d < tensor.ndim(); ++d) {
    if (tensor.shape()[d] <= 1 || tensor.numel() == 0)
      exported->strides[d] = std::abs(tensor.strides()[d]);
  }
  Managed& managed = exported->managed;
  const PerDim<int64_t> device = ToDlpackDevice(tensor.device());
  managed.array = {.data = tensor.data(),
                   .device_type = static_cast<int32_t>(device[0]),
                   .device_index = static_cast<int32_t>(device[1]),
                   .ndim = tensor.ndim(),
                   .code = TypeCodeOf(tensor.dtype()),
                   .bits = static_cast<uint8_t>(8 * SizeOf(tensor.dtype())),
                   .lanes = 1,
                   .shape = exported->shape.data(),
                   .strides = exported->strides.data(),
                   .byte_offset = 0};
  managed.context = exported.get();
  managed.deleter = [](Managed* self) { delete static_cast<Export*>(self->context); };
  if constexpr (std::same_as<Managed, dlpack::Versioned>) {
    managed.major = dlpack::kMajorVersion;
    managed.flags = flags;
  }
  const auto release_if_unused = [](PyObject* capsule) {
    if (PyCapsule_IsValid(capsule, Managed::kName) == 0) return;
    auto* const unused = static_cast<Managed*>(PyCapsule_GetPointer(capsule, Managed::kName));
    unused->deleter(unused);
  };
  PyRef capsule = JUST(Own(PyCapsule_New(&managed, Managed::kName, release_if_unused)));
  std::ignore = exported.release();
  return capsule;
}

bool HasNegativeStride(const Tensor& tensor) {
  for (int d = 0; d < tensor.ndim(); ++d) {
    if (tensor.strides()[d] < 0 && tensor.shape()[d] > 1) return true;
  }
  return false;
}

}  // namespace

Maybe<Tensor> ImportDlpack(PyObject* object, bool must_share) {
  const bool is_raw_capsule = PyCapsule_CheckExact(object);
  const PyRef capsule =
      is_raw_capsule ? PyRef::Borrow(object) : JUST(RequestCapsule(object, must_share));
  if (PyCapsule_IsValid(capsule.get(), dlpack::Versioned::kName) != 0)
    return Consume<dlpack::Versioned>(capsule.get(), is_raw_capsule);
  CHECK_NE_OR_RETURN(PyCapsule_IsValid(capsule.get(), dlpack::Unversioned::kName), 0)
      << "expected a DLPack capsule that has not been used yet, but got "
      << Describe(capsule.get());
  return Consume<dlpack::Unversioned>(capsule.get(), is_raw_capsule);
}

Maybe<PyRef> ExportDlpack(const Tensor& tensor, const DlpackRequest& request) {
  const int64_t stream = request.stream.value_or(
      request.device.is_cuda() ? int64_t{cuda::kLegacyStream} : kNoSynchronization);
  CHECK_OR_RETURN(stream == kNoSynchronization ||
                  (request.device.is_cuda() && stream != 0 && cuda::MayBeAStream(stream)))
      << Error::ValueError() << "stream must be None"
      << (request.device.is_cuda() ? ", -1, 1, 2 or a CUDA stream" : " on the CPU") << ", but got "
      << stream;
  const bool moves = request.device != tensor.device();
  CHECK_OR_RETURN(!moves || request.copy.value_or(true))
      << Error::BufferError() << "a tensor on " << tensor.device() << " cannot reach "
      << request.device << " without a copy";
  const bool copies = request.copy.value_or(moves || HasNegativeStride(tensor));
  const Tensor exported =
      JUST(functional::To(tensor, request.device, std::nullopt, /*non_blocking=*/false, copies));
  const bool is_read_only = exported.storage().access() == Access::kReadOnly;
  CHECK_OR_RETURN(request.is_versioned || !is_read_only)
      << Error::BufferError() << "a read-only tensor needs max_version=(1, 0), or copy=True";

  exported.storage().MarkSharedAcrossStreams();
  if (stream != kNoSynchronization) JUST(cuda::OrderBefore(request.device.index(), stream));
  const uint64_t flags = (is_read_only ? dlpack::kReadOnly : 0) | (copies ? dlpack::kIsCopied : 0);
  return request.is_versioned ? Produce<dlpack::Versioned>(exported, flags)
                              : Produce<dlpack::Unversioned>(exported, flags);
}

PerDim<int64_t> ToDlpackDevice(Device device) {
  return {device.is_cuda() ? dlpack::kCuda : dlpack::kCpu, device.index()};
}

Maybe<Device> FromDlpackDevice(Int64List device) {
  CHECK_EQ_OR_RETURN(device.size(), 2)
      << Error::ValueError() << "a DLPack device is a type and an index, but got "
      << ToString(device);
  if (device[0] == dlpack::kCpu || device[0] == dlpack::kCudaHost) return Device::Cpu();
  CHECK_OR_RETURN(device[0] == dlpack::kCuda || device[0] == dlpack::kCudaManaged)
      << Error::BufferError() << "the DLPack device must be the CPU or CUDA, but has type "
      << device[0];
  const int count = JUST(cuda::DeviceCount());
  CHECK_LT_OR_RETURN(device[1], count)
      << Error::BufferError() << "there is no device cuda:" << device[1];
  return Device::Cuda(device[1]);
}

}  // namespace oneflow::python
