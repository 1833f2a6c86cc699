// The device functions for grid_axes.h: offsets within a loop nest.
#ifndef ONEFLOW_USER_KERNELS_REDUCE_CUDA_GRID_AXES_CUH_
#define ONEFLOW_USER_KERNELS_REDUCE_CUDA_GRID_AXES_CUH_

#include "oneflow/core/device/cuda/kernel.cuh"
#include "oneflow/user/kernels/reduce/cuda/grid_axes.h"

namespace oneflow::kernels::cuda_reduce {

// The offsets of the two operands at one iteration of a nest.
struct Offsets {
  int64_t first = 0;
  int64_t second = 0;
  int64_t innermost_step = 0;
};

__device__ __forceinline__ Offsets Locate(const GridAxes& axes, int64_t index) {
  Offsets at{.innermost_step = index};
  const auto take = [&](const GridAxis& axis) {
    const int64_t step = axis.size.TakeRemainder(index);
    at.first += step * axis.strides[0];
    at.second += step * axis.strides[1];
    return step;
  };
  if (axes.inner_count > 0) {
    at.innermost_step = take(axes.near[0]);
    OF_DO_NOT_UNROLL
    for (int d = 1; d < axes.inner_count; ++d) {
      // Copying the axis avoids reading parameter and global memory through one generic address.
      GridAxis axis = axes.near[d < GridAxes::kNearAxes ? d : 0];
      if (d >= GridAxes::kNearAxes) axis = axes.far[d - GridAxes::kNearAxes];
      take(axis);
    }
  }
  at.first += index * axes.outer_strides[0];
  at.second += index * axes.outer_strides[1];
  return at;
}

}  // namespace oneflow::kernels::cuda_reduce

#endif  // ONEFLOW_USER_KERNELS_REDUCE_CUDA_GRID_AXES_CUH_
