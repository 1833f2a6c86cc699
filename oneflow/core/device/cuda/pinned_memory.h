#ifndef ONEFLOW_CORE_DEVICE_CUDA_PINNED_MEMORY_H_
#define ONEFLOW_CORE_DEVICE_CUDA_PINNED_MEMORY_H_

#include "oneflow/core/common/maybe.h"

namespace oneflow::cuda {

// Returns the idle blocks of AllocatePinned to the driver.
Maybe<void> FreeIdlePinnedMemory();

}  // namespace oneflow::cuda

#endif  // ONEFLOW_CORE_DEVICE_CUDA_PINNED_MEMORY_H_
