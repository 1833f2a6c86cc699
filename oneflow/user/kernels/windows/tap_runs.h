// The CPU's loop over the windows of a plane, one tap at a time, so that its inner loop is a row.
#ifndef ONEFLOW_USER_KERNELS_WINDOWS_TAP_RUNS_H_
#define ONEFLOW_USER_KERNELS_WINDOWS_TAP_RUNS_H_

#include <type_traits>

#include "oneflow/user/kernels/windows/window.h"

namespace oneflow::kernels::detail {

// The outputs of a rectangle for which one tap reads the input, and not the padding.
class TapRuns {
 public:
  // The rectangle's rows are `pitch` elements apart.
  TapRuns(const WindowAxis& y, const WindowAxis& x, IndexRange rows, IndexRange columns, int64_t ky,
          int64_t kx, int64_t pitch) {
    const IndexRange down = y.OutputsInside(ky, rows);
    const IndexRange across = x.OutputsInside(kx, columns);
    if (down.count() == 0 || across.count() == 0) return;
    runs_ = down.count();
    length_ = across.count();
    output_step_ = pitch;
    input_step_ = runs_ > 1 ? y.stride * x.length : 0;
    stride_ = x.stride;
    output_ = (down.begin - rows.begin) * output_step_ + across.begin - columns.begin;
    input_ = y.InputOf(down.begin, ky) * x.length + x.InputOf(across.begin, kx);
  }

  int64_t count() const { return runs_ * length_; }

  // Calls `visit(output, input, j)` with each such output's offset in the rectangle, the offset in
  // the plane that it reads, and its place in its run. The calls of one run must be independent.
  template <typename Visit>
  void Each(const Visit& visit) const {
    if (stride_ == 1) return EachWith(std::integral_constant<int64_t, 1>(), visit);
    if (stride_ == 2) return EachWith(std::integral_constant<int64_t, 2>(), visit);
    EachWith(stride_, visit);
  }

 private:
  template <typename Stride, typename Visit>
  void EachWith(Stride stride, const Visit& visit) const {
    const int64_t length = length_;
    for (int64_t run = 0; run < runs_; ++run) {
      const int64_t output = output_ + run * output_step_;
      const int64_t input = input_ + run * input_step_;
#pragma GCC ivdep
      for (int64_t j = 0; j < length; ++j) visit(output + j, input + j * stride, j);
    }
  }

  int64_t runs_ = 0;
  int64_t length_ = 0;
  int64_t stride_ = 1;
  int64_t output_ = 0;
  int64_t input_ = 0;
  int64_t output_step_ = 0;
  int64_t input_step_ = 0;
};

}  // namespace oneflow::kernels::detail

#endif  // ONEFLOW_USER_KERNELS_WINDOWS_TAP_RUNS_H_
