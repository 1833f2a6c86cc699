// Launch, through which every CUDA kernel is started, and the device-side primitives of kernels.
// This header is public: see docs/reference/cpp-api.md.

#ifndef ONEFLOW_CORE_DEVICE_CUDA_KERNEL_CUH_
#define ONEFLOW_CORE_DEVICE_CUDA_KERNEL_CUH_

#include <cuda_runtime.h>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>

#include "oneflow/core/common/element.h"
#include "oneflow/core/common/host_device.h"
#include "oneflow/core/common/maybe.h"
#include "oneflow/core/device/cuda/block.h"
#include "oneflow/core/device/cuda/check.h"
#include "oneflow/core/device/cuda/device_scope.h"
#include "oneflow/core/device/kernel_assert.h"

// Prevents unrolling of the next loop, where that would only make the kernel larger.
#ifdef __CUDA_ARCH__
#define OF_DO_NOT_UNROLL _Pragma("unroll 1")
#else
#define OF_DO_NOT_UNROLL
#endif

namespace oneflow::cuda {

// The largest grid: many times what any GPU runs at once, and far below CUDA's limit.
inline constexpr int64_t kMaxBlocks = int64_t{1} << 20;

// A GPU reads its memory in aligned pieces of this size.
inline constexpr int kSectorBytes = 32;

// The shared memory that a block may use without opting in to more.
inline constexpr int kPlainSharedBytes = 48 << 10;

struct LaunchShape {
  int64_t blocks;
  int threads = kBlockSize;
  int shared_bytes = 0;  // Dynamic shared memory, up to DeviceResources::max_shared_bytes.
};

// Launches `kernel` on the device's current stream, with a one-dimensional grid and blocks. The
// grid is capped at kMaxBlocks, so a kernel that may need more must use a grid-stride loop.
template <typename... Parameters, typename... Arguments>
Maybe<void> Launch(int device, void (*kernel)(Parameters...), LaunchShape shape,
                   const Arguments&... arguments) {
  if (shape.blocks == 0) return Ok();
  const DeviceScope scope = JUST(DeviceScope::Enter(device));
  if (shape.shared_bytes > kPlainSharedBytes) {
    // Always sets the maximum, so that one thread cannot lower the limit that another relies on.
    CHECK_CUDA_OR_RETURN(cudaFuncSetAttribute(reinterpret_cast<const void*>(kernel),
                                              cudaFuncAttributeMaxDynamicSharedMemorySize,
                                              scope.resources().max_shared_bytes));
  }
  cudaLaunchConfig_t config{};
  config.gridDim = dim3(static_cast<unsigned>(std::min(shape.blocks, kMaxBlocks)));
  config.blockDim = dim3(shape.threads);
  config.dynamicSmemBytes = shape.shared_bytes;
  config.stream = scope.stream();
  CHECK_CUDA_OR_RETURN(cudaLaunchKernelEx(&config, kernel, arguments...));
  return Ok();
}

// Launches `kernel` with blocks of kBlockSize threads and no dynamic shared memory.
template <typename... Parameters, typename... Arguments>
Maybe<void> Launch(int device, void (*kernel)(Parameters...), int64_t blocks,
                   const Arguments&... arguments) {
  return Launch(device, kernel, LaunchShape{blocks}, arguments...);
}

// Returns the block's dynamic shared memory, aligned to 16 bytes. A kernel that requests more than
// kPlainSharedBytes must not have static shared memory.
__device__ __forceinline__ void* DynamicSharedMemory() {
#ifdef __CUDACC__
  extern __shared__ uint4 dynamic_shared_memory[];
  return dynamic_shared_memory;
#else
  return emulator::DynamicSharedMemory();
#endif
}

// Loads an element of global memory through the read-only cache. The kernel must not write to it.
template <typename T>
__device__ __forceinline__ T LoadElement(const void* address) {
  using Word = std::conditional_t<std::floating_point<T>, T, SignedOfSize<alignof(T)>>;
  Word words[sizeof(T) / alignof(T)];
  OF_UNROLL
  for (size_t i = 0; i < sizeof(T) / alignof(T); ++i)
    words[i] = __ldg(static_cast<const Word*>(address) + i);
  T element;
  memcpy(&element, words, sizeof(T));
  return element;
}

// Starts to fetch the sector of an address of global memory into the L2 cache. Unlike a load,
// it takes no register, and any address is allowed.
__device__ __forceinline__ void Prefetch([[maybe_unused]] const void* address) {
#ifdef __CUDA_ARCH__
  asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
#endif
}

__device__ __forceinline__ int64_t GridThreadIndex() {
  return static_cast<int64_t>(blockIdx.x) * kBlockSize + threadIdx.x;
}

__device__ __forceinline__ int64_t GridThreadCount() {
  return static_cast<int64_t>(gridDim.x) * kBlockSize;
}

// Returns the context for this thread's checks on the work item at `position`.
__device__ __forceinline__ KernelContext ContextAt(int64_t position, FaultSink sink) {
  return {sink, {position, blockIdx.x, static_cast<int>(threadIdx.x)}};
}

// Returns `value` from the lane whose index is this lane's xor `lane_mask`. Every thread of the
// warp must call it.
template <typename T>
__device__ __forceinline__ T ShuffleXor(const T& value, int lane_mask) {
  constexpr int kWords = (sizeof(T) + 3) / 4;
  unsigned words[kWords] = {};
  memcpy(words, &value, sizeof(T));
  OF_UNROLL
  for (int i = 0; i < kWords; ++i) words[i] = __shfl_xor_sync(0xFFFFFFFFU, words[i], lane_mask);
  T result;
  memcpy(&result, words, sizeof(T));
  return result;
}

// Adjacent elements that one vector instruction can load or store.
template <typename T, int kCount>
struct Pack {
  static constexpr int kBytes = sizeof(T) * kCount;
  static_assert(kBytes >= 2 && kBytes <= 16 && std::has_single_bit(unsigned{kBytes}));
  using Words =
      std::conditional_t<kBytes == 16, std::conditional_t<std::same_as<T, float>, float4, uint4>,
                         std::conditional_t<kBytes == 8, uint2, SignedOfSize<kBytes>>>;

  __device__ __forceinline__ static bool IsAligned(const void* address) {
    return reinterpret_cast<uintptr_t>(address) % kBytes == 0;
  }

  // The loads and the store require IsAligned(address). Load is faster than LoadWritable, but the
  // running kernel must not write to the address.
  __device__ __forceinline__ static Pack Load(const void* address) {
    return FromWords(__ldg(static_cast<const Words*>(address)));
  }
  __device__ __forceinline__ static Pack LoadWritable(const void* address) {
    return FromWords(__ldca(static_cast<const Words*>(address)));
  }
  __device__ __forceinline__ void Store(void* address) const {
    Words words;
    memcpy(&words, elements, kBytes);
    __stwb(static_cast<Words*>(address), words);
  }

  __device__ __forceinline__ static Pack FromWords(Words words) {
    Pack pack;
    memcpy(&pack, &words, kBytes);
    return pack;
  }

  T elements[kCount];
};

}  // namespace oneflow::cuda

#endif  // ONEFLOW_CORE_DEVICE_CUDA_KERNEL_CUH_
