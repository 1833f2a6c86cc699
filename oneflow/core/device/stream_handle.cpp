// The part of cuda/streams.h that is the same with and without CUDA.
#include <sys/mman.h>
#include <unistd.h>

#include "oneflow/core/device/cuda/streams.h"

namespace oneflow::cuda {

bool MayBeAStream(int64_t handle) {
  if (0 <= handle && handle <= int64_t{kPerThreadStream}) return true;
  const int64_t page = handle - handle % sysconf(_SC_PAGESIZE);
  return handle > 0 && handle % alignof(void*) == 0 &&
         msync(reinterpret_cast<void*>(page), 1, MS_ASYNC) == 0;
}

}  // namespace oneflow::cuda
