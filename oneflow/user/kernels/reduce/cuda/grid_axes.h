// A loop nest in the form that the reduction kernels walk it: small enough to be a cheap kernel
// parameter, and with no division instruction, which takes a GPU about a hundred others.
#ifndef ONEFLOW_USER_KERNELS_REDUCE_CUDA_GRID_AXES_H_
#define ONEFLOW_USER_KERNELS_REDUCE_CUDA_GRID_AXES_H_

#include <cstdint>

#include "oneflow/core/device/buffer.h"
#include "oneflow/user/kernels/iteration/axes.h"

namespace oneflow::kernels::cuda_reduce {

// For n in [0, 2^63), n / value is (the high half of n * magic, plus n) >> shift. The method is
// Granlund and Montgomery's.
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
  // Few layouts have more inner axes than this, once their neighbors are joined.
  static constexpr int kNearAxes = 3;

  // `table` gets the device memory that `far` points to, if there is any.
  static Maybe<GridAxes> Of(const Axes<2>& axes, Device device, Buffer& table);

  int64_t outer_strides[2];
  // The other axes, innermost first. Those that `near` has no room for are at `far`.
  int inner_count;
  GridAxis near[kNearAxes];
  const GridAxis* far;
};

}  // namespace oneflow::kernels::cuda_reduce

#endif  // ONEFLOW_USER_KERNELS_REDUCE_CUDA_GRID_AXES_H_
