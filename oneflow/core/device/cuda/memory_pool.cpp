// The part of runtime.h that manages memory.

#include <tuple>

#include "oneflow/core/device/cuda/check.h"
#include "oneflow/core/device/cuda/device_scope.h"
#include "oneflow/core/device/cuda/runtime.h"

namespace oneflow::cuda {
namespace {

Maybe<void> Free(int device, void* data) {
  const DeviceScope scope = JUST(DeviceScope::Enter(device));
  CHECK_CUDA_OR_RETURN(cudaFreeAsync(data, scope.stream()));
  return Ok();
}

Maybe<void> Trim(int device) {
  const DeviceScope scope = JUST(DeviceScope::Enter(device));
  JUST(SynchronizeStream(device));
  CHECK_CUDA_OR_RETURN(cudaMemPoolTrimTo(scope.pool(), 0));
  return Ok();
}

}  // namespace

Maybe<Buffer> Allocate(int device, int64_t size) {
  const DeviceScope scope = JUST(DeviceScope::Enter(device));
  if (size == 0) return Buffer();
  void* data = nullptr;
  const auto allocate = [&] {
    return cudaMallocFromPoolAsync(&data, static_cast<size_t>(size), scope.pool(), scope.stream());
  };
  cudaError_t status = allocate();
  if (status == cudaErrorMemoryAllocation) {
    cudaGetLastError();
    JUST(Trim(device));
    status = allocate();
  }
  CHECK_CUDA_OR_RETURN(status) << ": tried to allocate " << size << " bytes on cuda:" << device;
  // Freeing fails only when the context is gone (at exit, after a fork or a fatal error), and the
  // memory has gone with it.
  return Buffer(data, size, [device, data] { std::ignore = Free(device, data); });
}

Maybe<MemoryUse> GetMemoryUse(int device) {
  const DeviceScope scope = JUST(DeviceScope::Enter(device));
  uint64_t current = 0;
  uint64_t peak = 0;
  CHECK_CUDA_OR_RETURN(
      cudaMemPoolGetAttribute(scope.pool(), cudaMemPoolAttrUsedMemCurrent, &current));
  CHECK_CUDA_OR_RETURN(cudaMemPoolGetAttribute(scope.pool(), cudaMemPoolAttrUsedMemHigh, &peak));
  return MemoryUse{static_cast<int64_t>(current), static_cast<int64_t>(std::max(peak, current))};
}

Maybe<void> ResetPeakMemoryUse(int device) {
  const DeviceScope scope = JUST(DeviceScope::Enter(device));
  uint64_t zero = 0;
  CHECK_CUDA_OR_RETURN(cudaMemPoolSetAttribute(scope.pool(), cudaMemPoolAttrUsedMemHigh, &zero));
  return Ok();
}

Maybe<void> EmptyCache() {
  for (int device = 0; device < kMaxDevices; ++device) {
    if (WasUsed(device)) JUST(Trim(device));
  }
  return Ok();
}

}  // namespace oneflow::cuda
