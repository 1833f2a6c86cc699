// The geometry of a window that slides along one axis, in a convolution or a pooling.
#ifndef ONEFLOW_USER_KERNELS_WINDOWS_WINDOW_H_
#define ONEFLOW_USER_KERNELS_WINDOWS_WINDOW_H_

#include <algorithm>
#include <cstdint>

#include "oneflow/core/common/integer_math.h"

namespace oneflow::kernels {

struct IndexRange {
  OF_HOST_DEVICE int64_t count() const { return end - begin; }

  int64_t begin = 0;
  int64_t end = 0;
};

// A "tap" is a position within the window. Outside the input, it reads padding.
struct WindowAxis {
  OF_HOST_DEVICE int64_t InputOf(int64_t output, int64_t tap) const {
    return output * stride - padding + tap * dilation;
  }

  // Returns those of `outputs` for which this tap reads an element of the input.
  IndexRange OutputsInside(int64_t tap, IndexRange outputs) const {
    const auto first_reaching = [&](int64_t input) {
      return std::clamp(CeilDiv(std::max<int64_t>(input - InputOf(0, tap), 0), stride),
                        outputs.begin, outputs.end);
    };
    return {first_reaching(0), first_reaching(length)};
  }

  int64_t length = 0;  // Of the input.
  int64_t taps = 1;
  int64_t stride = 1;
  int64_t padding = 0;  // Before the input.
  int64_t dilation = 1;
};

}  // namespace oneflow::kernels

#endif  // ONEFLOW_USER_KERNELS_WINDOWS_WINDOW_H_
