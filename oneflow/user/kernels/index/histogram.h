// Counts how often each integer occurs.
#ifndef ONEFLOW_USER_KERNELS_INDEX_HISTOGRAM_H_
#define ONEFLOW_USER_KERNELS_INDEX_HISTOGRAM_H_

#include "oneflow/core/tensor/tensor.h"

namespace oneflow::kernels {

// Adds 1, or the element's weight, to `bins[i]` for each element i of the vector `input`. Requires
// that each is a valid index, and that `bins` is contiguous: int64, or float64 if there are
// weights. The weights are added in order.
Maybe<void> AddToBins(const Tensor& input, const std::optional<Tensor>& weights,
                      const Tensor& bins);

namespace detail {

inline constexpr int64_t kMaxBinsOnChip = 4096;

// AddToBins on a GPU, without weights. `index` is int64 and contiguous.
Maybe<void> CountOnChip(const Tensor& index, const Tensor& bins);

}  // namespace detail
}  // namespace oneflow::kernels

#endif  // ONEFLOW_USER_KERNELS_INDEX_HISTOGRAM_H_
