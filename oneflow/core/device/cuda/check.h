// Converts the status codes of the CUDA runtime to Errors.
// This header is public: see docs/reference/cpp-api.md.

#ifndef ONEFLOW_CORE_DEVICE_CUDA_CHECK_H_
#define ONEFLOW_CORE_DEVICE_CUDA_CHECK_H_

#include <cuda_runtime.h>

#include "oneflow/core/common/maybe.h"

namespace oneflow::cuda {

// Describes a failed call, and clears the runtime's last error so that no later check reports it.
Error ToError(cudaError_t status, const StackFrame& frame);

}  // namespace oneflow::cuda

// Returns an error unless the CUDA runtime call succeeds. More text may be streamed in.
#define CHECK_CUDA_OR_RETURN(...)                                              \
  for (const cudaError_t of_status = (__VA_ARGS__); of_status != cudaSuccess;) \
  return ::oneflow::cuda::ToError(of_status, OF_STACK_FRAME(#__VA_ARGS__))

#endif  // ONEFLOW_CORE_DEVICE_CUDA_CHECK_H_
