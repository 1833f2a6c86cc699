// Builds the loop nest (see axes.h) over tensors that broadcast together. Strides are in bytes.

#ifndef ONEFLOW_USER_KERNELS_ITERATION_BROADCAST_H_
#define ONEFLOW_USER_KERNELS_ITERATION_BROADCAST_H_

#include <array>

#include "oneflow/core/tensor/tensor.h"
#include "oneflow/user/kernels/iteration/axes.h"

namespace oneflow::kernels {

namespace detail {

// Returns an axis for each dimension of `shape` whose size is not 1, last dimension first.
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

// Returns the sorted and coalesced nest over the first operand, to whose shape the others
// broadcast. Requires that the first operand is not empty.
template <int kOperands>
Axes<kOperands> BroadcastAxes(const std::array<const Tensor*, kOperands>& operands) {
  Axes<kOperands> axes = detail::AxesOf<kOperands>(operands[0]->shape(), operands);
  Simplify(axes);
  return axes;
}

// Returns a coalesced nest over `shape` that visits the elements in row-major order.
template <int kOperands>
Axes<kOperands> RowMajorAxes(const Shape& shape,
                             const std::array<const Tensor*, kOperands>& operands) {
  Axes<kOperands> axes = detail::AxesOf<kOperands>(shape, operands);
  JoinNeighbors(axes);
  return axes;
}

// Returns a view of `count` slices along the first dimension.
inline Maybe<Tensor> RowsOf(const Tensor& tensor, int64_t start, int64_t count) {
  Shape shape = tensor.shape();
  shape[0] = count;
  return tensor.View(std::move(shape), tensor.strides(), start * tensor.strides()[0]);
}

}  // namespace oneflow::kernels

#endif  // ONEFLOW_USER_KERNELS_ITERATION_BROADCAST_H_
