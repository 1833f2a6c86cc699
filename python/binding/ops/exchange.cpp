// Implements the functors of yaml/exchange.yaml, which move data between tensors and Python
// objects.

#include "functional/autograd/history.h"
#include "functional/common/factory_options.h"
#include "functional/common/storage_copier.h"
#include "functional/convert.yaml.h"
#include "functional/global.yaml.h"
#include "functional/index.yaml.h"
#include "functional/selection.yaml.h"
#include "oneflow/core/autograd/mode.h"
#include "oneflow/core/device/kernel_checks.h"
#include "python/binding/call/arguments.h"
#include "python/binding/call/results.h"
#include "python/binding/interop/arrays.h"
#include "python/binding/interop/cuda_array.h"
#include "python/binding/interop/dlpack.h"
#include "python/binding/interop/nested_lists.h"
#include "python/binding/interop/numpy_export.h"
#include "python/binding/interop/numpy_types.h"
#include "python/binding/types/tensor_object.h"

namespace oneflow::python::impl {
namespace {

Maybe<Tensor> FromData(PyObject* data, std::optional<DType> dtype, std::optional<Device> device,
                       bool copy) {
  const bool is_array = JUST(IsArrayLike(data));
  const Tensor values = JUST(is_array ? ReadArrayLike(data, dtype) : FromNestedLists(data, dtype));
  return JUST(functional::To(values, device, dtype, /*non_blocking=*/false,
                             is_array && (copy || IsNumpyScalar(data))));
}

// Copies the data into a tensor that has no autograd history. A global tensor keeps its placement
// and SBP, unless the options specify others.
Maybe<Tensor> CreateFromData(PyObject* data, std::optional<DType> dtype,
                             const functional::FactoryOptions& creation) {
  const bool is_global = IsTensor(data) && TensorOf(data).is_global();
  const bool has_layout =
      creation.placement.has_value() || (creation.model != nullptr && creation.model->is_global());
  return functional::Create(creation, [&]() -> Maybe<Tensor> {
    if (!is_global || !has_layout) return FromData(data, dtype, creation.device, /*copy=*/true);
    return functional::To(JUST(functional::Whole(Tensor(TensorOf(data)))), creation.device, dtype);
  });
}

}  // namespace

Maybe<Tensor> CopyData(PyObject* data, std::optional<DType> dtype, std::optional<Device> device,
                       std::optional<Placement> placement, std::optional<Sbp> sbp,
                       bool requires_grad, bool pin_memory) {
  return CreateFromData(data, dtype,
                        {.placement = placement,
                         .sbp = sbp,
                         .requires_grad = requires_grad,
                         .device = device,
                         .pin_memory = pin_memory});
}

Maybe<Tensor> ShareData(PyObject* data, std::optional<DType> dtype, std::optional<Device> device) {
  return FromData(data, dtype, device, /*copy=*/false);
}

Maybe<Tensor> NewTensor(const Tensor& input, PyObject* data, std::optional<DType> dtype,
                        std::optional<Device> device, std::optional<Placement> placement,
                        std::optional<Sbp> sbp, bool requires_grad, bool pin_memory) {
  Tensor model = input;
  if (input.is_global() && !sbp.has_value()) sbp = Sbp::Broadcast();
  if (!placement.has_value() && !device.has_value()) device = input.device();
  return CreateFromData(data, dtype.value_or(input.dtype()),
                        {.placement = placement,
                         .sbp = sbp,
                         .requires_grad = requires_grad,
                         .device = device,
                         .model = &model,
                         .pin_memory = pin_memory});
}

Maybe<PyRef> NonzeroInEitherForm(const Tensor& input, bool as_tuple) {
  return as_tuple ? ToPython(functional::WhereTrue(input)) : ToPython(functional::Nonzero(input));
}

Maybe<Tensor> FromNumpy(PyObject* ndarray) { return ShareNumpyArray(ndarray); }

Maybe<Tensor> FromDlpack(PyObject* x, std::optional<Device> device, std::optional<bool> copy) {
  const Tensor shared = JUST(ImportDlpack(x, /*must_share=*/copy == false || IsTensor(x)));
  CHECK_OR_RETURN(copy.value_or(true) ||
                  device.value_or(shared.device()).Resolved() == shared.device())
      << Error::BufferError() << "data on " << shared.device() << " cannot reach " << *device
      << " without a copy";
  return JUST(
      functional::To(shared, device, std::nullopt, /*non_blocking=*/false, copy.value_or(false)));
}

Maybe<Tensor> DeepCopy(const Tensor& input, PyObject* memo) {
  CHECK_OR_RETURN(PyDict_Check(memo))
      << Error::TypeError() << Named("memo") << " must be a dict, but got " << Describe(memo);
  constexpr const char* kKey = "oneflow.StorageCopier";
  PyRef capsule = PyRef::Borrow(PyDict_GetItemString(memo, kKey));
  if (PyCapsule_IsValid(capsule.get(), kKey) == 0) {
    auto copier = std::make_unique<functional::StorageCopier>();
    capsule = JUST(Own(PyCapsule_New(copier.get(), kKey, [](PyObject* self) {
      delete static_cast<functional::StorageCopier*>(PyCapsule_GetPointer(self, kKey));
    })));
    std::ignore = copier.release();
    JUST(CheckStatus(PyDict_SetItemString(memo, kKey, capsule.get())));
  }
  return static_cast<functional::StorageCopier*>(PyCapsule_GetPointer(capsule.get(), kKey))
      ->Copy(input);
}

Maybe<PyRef> ToNumpy(const Tensor& input) {
  CHECK_OR_RETURN(!autograd::RequiresGrad(input) || !autograd::IsRecording())
      << "NumPy cannot use a tensor that requires grad; call detach() first";
  if (input.is_global())
    return ExportToNumpy(JUST(functional::To(JUST(functional::Whole(input)), Device::Cpu(),
                                             std::nullopt, /*non_blocking=*/false, /*copy=*/true)));
  CHECK_OR_RETURN(input.device().is_cpu()) << Error::TypeError() << "NumPy cannot use a tensor on "
                                           << input.device() << "; call cpu() first";
  return ExportToNumpy(input);
}

Maybe<PyRef> ToList(const Tensor& input) { return ToNestedLists(input); }

Maybe<PyRef> ToDlpack(const Tensor& input, std::optional<int64_t> stream,
                      std::optional<Int64List> max_version, std::optional<Int64List> dl_device,
                      std::optional<bool> copy) {
  CHECK_OR_RETURN(!autograd::RequiresGrad(input))
      << Error::BufferError() << "a tensor that requires grad cannot be exported; use detach()";
  CHECK_OR_RETURN(!input.is_global())
      << Error::BufferError() << "a global tensor cannot be exported; use to_local()";
  CHECK_OR_RETURN(!max_version.has_value() || max_version->size() == 2)
      << Error::ValueError() << Named("max_version") << " must be (major, minor), but got "
      << ToString(*max_version);
  const Device device =
      dl_device.has_value() ? JUST_MSG(FromDlpackDevice(*dl_device), "dl_device") : input.device();
  CHECK_OR_RETURN(!dl_device.has_value() || dl_device->front() == ToDlpackDevice(device)[0])
      << Error::BufferError() << Named("dl_device")
      << " must be plain host or CUDA memory, but has type " << dl_device->front();
  if (input.device().is_cuda()) JUST(FinishDeferredChecks());
  return ExportDlpack(input,
                      {stream, max_version.has_value() && max_version->front() >= 1, device, copy});
}

Maybe<PyRef> ToCudaArrayInterface(const Tensor& input) {
  CHECK_OR_RETURN(input.device().is_cuda() && !input.is_global())
      << "only a local tensor on a GPU has a CUDA array interface, but got " << input;
  CHECK_OR_RETURN(!autograd::RequiresGrad(input))
      << "a tensor that requires grad cannot be exported; use detach()";
  JUST(FinishDeferredChecks());
  return ExportCudaArray(input);
}

Maybe<PerDim<int64_t>> DlpackDevice(const Tensor& input) { return ToDlpackDevice(input.device()); }

}  // namespace oneflow::python::impl
