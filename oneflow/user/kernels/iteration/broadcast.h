#ifndef ONEFLOW_USER_KERNELS_ITERATION_BROADCAST_H_
#define ONEFLOW_USER_KERNELS_ITERATION_BROADCAST_H_

#include <array>

#include "oneflow/core/tensor/tensor.h"
#include "oneflow/user/kernels/iteration/axes.h"

namespace oneflow::kernels {

namespace detail {

// An axis for each dimension of `shape` but those of size 1, from the last to the first.
template <int kOperands>
Axes<kOperands> AxesOf(const Shape& shape, const std::array<const Tensor*, kOperands>& operands) {
  Axes<kOperands> axes;
  for (int from_end = 1; from_end <= static_cast<int>(shape.size()); ++from_end) {
    Axis<kOperands> axis{.size = shape[shape.size() - from_end]};
    if (axis.size == 1) continue;
    for (int k = 0; k < kOperands; ++k) {
      const Tensor& operand = *operands[k];
      const int d = operand.ndim() - from_end;
      if (d >= 0 && operand.shape()[d] != 1)
        axis.strides[k] = operand.strides()[d] * SizeOf(operand.dtype());
    }
    axes.push_back(axis);
  }
  return axes;
}

}  // namespace detail

// The simplest nest, in bytes, over the elements of the first operand, to whose shape the others
// broadcast. Requires that it is not empty.
template <int kOperands>
Axes<kOperands> BroadcastAxes(const std::array<const Tensor*, kOperands>& operands) {
  Axes<kOperands> axes = detail::AxesOf<kOperands>(operands[0]->shape(), operands);
  Simplify(axes);
  return axes;
}

// The same over `shape`, with its steps in row-major order.
template <int kOperands>
Axes<kOperands> RowMajorAxes(const Shape& shape,
                             const std::array<const Tensor*, kOperands>& operands) {
  Axes<kOperands> axes = detail::AxesOf<kOperands>(shape, operands);
  JoinNeighbors(axes);
  return axes;
}

}  // namespace oneflow::kernels

#endif  // ONEFLOW_USER_KERNELS_ITERATION_BROADCAST_H_
