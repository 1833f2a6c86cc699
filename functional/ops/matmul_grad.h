#ifndef FUNCTIONAL_OPS_MATMUL_GRAD_H_
#define FUNCTIONAL_OPS_MATMUL_GRAD_H_

#include "functional/types/signature_types.h"

namespace oneflow::functional {

// For `left @ right`. Each takes the other factor, and how many dimensions its own has.
Maybe<Tensor> MatMulLeftGrad(const Tensor& grad, int left_ndim, const Tensor& right);
Maybe<Tensor> MatMulRightGrad(const Tensor& grad, const Tensor& left, int right_ndim);

// The sum of the outer products of the rows of `a` and `b`, whose leading dimensions are the same.
Maybe<Tensor> SumOfOuterProducts(const Tensor& a, const Tensor& b);

}  // namespace oneflow::functional

#endif  // FUNCTIONAL_OPS_MATMUL_GRAD_H_
