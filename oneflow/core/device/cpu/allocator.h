// The allocator for host memory. It caches a few large freed blocks for reuse.

#ifndef ONEFLOW_CORE_DEVICE_CPU_ALLOCATOR_H_
#define ONEFLOW_CORE_DEVICE_CPU_ALLOCATOR_H_

#include <cstdint>

#include "oneflow/core/common/maybe.h"
#include "oneflow/core/device/buffer.h"

namespace oneflow::cpu {

inline constexpr int64_t kCacheLine = 64;

// Allocates `size` uninitialized bytes. The pointer is never null, even for size 0.
Maybe<Buffer> Allocate(int64_t size);

// Frees the cached blocks.
void ReleaseSpares();

// Returns whether the process runs under a limit such as `ulimit -v`.
bool IsAddressSpaceLimited();
// Returns whether `size` more bytes could be mapped now. It is for calling a library that ends the
// process when its own allocation fails.
bool CanMap(int64_t size);

}  // namespace oneflow::cpu

#endif  // ONEFLOW_CORE_DEVICE_CPU_ALLOCATOR_H_
