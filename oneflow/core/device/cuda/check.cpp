#include "oneflow/core/device/cuda/check.h"

#include "absl/algorithm/container.h"

namespace oneflow::cuda {
namespace {

// The errors after which CUDA refuses all work in this process. They are given by number because
// older toolkits lack some of the names.
constexpr int kFatalErrors[] = {226, 700, 702, 710, 714, 715, 716, 717, 718, 719, 721, 810, 911};

}  // namespace

Error ToError(cudaError_t status, const StackFrame& frame) {
  cudaGetLastError();
  const bool is_fatal = absl::c_linear_search(kFatalErrors, static_cast<int>(status));
  return Error(status == cudaErrorMemoryAllocation ? ErrorKind::kOutOfMemory : ErrorKind::kRuntime)
             .At(frame)
         << "CUDA error: " << cudaGetErrorString(status) << " (" << cudaGetErrorName(status) << ")"
         << (is_fatal ? ". CUDA makes this error fatal: only a new process can use the GPU" : "");
}

}  // namespace oneflow::cuda
