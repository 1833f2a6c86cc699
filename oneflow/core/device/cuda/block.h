#ifndef ONEFLOW_CORE_DEVICE_CUDA_BLOCK_H_
#define ONEFLOW_CORE_DEVICE_CUDA_BLOCK_H_

namespace oneflow::cuda {

inline constexpr int kWarpSize = 32;
// The threads in a block, for every kernel.
inline constexpr int kBlockSize = 256;

}  // namespace oneflow::cuda

#endif  // ONEFLOW_CORE_DEVICE_CUDA_BLOCK_H_
