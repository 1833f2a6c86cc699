// Applies a filter along one dimension, the kernel of average pooling and of interpolation.
#ifndef ONEFLOW_USER_KERNELS_WINDOWS_RESAMPLE_H_
#define ONEFLOW_USER_KERNELS_WINDOWS_RESAMPLE_H_

#include "oneflow/core/common/maybe.h"
#include "oneflow/core/device/kernel_assert.h"
#include "oneflow/core/tensor/tensor.h"
#include "oneflow/user/kernels/windows/filters.h"

namespace oneflow::kernels {

// Multiplies each line of `source` along `dim` by the filter's matrix, or by its transpose. The
// sums are in float64. The tensors are contiguous and not empty, and both float32 or both float64.
Maybe<void> Resample(const Tensor& source, int dim, const Filter& filter, bool is_transposed,
                     const Tensor& target);

namespace detail {

// The tensors are [any number of blocks, their own length, inner].
template <typename T>
struct ResampleElement {
  // The weight of the source's slice `from` in the target's slice `to`.
  OF_HOST_DEVICE double WeightOf(int64_t to, int64_t from) const {
    const int64_t output = is_transposed ? from : to;
    if (width == 1) return weights[output];
    return weights[output * width + (is_transposed ? to : from) - inputs[output].begin];
  }

  // `line` is the first element of a line of the source.
  OF_HOST_DEVICE T Filtered(const T* line, int64_t to) const {
    double total = 0;
    for (int64_t from = terms[to].begin; from < terms[to].end; ++from)
      total += WeightOf(to, from) * line[from * inner];
    return static_cast<T>(total);
  }

  OF_HOST_DEVICE void operator()(int64_t position, KernelContext /*context*/) const {
    const int64_t slice = position / inner;
    target[position] =
        Filtered(source + slice / target_length * source_length * inner + position % inner,
                 slice % target_length);
  }

  const T* source;
  T* target;
  int64_t source_length;
  int64_t target_length;
  int64_t inner;
  // The Band, and for each slice of the target, the slices of the source that it sums.
  const IndexRange* inputs;
  const double* weights;
  int64_t width;
  const IndexRange* terms;
  bool is_transposed;
};

}  // namespace detail
}  // namespace oneflow::kernels

#endif  // ONEFLOW_USER_KERNELS_WINDOWS_RESAMPLE_H_
