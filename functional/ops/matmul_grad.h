// The gradient formulas of matrix products.

#ifndef FUNCTIONAL_OPS_MATMUL_GRAD_H_
#define FUNCTIONAL_OPS_MATMUL_GRAD_H_

#include "functional/types/signature_types.h"

namespace oneflow::functional {

// The gradients of `left @ right`. Each takes the other factor, and its own factor's shape.
Maybe<Tensor> MatMulLeftGrad(const Tensor& grad, const Shape& left_shape, const Tensor& right);
Maybe<Tensor> MatMulRightGrad(const Tensor& grad, const Tensor& left, const Shape& right_shape);
// The same from the factor's ndim alone. These keep a matrix for each item of a batch that is
// broadcast.
Maybe<Tensor> MatMulLeftGrad(const Tensor& grad, int left_ndim, const Tensor& right);
Maybe<Tensor> MatMulRightGrad(const Tensor& grad, const Tensor& left, int right_ndim);

// Sums the outer products of the rows of `a` and `b`, which have the same leading dimensions.
Maybe<Tensor> SumOfOuterProducts(const Tensor& a, const Tensor& b);

}  // namespace oneflow::functional

#endif  // FUNCTIONAL_OPS_MATMUL_GRAD_H_
