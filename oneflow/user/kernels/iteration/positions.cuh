// The CUDA implementation of ForEachPosition (positions.h). Include it in a .cu file.
// This header is public: see docs/reference/cpp-api.md.
#ifndef ONEFLOW_USER_KERNELS_ITERATION_POSITIONS_CUH_
#define ONEFLOW_USER_KERNELS_ITERATION_POSITIONS_CUH_

#include "oneflow/core/common/integer_math.h"
#include "oneflow/core/device/cuda/kernel.cuh"
#include "oneflow/user/kernels/iteration/positions.h"

namespace oneflow::kernels {

template <typename Body>
__global__ void __launch_bounds__(cuda::kBlockSize, 2)
    PositionsKernel(const __grid_constant__ Body body, int64_t count, FaultSink sink) {
  for (int64_t position = cuda::GridThreadIndex(); position < count;
       position += cuda::GridThreadCount()) {
    body(position, cuda::ContextAt(position, sink));
  }
}

template <typename Body>
Maybe<void> ForEachPositionOnCuda(int device, int64_t count, const Body& body, FaultSink sink) {
  return cuda::Launch(device, PositionsKernel<Body>, CeilDiv(count, cuda::kBlockSize), body, count,
                      sink);
}

// Instantiates ForEachPositionOnCuda for a body type. Use it in namespace oneflow::kernels.
#define OF_INSTANTIATE_ON_CUDA(...) \
  template Maybe<void> ForEachPositionOnCuda(int, int64_t, const __VA_ARGS__&, FaultSink)

}  // namespace oneflow::kernels

#endif  // ONEFLOW_USER_KERNELS_ITERATION_POSITIONS_CUH_
