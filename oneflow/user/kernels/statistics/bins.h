// Puts numbers into bins of equal width, for histc and histogram.
#ifndef ONEFLOW_USER_KERNELS_STATISTICS_BINS_H_
#define ONEFLOW_USER_KERNELS_STATISTICS_BINS_H_

#include <cstdint>
#include <optional>

#include "oneflow/core/common/maybe.h"
#include "oneflow/core/device/kernel_assert.h"
#include "oneflow/core/tensor/tensor.h"

namespace oneflow::kernels {

inline constexpr int64_t kMaxBins = int64_t{1} << 30;

// `count` bins that cover [low, high], where both are finite in `dtype` and low < high. Each bin
// includes its lower edge, and the last includes `high` too.
struct EqualBins {
  DType dtype;  // float32 or float64. The elements are converted to it.
  double low;
  double high;
  int64_t count;
  // If given, these rounded edges decide the bins. They are contiguous, and have `dtype`.
  std::optional<Tensor> edges = std::nullopt;
};

// Returns the number of elements in each bin, as int64.
Maybe<Tensor> CountInBins(const Tensor& input, const EqualBins& bins);
// Returns each element's bin in row-major order, or `bins.count` if it is in none.
Maybe<Tensor> FindBins(const Tensor& input, const EqualBins& bins);

namespace detail {

template <typename T>
struct BinFinder {
  OF_HOST_DEVICE int32_t Guess(T x) const {
    const T bin = (x * scale - low * scale) * static_cast<T>(count) / (high * scale - low * scale);
    const auto guess = static_cast<int32_t>(bin >= 0 && bin <= T{kMaxBins} ? bin : 0);
    return low <= x && x <= high ? (guess < count ? guess : count - 1) : count;
  }

  OF_HOST_DEVICE int32_t Corrected(int32_t bin, T x) const {
    if (edges == nullptr || bin == count) return bin;
    while (bin > 0 && x < edges[bin]) --bin;
    while (bin + 1 < count && x >= edges[bin + 1]) ++bin;
    return bin;
  }

  OF_HOST_DEVICE void operator()(int64_t position, KernelContext /*context*/) const {
    found[position] = Corrected(Guess(elements[position]), elements[position]);
  }

  T low;
  T high;
  T scale;  // A power of two that keeps the arithmetic from overflowing.
  int32_t count;
  const T* edges;
  const T* elements = nullptr;
  int64_t* found = nullptr;
};

}  // namespace detail
}  // namespace oneflow::kernels

#endif  // ONEFLOW_USER_KERNELS_STATISTICS_BINS_H_
