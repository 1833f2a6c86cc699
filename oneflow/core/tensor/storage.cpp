#include "oneflow/core/tensor/storage.h"

#include "oneflow/core/device/cuda/runtime.h"

namespace oneflow {

Storage::~Storage() {
  if (device_.is_cuda() && shared_across_streams_)
    cuda::ReleaseAfterAllWork(device_.index(), std::move(buffer_));
}

}  // namespace oneflow
