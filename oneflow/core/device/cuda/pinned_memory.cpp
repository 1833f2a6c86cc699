// The part of runtime.h that manages pinned host memory. Pinning is slow, and unpinning waits for
// the device, so blocks are kept and reused.
#include "oneflow/core/device/cuda/pinned_memory.h"

#include <algorithm>
#include <functional>
#include <map>
#include <mutex>
#include <optional>

#include "oneflow/core/common/integer_math.h"
#include "oneflow/core/device/blocking_region.h"
#include "oneflow/core/device/cuda/check.h"
#include "oneflow/core/device/cuda/device_scope.h"
#include "oneflow/core/device/cuda/pending_releases.h"
#include "oneflow/core/device/cuda/runtime.h"

namespace oneflow::cuda {
namespace {

constexpr int64_t kPageBytes = 4096;
// The number of size classes between two powers of two. More classes would waste less of each
// block, but blocks would be reused less often.
constexpr int64_t kSizesPerDoubling = 4;
constexpr int64_t kMaxBytes = int64_t{1} << 56;

struct Block {
  int64_t size;
  int device;  // The device whose context allocated it. All GPUs can use it.
};

// A block moves between the two maps as a node, so freeing one allocates nothing.
struct Blocks {
  std::mutex mutex;
  std::map<const std::byte*, Block> in_use;
  std::map<const std::byte*, Block> idle;
};
Blocks& blocks = *new Blocks;

// Returns a cached block of this size, or null.
void* TakeIdle(int64_t size) {
  const std::lock_guard lock(blocks.mutex);
  const auto found = std::find_if(blocks.idle.begin(), blocks.idle.end(),
                                  [size](const auto& each) { return each.second.size == size; });
  if (found == blocks.idle.end()) return nullptr;
  return const_cast<std::byte*>(blocks.in_use.insert(blocks.idle.extract(found)).position->first);
}

// Creating a context takes GPU memory, so a device that already has one is preferred.
int DeviceToPinWith() {
  for (int device = 0; !ChosenGpu().has_value() && device < kMaxDevices; ++device) {
    if (WasUsed(device)) return device;
  }
  return ChosenGpu().value_or(0);
}

Maybe<void*> Pin(int device, int64_t size) {
  const BlockingRegion region;
  const DeviceScope scope = JUST(DeviceScope::Enter(device));
  void* data = nullptr;
  const auto pin = [&] {
    return cudaHostAlloc(&data, static_cast<size_t>(size), cudaHostAllocPortable);
  };
  cudaError_t status = pin();
  if (status == cudaErrorMemoryAllocation) {
    cudaGetLastError();
    JUST(FreeIdlePinnedMemory());
    status = pin();
  }
  CHECK_CUDA_OR_RETURN(status) << ": tried to pin " << size << " bytes";
  const std::lock_guard lock(blocks.mutex);
  blocks.in_use.emplace(static_cast<std::byte*>(data), Block{size, device});
  return data;
}

}  // namespace

Maybe<Buffer> AllocatePinned(int64_t size) {
  JUST(DeviceCount());
  if (size == 0) return Buffer();
  CHECK_LE_OR_RETURN(size, kMaxBytes)
      << Error(ErrorKind::kOutOfMemory) << "out of memory: tried to pin " << size << " bytes";
  const int64_t rounded =
      RoundUp(size, std::max(FloorPowerOfTwo(size) / kSizesPerDoubling, kPageBytes));
  const int device = DeviceToPinWith();
  ReleaseFinished(device);
  void* data = TakeIdle(rounded);
  if (data == nullptr) data = JUST(Pin(device, rounded));
  const auto make_idle = [data] {
    const std::lock_guard lock(blocks.mutex);
    blocks.idle.insert(blocks.in_use.extract(static_cast<std::byte*>(data)));
  };
  // Another library that shares the memory may have queued a copy too.
  return Buffer(data, size, [=] { ReleaseAfterAllWork(device, Buffer(data, size, make_idle)); });
}

bool IsPinned(const void* address) {
  const auto* const byte = static_cast<const std::byte*>(address);
  const std::lock_guard lock(blocks.mutex);
  auto block = blocks.in_use.upper_bound(byte);
  if (block == blocks.in_use.begin()) return false;
  --block;
  return std::less()(byte, block->first + block->second.size);
}

Maybe<void> FreeIdlePinnedMemory() {
  const BlockingRegion region;
  while (true) {
    std::unique_lock lock(blocks.mutex);
    if (blocks.idle.empty()) return Ok();
    const auto block = blocks.idle.extract(blocks.idle.begin());
    lock.unlock();
    const DeviceScope scope = JUST(DeviceScope::Enter(block.mapped().device));
    CHECK_CUDA_OR_RETURN(cudaFreeHost(const_cast<std::byte*>(block.key())));
  }
}

}  // namespace oneflow::cuda
