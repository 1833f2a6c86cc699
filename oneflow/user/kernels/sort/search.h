// Binary search in sorted lines, the kernel behind searchsorted, bucketize and isin.
#ifndef ONEFLOW_USER_KERNELS_SORT_SEARCH_H_
#define ONEFLOW_USER_KERNELS_SORT_SEARCH_H_

#include <cstdint>

#include "oneflow/core/common/element.h"
#include "oneflow/core/common/maybe.h"
#include "oneflow/core/device/kernel_assert.h"
#include "oneflow/core/tensor/tensor.h"

namespace oneflow::kernels {

// Returns, as int64, how many elements of its line each value comes after. A value comes after its
// equals if `right`, and a NaN is larger than any number. `lines` is a vector, or has the leading
// dimensions of `values`. Both must be contiguous, and have one real dtype of 32 or 64 bits other
// than uint32.
Maybe<Tensor> SearchSorted(const Tensor& lines, const Tensor& values, bool right);

namespace detail {

// Each position searches for kAtOnce values, so that their loads overlap.
template <typename T>
struct SearchLines {
  static constexpr int kAtOnce = 8;

  OF_HOST_DEVICE static bool IsBefore(T a, T b) { return (a < b) | (IsNan(b) & !IsNan(a)); }

  OF_HOST_DEVICE void operator()(int64_t position, KernelContext /*context*/) const {
    const int64_t line = position / groups_per_line;
    const int64_t first = (position - line * groups_per_line) * kAtOnce;
    const T* const sorted = lines + line * length;
    T wanted[kAtOnce];
    int64_t low[kAtOnce] = {};
    OF_UNROLL
    for (int k = 0; k < kAtOnce; ++k)
      wanted[k] = values[line * count + (first + k < count ? first + k : first)];
    // The answer is one of the `choices` numbers from low[k] on.
    for (int64_t choices = length + 1; choices > 1; choices -= choices / 2) {
      OF_UNROLL
      for (int k = 0; k < kAtOnce; ++k) {
        const T element = sorted[low[k] + choices / 2 - 1];
        const bool is_past = right ? !IsBefore(wanted[k], element) : IsBefore(element, wanted[k]);
        low[k] += choices / 2 & -int64_t{is_past};
      }
    }
    OF_UNROLL
    for (int k = 0; k < kAtOnce; ++k) {
      if (first + k < count) output[line * count + first + k] = low[k];
    }
  }

  const T* lines;
  const T* values;
  int64_t* output;
  int64_t length;
  int64_t count;  // Of the values for each line.
  int64_t groups_per_line;
  bool right;
};

}  // namespace detail
}  // namespace oneflow::kernels

#endif  // ONEFLOW_USER_KERNELS_SORT_SEARCH_H_
