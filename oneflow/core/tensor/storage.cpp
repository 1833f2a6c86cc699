#include "oneflow/core/tensor/storage.h"

#include <tuple>

#include "oneflow/core/device/cuda/runtime.h"

namespace oneflow {

Storage::~Storage() {
  // If the wait fails the context is gone, and nothing can still be using the memory.
  if (device_.is_cuda() && shared_across_streams_) {
    std::ignore = cuda::SynchronizeDevice(device_.index());
  }
}

}  // namespace oneflow
