// The gradients of linear solves, pseudoinverses and determinants.
#ifndef FUNCTIONAL_OPS_SOLVERS_GRAD_H_
#define FUNCTIONAL_OPS_SOLVERS_GRAD_H_

#include "functional/types/signature_types.h"

namespace oneflow::functional {

// The gradients of {A, B}, given the solution.
Maybe<OptionalTensors> SolveGrads(const Tensor& grad, const Tensor& a, const Tensor& x,
                                  std::string_view form);
// The same with the factors and the swaps that `_solve` has returned, if the form is general.
Maybe<OptionalTensors> FusedSolveGrads(const Tensor& grad, const Tensor& a, const Tensor& x,
                                       const Tensor& factors, const Tensor& swaps,
                                       std::string_view form);
Maybe<Tensor> CholeskyInverseGrad(const Tensor& grad, const Tensor& factor, const Tensor& inverse,
                                  bool upper);
// It takes the rank as constant.
Maybe<Tensor> PInvGrad(const Tensor& grad, const Tensor& a, const Tensor& inverse);
// The gradients of {A, B} of `_least_squares`, from those of its results.
Maybe<OptionalTensors> LeastSquaresGrads(const std::optional<Tensor>& of_solution,
                                         const std::optional<Tensor>& of_residuals,
                                         const std::optional<Tensor>& of_values, const Tensor& a,
                                         const Tensor& b, std::optional<double> rcond);
// It is right for a singular matrix too.
Maybe<Tensor> DetGrad(const Tensor& grad, const Tensor& a, const Tensor& determinant);
Maybe<Tensor> SLogDetGrad(const Tensor& grad_sign, const Tensor& grad_log, const Tensor& a,
                          const Tensor& sign);

}  // namespace oneflow::functional

#endif  // FUNCTIONAL_OPS_SOLVERS_GRAD_H_
