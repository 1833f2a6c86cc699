// The scans whose state is more than one number: cummax, cummin and logcumsumexp.
#ifndef ONEFLOW_USER_KERNELS_SCAN_RUNNING_H_
#define ONEFLOW_USER_KERNELS_SCAN_RUNNING_H_

#include <cmath>
#include <cstdint>

#include "oneflow/core/common/element.h"
#include "oneflow/core/common/maybe.h"
#include "oneflow/core/device/kernel_assert.h"
#include "oneflow/core/tensor/tensor.h"
#include "oneflow/user/kernels/iteration/line_blocks.h"

namespace oneflow::kernels {

// In both functions the tensors are contiguous and have one shape. `values` has the input's dtype,
// and may be the input.

// A NaN wins, and so does the later of two equal elements. The dtype is float32, float64 or int64.
Maybe<void> RunningExtrema(bool largest, const Tensor& input, int dim, const Tensor& values,
                           const Tensor& indices);
// The dtype is float32 or float64.
Maybe<void> RunningLogSumExp(const Tensor& input, int dim, const Tensor& values);

namespace detail {

template <typename T>
struct RunningExtremum {
  static constexpr int64_t kWork = 48;
  struct State {
    T value;
    int64_t index;
  };

  OF_HOST_DEVICE State Lift(int64_t offset, int64_t row) const { return {input[offset], row}; }
  OF_HOST_DEVICE State Merge(State a, State b) const {
    return IsNan(b.value) || (largest ? b.value >= a.value : b.value <= a.value) ? b : a;
  }
  OF_HOST_DEVICE void Store(int64_t offset, State state) const {
    values[offset] = state.value;
    indices[offset] = state.index;
  }

  const T* input;
  T* values;
  int64_t* indices;
  bool largest;
};

template <typename T>
struct RunningLogSum {
  static constexpr int64_t kWork = 512;
  // The sum is e^peak * (1 + rest). Keeping the 1 apart keeps a result near 0 accurate.
  struct State {
    double peak;
    double rest;
  };

  OF_HOST_DEVICE State Lift(int64_t offset, int64_t /*row*/) const { return {input[offset], 0}; }
  static OF_HOST_DEVICE State Merge(State a, State b) {
    const State high = b.peak > a.peak ? b : a;
    const State low = b.peak > a.peak ? a : b;
    const double ratio = low.peak == high.peak ? 1 : std::exp(low.peak - high.peak);
    return {high.peak, high.rest + ratio * (1 + low.rest)};
  }
  OF_HOST_DEVICE void Store(int64_t offset, State state) const {
    values[offset] = static_cast<T>(state.peak + std::log1p(state.rest));
  }

  const T* input;
  T* values;
};

// A thread scans one chunk of one line. If a line has several, two earlier launches find the total
// of each chunk, and then the total up to the end of each.
template <typename Op>
struct ScanChunks {
  using State = typename Op::State;
  enum Stage { kTotals, kCarries, kResults };

  OF_HOST_DEVICE void operator()(int64_t position, KernelContext /*context*/) const {
    const int64_t lines = slabs.count * slabs.width;
    if (stage == kCarries) {
      for (int64_t chunk = 1; chunk * chunk_length < slabs.length; ++chunk) {
        State* const total = totals + position + chunk * lines;
        *total = op.Merge(*(total - lines), *total);
      }
      return;
    }
    const int64_t line = position % lines;
    const int64_t top = position / lines * chunk_length;
    const int64_t first = line / slabs.width * slabs.length * slabs.width + line % slabs.width;
    const bool has_carry = stage == kResults && top > 0;
    State state = has_carry ? totals[position - lines] : State{};
    for (int64_t row = top; row < top + chunk_length && row < slabs.length; ++row) {
      const State next = op.Lift(first + row * slabs.width, row);
      state = row > top || has_carry ? op.Merge(state, next) : next;
      if (stage == kResults) op.Store(first + row * slabs.width, state);
    }
    if (stage == kTotals) totals[position] = state;
  }

  Op op;
  Slabs slabs;
  int64_t chunk_length;
  State* totals;  // By chunk and line.
  Stage stage;
};

}  // namespace detail
}  // namespace oneflow::kernels

#endif  // ONEFLOW_USER_KERNELS_SCAN_RUNNING_H_
