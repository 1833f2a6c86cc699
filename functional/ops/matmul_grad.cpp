#include "functional/ops/matmul_grad.h"

#include "functional/matmul.yaml.h"
#include "functional/unary.yaml.h"
#include "functional/view.yaml.h"

namespace oneflow::functional {
namespace {

// With the dimensions back that a product of vectors drops.
Maybe<Tensor> AsMatrices(const Tensor& grad, int left_ndim, int right_ndim) {
  const Tensor columns = right_ndim == 1 ? JUST(Unsqueeze(grad, -1)) : grad;
  return left_ndim == 1 ? Unsqueeze(columns, -2) : columns;
}

Maybe<Tensor> Rows(const Tensor& tensor) {
  return tensor.ndim() == 1 ? Unsqueeze(tensor, 0) : Flatten(tensor, 0, -2);
}

}  // namespace

Maybe<Tensor> SumOfOuterProducts(const Tensor& a, const Tensor& b) {
  return MatMul(JUST(ReverseDims(JUST(Rows(a)))), JUST(Rows(b)));
}

Maybe<Tensor> MatMulLeftGrad(const Tensor& grad, int left_ndim, const Tensor& right) {
  const Tensor factor = JUST(Conj(right));
  return MatMul(JUST(AsMatrices(grad, left_ndim, right.ndim())),
                JUST(right.ndim() == 1 ? Unsqueeze(factor, 0) : Transpose(factor, -1, -2)));
}

Maybe<Tensor> MatMulRightGrad(const Tensor& grad, const Tensor& left, int right_ndim) {
  const Tensor factor = JUST(Conj(left));
  if (right_ndim == 2) return SumOfOuterProducts(factor, grad);
  const Tensor matrices = JUST(AsMatrices(grad, left.ndim(), right_ndim));
  if (right_ndim == 1) return Squeeze(JUST(SumOfOuterProducts(factor, matrices)), {1});
  return MatMul(JUST(left.ndim() == 1 ? Unsqueeze(factor, 1) : Transpose(factor, -1, -2)),
                matrices);
}

}  // namespace oneflow::functional
