// The gradients of the matrix decompositions. Each takes the gradients of the factors, and then the
// factors.
#ifndef FUNCTIONAL_OPS_DECOMPOSITIONS_GRAD_H_
#define FUNCTIONAL_OPS_DECOMPOSITIONS_GRAD_H_

#include "functional/types/signature_types.h"

namespace oneflow::functional {

// Where two values are equal, these three are infinite unless the loss ignores their vectors.
Maybe<Tensor> SvdGrad(const Tensor& grad_u, const Tensor& grad_s, const Tensor& grad_vh,
                      const Tensor& u, const Tensor& s, const Tensor& vh);
Maybe<Tensor> EighGrad(const Tensor& grad_values, const Tensor& grad_vectors, const Tensor& values,
                       const Tensor& vectors);
Maybe<Tensor> EigGrad(const Tensor& grad_values, const Tensor& grad_vectors, const Tensor& values,
                      const Tensor& vectors);

// These two are for a loss that ignores the vectors.
Maybe<Tensor> SingularValuesGrad(const Tensor& grad, const Tensor& u, const Tensor& vh);
Maybe<Tensor> EigenvaluesGrad(const Tensor& grad, const Tensor& vectors);

Maybe<Tensor> QrGrad(const Tensor& grad_q, const Tensor& grad_r, const Tensor& q, const Tensor& r);
Maybe<Tensor> CholeskyGrad(const Tensor& grad, const Tensor& factor, bool upper);

// Returns `left @ diag(diagonal) @ right`.
Maybe<Tensor> Recomposed(const Tensor& left, const Tensor& diagonal, const Tensor& right);

}  // namespace oneflow::functional

#endif  // FUNCTIONAL_OPS_DECOMPOSITIONS_GRAD_H_
