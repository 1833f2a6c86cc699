// The trapezoidal rule along the last dimension, and its gradients, in one pass on the CPU.
//
// The heights `y` and the points `x` are float32, and each line has at least two elements. `x` has
// the shape of `y`, or is a vector for all the lines. Results are contiguous float32, and are
// rounded once from float64.
#ifndef ONEFLOW_USER_KERNELS_SCAN_TRAPEZOIDS_H_
#define ONEFLOW_USER_KERNELS_SCAN_TRAPEZOIDS_H_

#include "oneflow/core/common/maybe.h"
#include "oneflow/core/tensor/tensor.h"

namespace oneflow::kernels {

// `areas` has an element for each line, or with `is_running` for each trapezoid. They are
// multiplied by `scale`.
Maybe<void> SumTrapezoids(const Tensor& y, const Tensor& x, double scale, bool is_running,
                          const Tensor& areas);

// `grad` is like `areas`. `of_y` and `of_x` have the shapes of `y` and `x`.
Maybe<void> TrapezoidsBackward(const Tensor& grad, const Tensor& y, const Tensor& x, double scale,
                               bool is_running, const Tensor& of_y, const Tensor& of_x);

}  // namespace oneflow::kernels

#endif  // ONEFLOW_USER_KERNELS_SCAN_TRAPEZOIDS_H_
