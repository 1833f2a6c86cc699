#ifndef ONEFLOW_USER_KERNELS_SORT_SORT_H_
#define ONEFLOW_USER_KERNELS_SORT_SORT_H_

#include "oneflow/core/common/maybe.h"
#include "oneflow/core/tensor/tensor.h"

namespace oneflow::kernels {

// For each line along the last dimension of a real tensor, the positions of its first `count`
// elements in sorted order. Equal elements keep their order, and a NaN is larger than any number.
Maybe<Tensor> ArgSort(const Tensor& input, int64_t count, bool descending);

namespace detail {
// `keys` is int32 or int64, and `order` is int64. Both are contiguous and not empty.
Maybe<void> SortKeysOnCpu(const Tensor& keys, const Tensor& order);
Maybe<void> SortKeysOnCuda(const Tensor& keys, const Tensor& order);

// Fills each line of `chosen` with the smallest keys of that line of `keys`, and `positions` with
// where they are. They keep their order, and of equal keys the first are taken.
Maybe<void> SelectKeysOnCuda(const Tensor& keys, const Tensor& chosen, const Tensor& positions);
}  // namespace detail
}  // namespace oneflow::kernels

#endif  // ONEFLOW_USER_KERNELS_SORT_SORT_H_
