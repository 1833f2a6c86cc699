// The internal interface of the cache of pinned host memory. AllocatePinned is in runtime.h.

#ifndef ONEFLOW_CORE_DEVICE_CUDA_PINNED_MEMORY_H_
#define ONEFLOW_CORE_DEVICE_CUDA_PINNED_MEMORY_H_

#include "oneflow/core/common/maybe.h"

namespace oneflow::cuda {

// Returns the cached, unused blocks of AllocatePinned to the driver.
Maybe<void> FreeIdlePinnedMemory();

}  // namespace oneflow::cuda

#endif  // ONEFLOW_CORE_DEVICE_CUDA_PINNED_MEMORY_H_
