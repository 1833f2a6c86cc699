#include "oneflow/core/device/buffer.h"

#include "oneflow/core/device/cpu/allocator.h"
#include "oneflow/core/device/cuda/runtime.h"

namespace oneflow {

Maybe<Buffer> Buffer::Allocate(Device device, int64_t size) {
  return device.is_cpu() ? cpu::Allocate(size) : cuda::Allocate(device.index(), size);
}

}  // namespace oneflow
