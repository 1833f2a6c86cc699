// Pools, host memory and copies.

#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "ci/emulator/machine.h"

using emulator::Call;
using emulator::CallOn;
using emulator::CurrentDevice;
using emulator::DeviceMemory;
using emulator::machine;
using emulator::OnInjectedFailure;
using emulator::Push;

namespace {

// A system limits what may be pinned.
constexpr size_t kMaxPinnedBlock = size_t{1} << 30;

DeviceMemory& MemoryOf(int device) { return machine.devices[device].memory; }

}  // namespace

extern "C" {

cudaError_t cudaMemPoolCreate(cudaMemPool_t* pool, const cudaMemPoolProps* properties) {
  *pool = &machine.devices[properties->location.id].pool;
  return cudaSuccess;
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute,
                                    void* /*value*/) {
  return Call([&] {
    if (attribute == cudaMemPoolAttrUsedMemHigh) pool->peak = 0;
    return cudaSuccess;
  });
}

cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void* value) {
  return Call([&] {
    *static_cast<uint64_t*>(value) =
        attribute == cudaMemPoolAttrUsedMemHigh ? pool->peak : pool->used;
    return cudaSuccess;
  });
}

cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, size_t /*bytes*/) {
  pool->holds_all = false;
  return cudaSuccess;
}

cudaError_t cudaMemGetInfo(size_t* free, size_t* total) {
  return Call([&] {
    *free = CurrentDevice().pool.holds_all ? 0 : CurrentDevice().memory.free_bytes();
    *total = DeviceMemory::kCapacity;
    return cudaSuccess;
  });
}

cudaError_t cudaMallocFromPoolAsync(void** data, size_t size, cudaMemPool_t pool,
                                    cudaStream_t handle) {
  const auto allocate = [&](cudaStream_t /*stream*/) {
    *data = CurrentDevice().memory.Allocate(size);
    pool->holds_all |= *data == nullptr;
    if (*data == nullptr) return cudaErrorMemoryAllocation;
    pool->used += size;
    pool->peak = std::max(pool->peak, pool->used);
    return cudaSuccess;
  };
  return CallOn(handle, allocate, OnInjectedFailure::kSkip, cudaErrorMemoryAllocation);
}

cudaError_t cudaFreeAsync(void* data, cudaStream_t handle) {
  const auto free = [&](cudaStream_t stream) {
    DeviceMemory& memory = CurrentDevice().memory;
    if (memory.SizeOf(data) == 0) return cudaErrorInvalidValue;
    CurrentDevice().pool.used -= memory.SizeOf(data);
    Push(stream, [&memory, data] { memory.Free(data); });
    return cudaSuccess;
  };
  return CallOn(handle, free, OnInjectedFailure::kFinish);
}

cudaError_t cudaMalloc(void** data, size_t size) {
  return Call([&] {
    *data = CurrentDevice().memory.Allocate(size);
    return *data != nullptr ? cudaSuccess : cudaErrorMemoryAllocation;
  });
}

cudaError_t cudaFree(void* data) {
  cudaDeviceSynchronize();
  return Call([&] {
    if (CurrentDevice().memory.SizeOf(data) == 0) return cudaErrorInvalidValue;
    CurrentDevice().memory.Free(data);
    return cudaSuccess;
  });
}

cudaError_t cudaHostAlloc(void** data, size_t size, unsigned /*flags*/) {
  return Call([&] {
    if (size > kMaxPinnedBlock) return cudaErrorMemoryAllocation;
    *data = std::memset(new std::byte[size], 0xFF, size);
    return cudaSuccess;
  });
}

cudaError_t cudaFreeHost(void* data) {
  const cudaError_t status = cudaDeviceSynchronize();
  delete[] static_cast<std::byte*>(data);
  return status;
}

cudaError_t cudaMemsetAsync(void* data, int value, size_t size, cudaStream_t stream) {
  return emulator::Enqueue(stream, [=] { std::memset(data, value, size); });
}

cudaError_t cudaMemcpyAsync(void* target, const void* source, size_t size, cudaMemcpyKind kind,
                            cudaStream_t handle) {
  return CallOn(handle, [&](cudaStream_t stream) {
    DeviceMemory& memory = CurrentDevice().memory;
    if (!memory.Holds(kind == cudaMemcpyHostToDevice ? target : source, size))
      return cudaErrorInvalidValue;
    Push(stream, [=, &memory] {
      const DeviceMemory::Access access(memory);
      std::memcpy(target, source, size);
    });
    return cudaSuccess;
  });
}

cudaError_t cudaMemcpyPeerAsync(void* target, int target_device, const void* source,
                                int source_device, size_t size, cudaStream_t handle) {
  return CallOn(handle, [&](cudaStream_t stream) {
    if (!MemoryOf(target_device).Holds(target, size) ||
        !MemoryOf(source_device).Holds(source, size))
      return cudaErrorInvalidValue;
    Push(stream, [=] {
      const DeviceMemory::Access write(MemoryOf(target_device));
      const DeviceMemory::Access read(MemoryOf(source_device));
      std::memcpy(target, source, size);
    });
    return cudaSuccess;
  });
}

// The rest are the driver's.

// It knows only the kind of memory (attribute 2) and its device.
int cuPointerGetAttributes(unsigned count, const int* attributes, void** values,
                           const void* address) {
  return Call([&] {
    for (int device = 0; device < emulator::kMaxDevices; ++device) {
      for (unsigned i = 0; i < count && MemoryOf(device).Holds(address, 1); ++i)
        *static_cast<int*>(values[i]) = attributes[i] == 2 ? 2 : device;
    }
    return cudaSuccess;
  });
}

// With these a test plays another library.

int cuMemGetInfo_v2(size_t* free, size_t* total) { return cudaMemGetInfo(free, total); }

int cuMemHostAlloc(void** data, size_t size, unsigned flags) {
  return cudaHostAlloc(data, size, flags);
}

int cuMemsetD8Async(void* data, unsigned char value, size_t size, cudaStream_t stream) {
  return cudaMemsetAsync(data, value, size, stream);
}

int cuMemcpyDtoDAsync_v2(void* target, const void* source, size_t size, cudaStream_t stream) {
  const int device = emulator::host_thread.device;
  return cudaMemcpyPeerAsync(target, device, source, device, size, stream);
}

}  // extern "C"
