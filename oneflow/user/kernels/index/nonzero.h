#ifndef ONEFLOW_USER_KERNELS_INDEX_NONZERO_H_
#define ONEFLOW_USER_KERNELS_INDEX_NONZERO_H_

#include <array>

#include "oneflow/core/common/maybe.h"
#include "oneflow/core/device/kernel_assert.h"
#include "oneflow/core/tensor/tensor.h"

namespace oneflow::kernels {

// The positions of the true elements of a contiguous bool tensor, in order. It waits for a GPU,
// since the result's size depends on the data.
Maybe<Tensor> FlatNonzero(const Tensor& mask);

// The coordinates in `shape` of each row-major position, as the rows of a matrix.
Maybe<Tensor> Unravel(const Tensor& positions, const Shape& shape);

namespace detail {

struct ListIfTrue {
  OF_HOST_DEVICE void operator()(int64_t position, const KernelContext& /*context*/) const {
    if (counts[position] != (position == 0 ? 0 : counts[position - 1]))
      output[counts[position] - 1] = position;
  }

  const int64_t* counts;  // Of the true elements up to and with each.
  int64_t* output;
};

struct UnravelOne {
  OF_HOST_DEVICE void operator()(int64_t row, const KernelContext& /*context*/) const {
    int64_t rest = positions[row];
    for (int d = ndim - 1; d > 0; --d) {
      output[row * ndim + d] = rest % shape[d];
      rest /= shape[d];
    }
    output[row * ndim] = rest;
  }

  const int64_t* positions;
  int64_t* output;
  int ndim;
  std::array<int64_t, kMaxDims> shape;
};

}  // namespace detail
}  // namespace oneflow::kernels

#endif  // ONEFLOW_USER_KERNELS_INDEX_NONZERO_H_
