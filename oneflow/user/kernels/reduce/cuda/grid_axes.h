// A loop nest in the form that the reduction kernels use. It is small enough to be a cheap kernel
// parameter, and needs no general integer division.
#ifndef ONEFLOW_USER_KERNELS_REDUCE_CUDA_GRID_AXES_H_
#define ONEFLOW_USER_KERNELS_REDUCE_CUDA_GRID_AXES_H_

#include <cstdint>

#include "oneflow/core/device/buffer.h"
#include "oneflow/user/kernels/iteration/axes.h"
#include "oneflow/user/kernels/iteration/division.h"

namespace oneflow::kernels::cuda_reduce {

struct GridAxis {
  Divisor size;
  int64_t strides[2];
};

struct GridAxes {
  // The number of inner axes stored inline. Few layouts have more after coalescing.
  static constexpr int kNearAxes = 3;

  // Builds the nest. `table` receives the device memory that `far` points to, if any is needed.
  static Maybe<GridAxes> Of(const Axes<2>& axes, Device device, Buffer& table);

  int64_t outer_strides[2];
  // The number of axes other than the outermost. They are stored innermost first: in `near`, and
  // then in `far` if they do not fit.
  int inner_count;
  GridAxis near[kNearAxes];
  const GridAxis* far;
};

}  // namespace oneflow::kernels::cuda_reduce

#endif  // ONEFLOW_USER_KERNELS_REDUCE_CUDA_GRID_AXES_H_
