// A float32 sum of a few squares that detects when float32's range is not enough.

#ifndef ONEFLOW_USER_KERNELS_REDUCE_REDUCERS_CUDA_SQUARES_CUH_
#define ONEFLOW_USER_KERNELS_REDUCE_REDUCERS_CUDA_SQUARES_CUH_

#include "oneflow/user/kernels/reduce/reducers/cuda/batch.cuh"

namespace oneflow::kernels::cuda_reduce {

struct Squares {
  __device__ __forceinline__ void Add(float x) {
    sum = std::fma(x, x, sum);
    any_bits |= std::bit_cast<uint32_t>(x);
  }

  // Returns whether no square has overflowed, and no significant one has underflowed.
  __device__ __forceinline__ bool IsAccurate() const {
    return (0x1p-90F <= sum && sum <= 0x1p120F) || any_bits << 1 == 0;
  }

  float sum = 0;
  uint32_t any_bits = 0;
};

}  // namespace oneflow::kernels::cuda_reduce

#endif  // ONEFLOW_USER_KERNELS_REDUCE_REDUCERS_CUDA_SQUARES_CUH_
