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

// Returns a @ b.mT, summed over the batch dimensions that a factor of `shape` was broadcast along.
// Those join the inner dimension, so that no matrix is made for each of their items. It returns
// nothing if there are none.
Maybe<std::optional<Tensor>> SummedProduct(const Tensor& a, const Tensor& b, const Shape& shape) {
  const int ndim = std::max(a.ndim(), b.ndim());
  const auto size_at = [ndim](const Shape& sizes, int d) {
    const int64_t own = d - ndim + std::ssize(sizes);
    return own >= 0 ? sizes[own] : 1;
  };
  PerDim<int32_t> order;
  PerDim<int32_t> summed;
  for (int d = 0; d < ndim - 2; ++d)
    (size_at(shape, d) == 1 && size_at(a.shape(), d) != 1 ? summed : order).push_back(d);
  if (summed.empty() || a.numel() == 0 || b.numel() == 0) return std::optional<Tensor>();
  order.push_back(ndim - 2);
  const auto first_summed = static_cast<int32_t>(order.size());
  order.insert(order.end(), summed.begin(), summed.end());
  order.push_back(ndim - 1);
  const auto joined = [&](Tensor factor) -> Maybe<Tensor> {
    while (factor.ndim() < ndim) factor = JUST(Unsqueeze(factor, 0));
    return Flatten(JUST(Permute(factor, order)), first_summed);
  };
  return std::optional(JUST(
      Reshape(JUST(MatMul(JUST(joined(a)), JUST(Transpose(JUST(joined(b)), -1, -2)))), shape)));
}

}  // namespace

Maybe<Tensor> MatMulLeftGrad(const Tensor& grad, const Shape& left_shape, const Tensor& right) {
  const auto ndim = static_cast<int>(left_shape.size());
  if (right.ndim() <= 2) return MatMulLeftGrad(grad, ndim, right);
  const std::optional<Tensor> summed = JUST(
      SummedProduct(JUST(AsMatrices(grad, ndim, right.ndim())), JUST(Conj(right)), left_shape));
  return summed.has_value() ? *summed : MatMulLeftGrad(grad, ndim, right);
}

Maybe<Tensor> MatMulRightGrad(const Tensor& grad, const Tensor& left, const Shape& right_shape) {
  const auto ndim = static_cast<int>(right_shape.size());
  if (ndim <= 2 || left.ndim() <= 2) return MatMulRightGrad(grad, left, ndim);
  const std::optional<Tensor> summed = JUST(SummedProduct(
      JUST(Transpose(JUST(Conj(left)), -1, -2)), JUST(Transpose(grad, -1, -2)), right_shape));
  return summed.has_value() ? *summed : MatMulRightGrad(grad, left, ndim);
}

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
