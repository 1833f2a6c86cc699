// Two-dimensional max pooling, on the CPU and CUDA.
#ifndef ONEFLOW_USER_KERNELS_WINDOWS_MAX_POOL_H_
#define ONEFLOW_USER_KERNELS_WINDOWS_MAX_POOL_H_

#include <bit>
#include <limits>

#include "oneflow/core/common/element.h"
#include "oneflow/core/common/maybe.h"
#include "oneflow/core/device/kernel_assert.h"
#include "oneflow/core/tensor/tensor.h"
#include "oneflow/user/kernels/windows/window.h"

namespace oneflow::kernels {

// Writes the largest element of each window over the last two dimensions, and its offset in its
// plane. That is the first of equal elements, or the last NaN. An axis of 0 taps is adaptive: its
// windows share the input out evenly. The tensors are contiguous and not empty, `input` and
// `values` are float32, float64 or int64, and `indices` is int64.
Maybe<void> MaxPool(const Tensor& input, WindowAxis y, WindowAxis x, const Tensor& values,
                    const Tensor& indices);

namespace detail {

// A position is `run` neighboring outputs: a short row on the CPU, and otherwise one.
template <typename T>
struct MaxPoolRun {
  using Bits = SignedOfSize<sizeof(T)>;

  // Returns the range from the window's first element inside the input to just after its last.
  OF_HOST_DEVICE static IndexRange Covered(const WindowAxis& axis, int64_t output,
                                           int64_t outputs) {
    if (axis.taps == 0)
      return {output * axis.length / outputs, CeilDiv((output + 1) * axis.length, outputs)};
    const int64_t first = axis.InputOf(output, 0);
    const int64_t end = axis.InputOf(output, axis.taps - 1) + 1;
    return {first < 0 ? axis.InputOf(output, CeilDiv(-first, axis.dilation)) : first,
            end < axis.length ? end : axis.length};
  }

  OF_HOST_DEVICE void operator()(int64_t position, KernelContext /*context*/) const {
    const int64_t line = position * run / width;
    const int64_t first = position * run - line * width;
    const T* const plane = input + line / height * y.length * x.length;
    const IndexRange rows = Covered(y, line % height, height);
    for (int64_t output = first; output < first + run; ++output) {
      const IndexRange columns = Covered(x, output, width);
      T best = std::floating_point<T> ? -std::numeric_limits<T>::infinity()
                                      : std::numeric_limits<T>::lowest();
      // With a dilation, a window can miss the input altogether.
      int64_t index =
          rows.count() > 0 && columns.count() > 0 ? rows.begin * x.length + columns.begin : 0;
      for (int64_t row = rows.begin; row < rows.end; row += y.dilation) {
        for (int64_t i = row * x.length + columns.begin; i < row * x.length + columns.end;
             i += x.dilation) {
          // A branch here would often be mispredicted.
          const int64_t wins = -int64_t{((plane[i] > best) | IsNan(plane[i])) != 0};
          const auto bits = std::bit_cast<Bits>(best);
          best = std::bit_cast<T>(
              static_cast<Bits>(bits ^ ((bits ^ std::bit_cast<Bits>(plane[i])) & wins)));
          index ^= (index ^ i) & wins;
        }
      }
      values[line * width + output] = best;
      indices[line * width + output] = index;
    }
  }

  const T* input;
  T* values;
  int64_t* indices;
  WindowAxis y;
  WindowAxis x;
  int64_t height;
  int64_t width;
  int64_t run;
};

}  // namespace detail
}  // namespace oneflow::kernels

#endif  // ONEFLOW_USER_KERNELS_WINDOWS_MAX_POOL_H_
