// The kernel behind sort, argsort and topk. It maps the elements to integer keys, and sorts those.

#ifndef ONEFLOW_USER_KERNELS_SORT_SORT_H_
#define ONEFLOW_USER_KERNELS_SORT_SORT_H_

#include <limits>

#include "oneflow/core/common/maybe.h"
#include "oneflow/core/tensor/tensor.h"

namespace oneflow::kernels {

// For each line along the last dimension of a real tensor, returns the indices of the first `count`
// elements in sorted order. The sort is stable, and a NaN is larger than any number.
Maybe<Tensor> ArgSort(const Tensor& input, int64_t count, bool descending);

// Says that int64 keys are among least, least + step, ..., most. The step is a power of two.
struct KeyRange {
  int64_t least = std::numeric_limits<int64_t>::min();
  int64_t most = std::numeric_limits<int64_t>::max();
  int64_t step = 1;
};

// ArgSort of a whole contiguous int64 vector that is not empty. A GPU needs fewer passes for a
// narrower range.
Maybe<Tensor> ArgSortWithin(const Tensor& keys, KeyRange range);

// Returns the indices that ArgSort would give at `ranks`, by a radix select for each. `input` is on
// a GPU and not empty. `ranks` is int64, contiguous and in range, and has shape [count, lines].
Maybe<Tensor> SelectRanksOnCuda(const Tensor& input, const Tensor& ranks);

namespace detail {
// Writes the indices of each line's smallest keys to `order`, in sorted order. `keys` is int32 or
// int64, and `order` is int64. Both must be contiguous and not empty.
Maybe<void> SortKeysOnCpu(const Tensor& keys, const Tensor& order);
Maybe<void> SortKeysOnCuda(const Tensor& keys, const Tensor& order, KeyRange range = {});

// Fills each line of `chosen` with the smallest keys of that line of `keys`, and `positions` with
// their indices. The keys stay in their original order, and ties go to the lowest index.
Maybe<void> SelectKeysOnCuda(const Tensor& keys, const Tensor& chosen, const Tensor& positions);
// Writes the index of the key that has `ranks[line]` in each line.
Maybe<void> SelectRankOnCuda(const Tensor& keys, const Tensor& ranks, const Tensor& positions);
}  // namespace detail
}  // namespace oneflow::kernels

#endif  // ONEFLOW_USER_KERNELS_SORT_SORT_H_
