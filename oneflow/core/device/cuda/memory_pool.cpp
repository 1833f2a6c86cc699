// The part of runtime.h that manages memory.

#include <tuple>

#include "oneflow/core/device/cuda/check.h"
#include "oneflow/core/device/cuda/device_scope.h"
#include "oneflow/core/device/cuda/libraries.h"
#include "oneflow/core/device/cuda/pending_releases.h"
#include "oneflow/core/device/cuda/pinned_memory.h"
#include "oneflow/core/device/cuda/runtime.h"
#include "oneflow/core/device/cuda/streams.h"

namespace oneflow::cuda {
namespace {

// Asking the driver for its free memory is slow, so smaller requests go straight to the pool.
constexpr int64_t kLargeRequest = 256 << 20;

// Freeing fails only when the context is gone (at exit, after a fork or a fatal error), and the
// memory has gone with it.
Maybe<void> FreeOnCurrentStream(int device, void* data) {
  const DeviceScope scope = JUST(DeviceScope::Enter(device));
  CHECK_CUDA_OR_RETURN(cudaFreeAsync(data, scope.stream()));
  return Ok();
}

// `home` is the stream that the block was allocated on. If another is current now, both may be
// using the block, and `home` may no longer exist.
Maybe<void> Free(Stream home, void* data, int64_t size) {
  if (home == JUST(CurrentStream(home.device)) && home.handle != kPerThreadStream)
    return FreeOnCurrentStream(home.device, data);
  const auto free = [device = home.device, data] {
    std::ignore = FreeOnCurrentStream(device, data);
  };
  ReleaseAfterAllWork(home.device, Buffer(data, size, free));
  return Ok();
}

// A pool releases only the blocks whose frees the host has seen complete, so synchronize first.
Maybe<void> Trim(int device) {
  ReleaseAllPending(device);
  JUST(SynchronizeDevice(device));
  const DeviceScope scope = JUST(DeviceScope::Enter(device));
  CHECK_CUDA_OR_RETURN(cudaMemPoolTrimTo(scope.pool(), 0));
  return Ok();
}

// A pool that cannot meet a request first takes all the memory that the GPU has left, and keeps it
// until it is trimmed. Meanwhile every other library and process on the GPU runs out of memory.
cudaError_t CheckRoom(const DeviceScope& scope, int64_t size) {
  if (size < kLargeRequest) return cudaSuccess;
  uint64_t reserved = 0;
  uint64_t used = 0;
  cudaMemPoolGetAttribute(scope.pool(), cudaMemPoolAttrUsedMemCurrent, &used);
  cudaMemPoolGetAttribute(scope.pool(), cudaMemPoolAttrReservedMemCurrent, &reserved);
  const uint64_t wanted = used + static_cast<uint64_t>(size);
  if (wanted <= reserved) return cudaSuccess;
  size_t free = 0;
  size_t total = 0;
  const cudaError_t status = cudaMemGetInfo(&free, &total);
  return status == cudaSuccess && wanted > reserved + free ? cudaErrorMemoryAllocation : status;
}

}  // namespace

Maybe<Buffer> Allocate(int device, int64_t size) {
  const DeviceScope scope = JUST(DeviceScope::Enter(device));
  if (size == 0) return Buffer();
  void* data = nullptr;
  cudaError_t status = cudaErrorMemoryAllocation;
  for (int attempt = 0; attempt < 2 && status == cudaErrorMemoryAllocation; ++attempt) {
    status = CheckRoom(scope, size);
    if (status == cudaSuccess)
      status =
          cudaMallocFromPoolAsync(&data, static_cast<size_t>(size), scope.pool(), scope.stream());
    if (status == cudaErrorMemoryAllocation) {
      cudaGetLastError();
      JUST(Trim(device));  // After the last attempt too, or the pool would keep what it has taken.
    }
  }
  CHECK_CUDA_OR_RETURN(status) << ": tried to allocate " << size << " bytes on cuda:" << device;
  const Stream home{device, reinterpret_cast<uintptr_t>(scope.stream())};
  return Buffer(data, size, [home, data, size] { std::ignore = Free(home, data, size); });
}

Maybe<int> DeviceHolding(const void* address) {
  JUST(DeviceCount());
  // The attributes are CU_POINTER_ATTRIBUTE_MEMORY_TYPE and CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL,
  // and kDeviceMemory is CU_MEMORYTYPE_DEVICE.
  int attributes[] = {2, 9};
  constexpr int kDeviceMemory = 2;
  int kind = 0;
  int device = 0;
  void* values[] = {&kind, &device};
  JUST(CheckDriverStatus(
      JUST(LoadOnce<Driver>())->get_pointer_attributes(2, attributes, values, address)));
  CHECK_EQ_OR_RETURN(kind, kDeviceMemory)
      << Error::ValueError() << "the address " << reinterpret_cast<uintptr_t>(address)
      << " is not in the memory of a GPU";
  return device;
}

Maybe<MemoryUse> GetMemoryUse(int device) {
  const DeviceScope scope = JUST(DeviceScope::Enter(device));
  ReleaseFinished(device);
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
  return FreeIdlePinnedMemory();
}

}  // namespace oneflow::cuda
