// The kernels behind nonzero() and indexing with a mask.

#ifndef ONEFLOW_USER_KERNELS_INDEX_NONZERO_H_
#define ONEFLOW_USER_KERNELS_INDEX_NONZERO_H_

#include <array>

#include "oneflow/core/common/maybe.h"
#include "oneflow/core/device/kernel_assert.h"
#include "oneflow/core/tensor/tensor.h"
#include "oneflow/user/kernels/iteration/division.h"

namespace oneflow::kernels {

// Returns the flat indices of the true elements of a contiguous bool tensor, in order. On a GPU it
// synchronizes, since the size of the result depends on the data.
Maybe<Tensor> FlatNonzero(const Tensor& mask);

// Converts flat row-major indices to coordinates in `shape`, one row of the result for each.
Maybe<Tensor> Unravel(const Tensor& positions, const Shape& shape);

namespace detail {

// Requires that the mask is not empty.
Maybe<Tensor> FlatNonzeroOnCuda(const Tensor& mask);

struct UnravelOne {
  OF_HOST_DEVICE void operator()(int64_t row, const KernelContext& /*context*/) const {
    int64_t rest = positions[row];
    for (int d = ndim - 1; d > 0; --d) output[row * ndim + d] = shape[d].TakeRemainder(rest);
    output[row * ndim] = rest;
  }

  const int64_t* positions;
  int64_t* output;
  int ndim;
  std::array<Divisor, kMaxDims> shape;
};

}  // namespace detail
}  // namespace oneflow::kernels

#endif  // ONEFLOW_USER_KERNELS_INDEX_NONZERO_H_
