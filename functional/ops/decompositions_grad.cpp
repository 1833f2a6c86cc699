#include "functional/ops/decompositions_grad.h"

#include <algorithm>

#include "functional/common/matrices.h"
#include "functional/functional.h"

namespace oneflow::functional {
namespace {

Maybe<Tensor> MinusAdjoint(const Tensor& x) { return Sub(x, JUST(AdjointMatrices(x))); }

Maybe<Tensor> MainDiagonal(const Tensor& x) { return Diagonal(x, 0, -2, -1); }

// A quotient in which 0 / 0 is 0.
Maybe<Tensor> DivWhereZeroWins(const Tensor& numerator, const Tensor& divisor) {
  return Div(numerator,
             JUST(Where(JUST(LogicalAnd(JUST(Equal(numerator, 0)), JUST(Equal(divisor, 0)))), 1,
                        divisor)));
}

// Divides element (i, j) by values[j] - values[i], and makes the diagonal 0.
Maybe<Tensor> OverGaps(const Tensor& x, const Tensor& values) {
  const Tensor is_diagonal = JUST(ToBool(JUST(IdentityLike(values, ColumnCount(x)))));
  const Tensor gaps = JUST(Sub(JUST(Unsqueeze(values, -2)), JUST(Unsqueeze(values, -1))));
  return DivWhereZeroWins(JUST(Where(is_diagonal, 0, x)), JUST(Where(is_diagonal, 1, gaps)));
}

// Returns the lower triangle, with half the diagonal.
Maybe<Tensor> LowerHalf(const Tensor& x) {
  return Sub(JUST(Tril(x)), JUST(DiagEmbed(JUST(MainDiagonal(x)))), 0.5);
}

// Returns `x @ inverse(r).mH` for an upper triangular r.
Maybe<Tensor> OverAdjointOf(const Tensor& x, const Tensor& r) {
  return SolveTriangular(JUST(AdjointMatrices(r)), x, /*upper=*/false, /*left=*/false);
}

}  // namespace

Maybe<Tensor> Recomposed(const Tensor& left, const Tensor& diagonal, const Tensor& right) {
  return MatMul(JUST(Mul(left, JUST(Unsqueeze(diagonal, -2)))), right);
}

Maybe<Tensor> SvdGrad(const Tensor& grad_u, const Tensor& grad_s, const Tensor& grad_vh,
                      const Tensor& u, const Tensor& s, const Tensor& vh) {
  const int64_t k = s.shape().back();
  const Tensor left = JUST(Narrow(u, -1, 0, k));
  const Tensor right = JUST(Narrow(vh, -2, 0, k));
  const Tensor of_left = JUST(Narrow(grad_u, -1, 0, k));
  const Tensor of_right = JUST(Narrow(grad_vh, -2, 0, k));
  const Tensor across = JUST(Unsqueeze(s, -2));
  const Tensor down = JUST(Unsqueeze(s, -1));
  const Tensor within_left = JUST(MatMul(JUST(AdjointMatrices(left)), of_left));
  const Tensor within_right = JUST(MatMul(of_right, JUST(AdjointMatrices(right))));
  const Tensor left_turn = JUST(MinusAdjoint(within_left));
  const Tensor turns =
      JUST(Sub(JUST(Mul(left_turn, across)), JUST(Mul(down, JUST(MinusAdjoint(within_right))))));
  const Tensor diagonal =
      JUST(Add(grad_s, JUST(DivWhereZeroWins(JUST(MainDiagonal(left_turn)), JUST(Mul(s, 2))))));
  const Tensor core =
      JUST(Add(JUST(DivWhereZeroWins(JUST(OverGaps(turns, s)), JUST(Add(across, down)))),
               JUST(DiagEmbed(diagonal))));
  // The vectors on the longer side can also leave the space that they span.
  Tensor product = JUST(MatMul(left, core));
  if (RowCount(u) > k)
    product = JUST(Add(product, JUST(DivWhereZeroWins(
                                    JUST(Sub(of_left, JUST(MatMul(left, within_left)))), across))));
  product = JUST(MatMul(product, right));
  if (ColumnCount(vh) == k) return product;
  return Add(
      product,
      JUST(MatMul(left, JUST(DivWhereZeroWins(
                            JUST(Sub(of_right, JUST(MatMul(within_right, right)))), down)))));
}

Maybe<Tensor> EighGrad(const Tensor& grad_values, const Tensor& grad_vectors, const Tensor& values,
                       const Tensor& vectors) {
  const Tensor inverse = JUST(AdjointMatrices(vectors));
  const Tensor turns =
      JUST(OverGaps(JUST(MinusAdjoint(JUST(MatMul(inverse, grad_vectors)))), values));
  return MatMul(JUST(MatMul(vectors, JUST(Add(JUST(DiagEmbed(grad_values)), turns, 0.5)))),
                inverse);
}

Maybe<Tensor> EigGrad(const Tensor& grad_values, const Tensor& grad_vectors, const Tensor& values,
                      const Tensor& vectors) {
  const Tensor adjoint = JUST(AdjointMatrices(vectors));
  const Tensor within = JUST(MatMul(adjoint, grad_vectors));
  // The vectors keep their length.
  const Tensor turns =
      JUST(Sub(within, JUST(Mul(JUST(MatMul(adjoint, vectors)),
                                JUST(Unsqueeze(JUST(RealPart(JUST(MainDiagonal(within)))), -2))))));
  const Tensor core =
      JUST(Add(JUST(OverGaps(turns, JUST(Conj(values)))), JUST(DiagEmbed(grad_values))));
  return Solve(adjoint, JUST(MatMul(core, adjoint)));
}

Maybe<Tensor> SingularValuesGrad(const Tensor& grad, const Tensor& u, const Tensor& vh) {
  const int64_t k = grad.shape().back();
  return Recomposed(JUST(Narrow(u, -1, 0, k)), grad, JUST(Narrow(vh, -2, 0, k)));
}

Maybe<Tensor> EigenvaluesGrad(const Tensor& grad, const Tensor& vectors) {
  const Tensor adjoint = JUST(AdjointMatrices(vectors));
  return Solve(adjoint, JUST(Mul(JUST(Unsqueeze(grad, -1)), adjoint)));
}

Maybe<Tensor> QrGrad(const Tensor& grad_q, const Tensor& grad_r, const Tensor& q, const Tensor& r) {
  const int64_t n = ColumnCount(r);
  const int64_t k = std::min(RowCount(q), n);
  const Tensor basis = JUST(Narrow(q, -1, 0, k));
  const Tensor triangle = JUST(Narrow(r, -2, 0, k));
  const Tensor of_basis = JUST(Narrow(grad_q, -1, 0, k));
  const Tensor of_triangle = JUST(Narrow(grad_r, -2, 0, k));
  const Tensor within = JUST(MatMul(JUST(AdjointMatrices(basis)), of_basis));
  const Tensor turn = JUST(LowerHalf(JUST(MinusAdjoint(
      JUST(Sub(within, JUST(MatMul(of_triangle, JUST(AdjointMatrices(triangle))))))))));
  // Only the first k columns of the input move the basis.
  const Tensor moved =
      JUST(OverAdjointOf(JUST(Add(of_basis, JUST(MatMul(basis, JUST(Sub(turn, within)))))),
                         JUST(Narrow(triangle, -1, 0, k))));
  return Add(JUST(MatMul(basis, of_triangle)), JUST(ConstantPad(moved, {0, n - k})));
}

Maybe<Tensor> CholeskyGrad(const Tensor& grad, const Tensor& factor, bool upper) {
  const Tensor r = upper ? factor : JUST(AdjointMatrices(factor));
  const Tensor half = JUST(LowerHalf(JUST(MatMul(r, upper ? JUST(AdjointMatrices(grad)) : grad))));
  const Tensor symmetric = JUST(Div(JUST(Add(half, JUST(AdjointMatrices(half)))), 2));
  return OverAdjointOf(JUST(SolveTriangular(r, symmetric, /*upper=*/true)), r);
}

}  // namespace oneflow::functional
