// Two-dimensional convolution and its two gradients, on the CPU and CUDA.
#ifndef ONEFLOW_USER_KERNELS_WINDOWS_CONVOLUTION_H_
#define ONEFLOW_USER_KERNELS_WINDOWS_CONVOLUTION_H_

#include "oneflow/core/common/maybe.h"
#include "oneflow/core/tensor/tensor.h"
#include "oneflow/user/kernels/windows/window.h"

namespace oneflow::kernels {

// The tensors are contiguous and not empty, and are all float32 or all float64.
struct Convolution {
  Tensor input;   // [images, channels, height, width]
  Tensor weight;  // [filters, channels / groups, y.taps, x.taps]
  Tensor output;  // [images, filters, any height, any width]
  WindowAxis y;
  WindowAxis x;
  int64_t groups;
};

// The sum of output * convolution(input, weight) is linear in each tensor. Convolve sets one of
// them to the gradient of that sum, which for the output is the convolution itself.
enum class ConvolutionPart { kOutput, kInput, kWeight };

// Its scratch memory does not grow with the number or the size of the images.
Maybe<void> Convolve(const Convolution& call, ConvolutionPart wanted);

namespace detail {

// For one channel and one filter in each group, which is too little work for a matrix product.
Maybe<void> ConvolveDepthwiseOnCpu(const Convolution& call, ConvolutionPart wanted);

}  // namespace detail
}  // namespace oneflow::kernels

#endif  // ONEFLOW_USER_KERNELS_WINDOWS_CONVOLUTION_H_
