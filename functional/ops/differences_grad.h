// The gradients of trapezoid and, with `is_running`, of cumulative_trapezoid.
#ifndef FUNCTIONAL_OPS_DIFFERENCES_GRAD_H_
#define FUNCTIONAL_OPS_DIFFERENCES_GRAD_H_

#include <array>

#include "functional/types/signature_types.h"

namespace oneflow::functional {

// Returns the points `x` with the `ndim` dimensions of the heights. A vector lies along `dim`.
Maybe<Tensor> AlignedPoints(const Tensor& x, int dim, int ndim);
// Returns the sum of each element and the next one along `dim`.
Maybe<Tensor> SumsOfNeighbors(const Tensor& lines, int dim);
// Whether kernels::SumTrapezoids takes these, once `dim` is moved to the end.
bool HasTrapezoidKernel(const Tensor& y, const Tensor& x, int dim);
// Returns 0, 1, 2, ... as its points for even steps, if it takes heights like `model`.
Maybe<std::optional<Tensor>> StepsForKernel(const Tensor& model, int64_t length, const Scalar& dx);

Maybe<Tensor> TrapezoidGrad(const Tensor& grad, const Shape& shape, const Scalar& dx, int32_t dim,
                            bool is_running);
// The gradients of {y, x}.
Maybe<OptionalTensors> TrapezoidGrads(const Tensor& grad, const Tensor& y, const Tensor& x,
                                      int32_t dim, bool is_running, std::array<bool, 2> needs);
Maybe<OptionalTensors> FusedTrapezoidGrads(const Tensor& grad, const Tensor& y, const Tensor& x,
                                           int32_t dim, bool is_running, std::array<bool, 2> needs);

}  // namespace oneflow::functional

#endif  // FUNCTIONAL_OPS_DIFFERENCES_GRAD_H_
