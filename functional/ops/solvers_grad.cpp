#include "functional/ops/solvers_grad.h"

#include <string>

#include "functional/common/matrices.h"
#include "functional/functional.h"
#include "functional/ops/decompositions_grad.h"
#include "functional/ops/reduce_grad.h"

namespace oneflow::functional {
namespace {

Maybe<Tensor> ScaledMatrices(const Tensor& factors, const Tensor& matrices) {
  return Mul(JUST(Unsqueeze(JUST(Unsqueeze(factors, -1)), -1)), matrices);
}

}  // namespace

Maybe<OptionalTensors> SolveGrads(const Tensor& grad, const Tensor& a, const Tensor& x,
                                  std::string_view form) {
  const bool upper = form.ends_with("upper");
  const bool is_unit = form.starts_with("unit");
  const std::string adjoint_form =
      form == "general" ? "general"
                        : absl::StrCat(is_unit ? "unit " : "", upper ? "lower" : "upper");
  const Tensor of_b = JUST(SolveMatrices(JUST(AdjointMatrices(a)), grad, adjoint_form))[0];
  Tensor of_a = JUST(MatMul(JUST(Neg(of_b)), JUST(AdjointMatrices(x))));
  if (form != "general")
    of_a = upper ? JUST(Triu(of_a, is_unit ? 1 : 0)) : JUST(Tril(of_a, is_unit ? -1 : 0));
  return OptionalTensors{of_a, of_b};
}

Maybe<OptionalTensors> FusedSolveGrads(const Tensor& grad, const Tensor& a, const Tensor& x,
                                       const Tensor& factors, const Tensor& swaps,
                                       std::string_view form) {
  if (form != "general" || grad.is_global() || grad.numel() == 0)
    return SolveGrads(grad, a, x, form);
  const Tensor matrices = JUST(
      JUST(To(factors, Device::Cpu())).View(a.shape(), ContiguousStrides(a.shape()), a.dtype()));
  const Tensor sides = JUST(RightSideForLapack(grad));
  JUST(CheckSolved(kernels::lapack::SolveAdjoint(matrices, JUST(To(swaps, Device::Cpu())), sides),
                   a, "A", "has lost its factors"));
  const Tensor of_b = JUST(FromLapack(sides, a.device()));
  const Tensor of_a = JUST(MatMul(JUST(Neg(of_b)), JUST(AdjointMatrices(x))));
  return OptionalTensors{of_a, of_b};
}

Maybe<Tensor> CholeskyInverseGrad(const Tensor& grad, const Tensor& factor, const Tensor& inverse,
                                  bool upper) {
  const Tensor both = JUST(Neg(JUST(Add(grad, JUST(AdjointMatrices(grad))))));
  const Tensor of_matrix = JUST(MatMul(JUST(MatMul(inverse, both)), inverse));
  return upper ? Triu(JUST(MatMul(JUST(Triu(factor)), of_matrix)))
               : Tril(JUST(MatMul(of_matrix, JUST(Tril(factor)))));
}

// Golub and Pereyra's formula, with the products in an order that keeps them small.
Maybe<Tensor> PInvGrad(const Tensor& grad, const Tensor& a, const Tensor& inverse) {
  const Tensor inverse_h = JUST(AdjointMatrices(inverse));
  const Tensor grad_h = JUST(AdjointMatrices(grad));
  if (RowCount(a) < ColumnCount(a))
    return AdjointMatrices(JUST(PInvGrad(grad_h, JUST(AdjointMatrices(a)), inverse_h)));
  const Tensor core = JUST(MatMul(inverse, grad_h));
  const Tensor within_rows = JUST(Sub(JUST(Sub(core, JUST(AdjointMatrices(core)))),
                                      JUST(MatMul(core, JUST(MatMul(inverse, a))))));
  const Tensor tall = JUST(MatMul(grad_h, JUST(MatMul(inverse, inverse_h))));
  return Add(JUST(MatMul(inverse_h, within_rows)),
             JUST(Sub(tall, JUST(MatMul(a, JUST(MatMul(inverse, tall)))))));
}

Maybe<OptionalTensors> LeastSquaresGrads(const std::optional<Tensor>& of_solution,
                                         const std::optional<Tensor>& of_residuals,
                                         const std::optional<Tensor>& of_values, const Tensor& a,
                                         const Tensor& b, std::optional<double> rcond) {
  const Tensor inverse = JUST(PInv(a, std::nullopt, rcond));
  Tensor of_a = JUST(ZerosLike(a));
  Tensor of_b = JUST(ZerosLike(b));
  if (of_solution.has_value()) {
    const Tensor of_inverse =
        JUST(SumToSize(JUST(MatMul(*of_solution, JUST(AdjointMatrices(b)))), inverse.shape()));
    of_a = JUST(PInvGrad(of_inverse, a, inverse));
    of_b = JUST(MatMul(JUST(AdjointMatrices(inverse)), *of_solution));
  }
  if (of_residuals.has_value() && RowCount(a) > ColumnCount(a)) {
    // The solution minimizes the residuals, so a change in it does not change them.
    const Tensor x = JUST(LeastSquares(a, b, rcond))[0];
    const Tensor of_misses = JUST(
        Mul(JUST(Sub(b, JUST(MatMul(a, x)))), JUST(Unsqueeze(JUST(Mul(*of_residuals, 2)), -2))));
    of_a = JUST(
        Sub(of_a, JUST(SumToSize(JUST(MatMul(of_misses, JUST(AdjointMatrices(x)))), a.shape()))));
    of_b = JUST(Add(of_b, of_misses));
  }
  if (of_values.has_value()) {
    const auto [u, s, vh] = JUST(Svd(a, /*full_matrices=*/false));
    of_a = JUST(Add(of_a, JUST(SingularValuesGrad(*of_values, u, vh))));
  }
  return OptionalTensors{of_a, of_b};
}

Maybe<Tensor> DetGrad(const Tensor& grad, const Tensor& a, const Tensor& determinant) {
  if (JUST(Item(JUST(ReduceAll(determinant)))).As<int64_t>() != 0)
    return ScaledMatrices(JUST(Mul(grad, JUST(Conj(determinant)))),
                          JUST(AdjointMatrices(JUST(Inv(a)))));
  const auto [u, s, vh] = JUST(Svd(a));
  const Tensor others = JUST(ToDType(
      JUST(ProdGrad(JUST(NewOnes(s, BatchShapeOf(a))), s, {-1}, /*keepdim=*/false)), s.dtype()));
  return ScaledMatrices(JUST(Mul(grad, JUST(Conj(JUST(Mul(JUST(Det(u)), JUST(Det(vh)))))))),
                        JUST(Recomposed(u, others, vh)));
}

Maybe<Tensor> SLogDetGrad(const Tensor& grad_sign, const Tensor& grad_log, const Tensor& a,
                          const Tensor& sign) {
  const Tensor turn = JUST(Mul(grad_sign, JUST(Conj(sign))));
  return ScaledMatrices(JUST(Add(grad_log, JUST(Sub(turn, JUST(RealPart(turn)))))),
                        JUST(AdjointMatrices(JUST(Inv(a)))));
}

}  // namespace oneflow::functional
