// The iteration plan for CUDA kernels such as softmax and cumsum, which map each "line" of the
// input (a one-dimensional slice along `dim`) to a line of the output. The CPU has line_blocks.h.

#ifndef ONEFLOW_USER_KERNELS_ITERATION_LINES_H_
#define ONEFLOW_USER_KERNELS_ITERATION_LINES_H_

#include "oneflow/core/tensor/tensor.h"
#include "oneflow/user/kernels/iteration/axes.h"

namespace oneflow::kernels {

// `along` steps within a line, and `lines` steps from line to line. Strides: {bytes of input, bytes
// of output}.
struct LinePlan {
  // Requires that the input is not empty.
  LinePlan(const Tensor& input, int dim, const Tensor& output) {
    for (int d = input.ndim() - 1; d >= 0; --d) {
      if (input.shape()[d] == 1) continue;
      const Axis<2> axis{input.shape()[d],
                         {input.strides()[d] * SizeOf(input.dtype()),
                          output.strides()[d] * SizeOf(output.dtype())}};
      if (d == dim) {
        along = axis;
      } else {
        lines.push_back(axis);
      }
    }
    Simplify(lines);
    by_rows = along.size > 1 && Spacing(along) <= Spacing(lines[0]);
  }

  Axis<2> along;
  Axes<2> lines;
  bool by_rows;  // Whether `along` is innermost in memory.
};

}  // namespace oneflow::kernels

#endif  // ONEFLOW_USER_KERNELS_ITERATION_LINES_H_
