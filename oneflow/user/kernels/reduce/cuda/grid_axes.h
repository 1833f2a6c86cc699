// A loop nest in the form that the reduction kernels use. It is small enough to be a cheap kernel
// parameter, and avoids integer division, which costs a GPU about a hundred instructions.
#ifndef ONEFLOW_USER_KERNELS_REDUCE_CUDA_GRID_AXES_H_
#define ONEFLOW_USER_KERNELS_REDUCE_CUDA_GRID_AXES_H_

#include <cstdint>

#include "oneflow/core/device/buffer.h"
#include "oneflow/user/kernels/iteration/axes.h"

namespace oneflow::kernels::cuda_reduce {

// Division by a constant, by Granlund and Montgomery's method. For n in [0, 2^63), n / value equals
// (the high 64 bits of n * magic, plus n) >> shift.
struct Divisor {
  // Requires value >= 1.
  static Divisor Of(int64_t value);

  int64_t value;
  uint64_t magic;
  int shift;
};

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
