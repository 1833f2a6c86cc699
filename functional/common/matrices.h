// Shared code for the functors of linear algebra. Their tensors are batches of matrices, whose rows
// and columns are the last two dimensions.
#ifndef FUNCTIONAL_COMMON_MATRICES_H_
#define FUNCTIONAL_COMMON_MATRICES_H_

#include <string_view>

#include "functional/types/signature_types.h"
#include "oneflow/user/kernels/linalg/lapack.h"

namespace oneflow::functional {

// These three require at least two dimensions.
inline int64_t RowCount(const Tensor& a) { return a.shape()[a.ndim() - 2]; }
inline int64_t ColumnCount(const Tensor& a) { return a.shape().back(); }
inline Shape BatchShapeOf(const Tensor& a) { return {a.shape().begin(), a.shape().end() - 2}; }

inline Shape WithVector(Shape batch, int64_t size) {
  batch.push_back(size);
  return batch;
}
inline Shape WithMatrix(const Shape& batch, int64_t rows, int64_t columns) {
  return WithVector(WithVector(batch, rows), columns);
}

// In these functions, `name` is the tensor's parameter.

// Fails unless the tensor has at least two dimensions, and a dtype that LAPACK takes.
Maybe<void> CheckMatrices(const Tensor& a, const char* name);
Maybe<void> CheckSquare(const Tensor& a, const char* name);
Maybe<void> CheckSquareMatrices(const Tensor& a, const char* name);

// Returns a copy in the form that kernels/linalg/lapack.h describes. It fails if a matrix is too
// large for LAPACK, or has an element that is not finite.
Maybe<Tensor> ForLapack(const Tensor& a, const char* name);
// The same for the right-hand side B of a system. A NaN or an infinity there carries over, as in a
// matrix product.
Maybe<Tensor> RightSideForLapack(const Tensor& b);
// Returns identity matrices in that form, with the batch dimensions and the dtype of `model`.
Maybe<Tensor> IdentitiesForLapack(const Tensor& model, int64_t rows, int64_t columns);
// Returns matrices in that form as an ordinary tensor.
Maybe<Tensor> FromLapack(const Tensor& a, Device device);
// Turns a failure into a LinAlgError that says which matrix of `a` has the `problem`.
Maybe<void> CheckSolved(kernels::lapack::Outcome outcome, const Tensor& a, const char* name,
                        std::string_view problem);

// Returns one identity matrix, with the dtype, and the device or placement, of `model`.
Maybe<Tensor> IdentityLike(const Tensor& model, int64_t size);

}  // namespace oneflow::functional

#endif  // FUNCTIONAL_COMMON_MATRICES_H_
