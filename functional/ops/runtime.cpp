#include "oneflow/core/device/cuda/runtime.h"

#include "functional/runtime.yaml.h"
#include "oneflow/core/comm/transport/nccl/nccl.h"
#include "oneflow/core/common/config.h"
#include "oneflow/core/device/cpu/simd_target.h"
#include "oneflow/core/device/cpu/thread_count.h"
#include "oneflow/core/device/kernel_checks.h"
#include "oneflow/user/kernels/reduce/exact/mode.h"

namespace oneflow::functional::impl {
namespace {

Maybe<int> CudaIndex(std::optional<Device> device) {
  if (!device.has_value()) return ChosenGpu().value_or(0);
  CHECK_OR_RETURN(device->is_cuda())
      << Error::ValueError() << "expected a CUDA " << Named("device") << ", but got " << *device;
  return device->index();
}

}  // namespace

Maybe<void> SetNumThreads(int64_t count) {
  JUST_MSG(cpu::SetNumThreads(count), AboutParameter("count"));
  return Ok();
}
Maybe<int64_t> GetNumThreads() { return cpu::NumThreads(); }

Maybe<void> SetDefaultDType(DType d) {
  CHECK_OR_RETURN(IsFloat(d)) << Error::TypeError() << Named("d")
                              << " must be a floating-point dtype, but got " << d;
  SetDefaultFloat(d);
  return Ok();
}
Maybe<std::string> DefaultDTypeName() { return std::string(Name(DefaultFloat())); }

Maybe<bool> IsExactReductionsEnabled() { return JUST(kernels::IsExactMode()); }
Maybe<bool> SwapExactReductions(bool mode) {
  const bool previous = JUST(kernels::IsExactMode());
  kernels::SetExactMode(mode);
  return previous;
}

Maybe<std::vector<std::string>> SimdTargets() { return cpu::SimdTargets(); }
Maybe<void> SetSimdTarget(std::string_view name) {
  JUST_MSG(cpu::SetSimdTarget(name), AboutParameter("name"));
  return Ok();
}

Maybe<int64_t> CudaDeviceCount() { return JUST(cuda::DeviceCount()); }
Maybe<bool> CudaIsEmulated() { return cuda::IsEmulated(); }
Maybe<void> CudaEmptyCache() { return cuda::EmptyCache(); }

Maybe<void> CudaSynchronize(std::optional<Device> device) {
  const int index = JUST(CudaIndex(device));
  JUST(cuda::SynchronizeDevice(index));
  JUST(cuda::TakeFailure(index));
  return FinishDeferredChecks();
}

Maybe<void> LoadNccl() {
  if constexpr (kWithCuda) return comm::LoadNccl();
  RETURN_ERROR() << "the library was built without CUDA";
}

Maybe<void> BeginDeferring() {
  BeginDeferringChecks();
  return Ok();
}

Maybe<void> EndDeferring() { return EndDeferringChecks(); }

Maybe<int64_t> CudaCurrentDevice() {
  JUST(cuda::DeviceCount());
  return JUST(CudaIndex(std::nullopt));
}

Maybe<int64_t> CudaChooseDevice(std::optional<Device> device) {
  std::optional<int> index;
  if (device.has_value()) {
    index = JUST(CudaIndex(device));
    const int count = JUST(cuda::DeviceCount());
    CHECK_LT_OR_RETURN(*index, count) << "there is no device " << Given(*device)
                                      << ": the index must be in [0, " << count - 1 << "]";
  }
  const int previous = ChosenGpu().value_or(-1);
  ChooseGpu(index);
  return previous;
}

Maybe<void> CudaUseOnAnyStream(const Tensor& input) {
  CHECK_OR_RETURN(input.device().is_cuda())
      << "only a tensor on a GPU is used on a stream, but got " << Given(input);
  input.storage().MarkSharedAcrossStreams();
  return Ok();
}

Maybe<PerDim<int64_t>> CudaMemoryUse(std::optional<Device> device) {
  const int index = JUST(CudaIndex(device));
  const cuda::MemoryUse use = JUST(cuda::GetMemoryUse(index));
  return PerDim<int64_t>{use.current, use.peak};
}

Maybe<void> CudaResetPeakMemoryUse(std::optional<Device> device) {
  return cuda::ResetPeakMemoryUse(JUST(CudaIndex(device)));
}

}  // namespace oneflow::functional::impl
