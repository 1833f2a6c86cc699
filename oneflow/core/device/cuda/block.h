// The warp and block sizes, for code that is compiled with or without CUDA's headers.

#ifndef ONEFLOW_CORE_DEVICE_CUDA_BLOCK_H_
#define ONEFLOW_CORE_DEVICE_CUDA_BLOCK_H_

namespace oneflow::cuda {

inline constexpr int kWarpSize = 32;
// The default number of threads in a block.
inline constexpr int kBlockSize = 256;

}  // namespace oneflow::cuda

#endif  // ONEFLOW_CORE_DEVICE_CUDA_BLOCK_H_
