// Decompositions of batches of matrices, by the LAPACK that comes with OpenBLAS.
//
// Every tensor is on the CPU, is contiguous and has the same leading batch dimensions. Each matrix
// is in column-major order, so its last two dimensions are [columns, rows]. The dtype is float32,
// float64, complex64 or complex128, and the elements are finite. `a` is overwritten. It has m rows
// and n columns, it is not empty, and k is the smaller of the two.
#ifndef ONEFLOW_USER_KERNELS_LINALG_LAPACK_H_
#define ONEFLOW_USER_KERNELS_LINALG_LAPACK_H_

#include <cstdint>
#include <optional>

#include "oneflow/core/common/maybe.h"
#include "oneflow/core/tensor/tensor.h"

namespace oneflow::kernels::lapack {

// LAPACK counts elements, and its workspace of up to 5 k^2, in 32 bits.
inline constexpr int64_t kMaxElements = (int64_t{1} << 31) - 1;
inline constexpr int64_t kMaxOrder = 20000;

// It holds the index of the first matrix for which LAPACK has reported a failure, if there is one.
using Outcome = Maybe<std::optional<int64_t>>;

// `u` and `vh` are both null, or are m x k and k x n, or are m x m and n x n. On entry they
// have ones on the diagonal, and zeros elsewhere.
Outcome Svd(const Tensor& a, const Tensor& values, const Tensor* u, const Tensor* vh);
// Reads one triangle. With `wants_vectors`, it leaves them in `a`.
Outcome Eigh(const Tensor& a, bool upper, const Tensor& values, bool wants_vectors);
// `values` and `vectors` are complex.
Outcome Eig(const Tensor& a, const Tensor& values, const Tensor& vectors);
// Leaves R in the upper triangle of `a`. `q` is m x k or m x m.
Outcome Qr(const Tensor& a, const Tensor& q);
// Leaves R in the upper triangle of `a`, which has more rows than columns. Q stays as reflections
// below it, with n `scales`. It reports a failure for a matrix near the ends of the dtype's range.
Outcome Triangularize(const Tensor& a, const Tensor& scales);
// Overwrites `b`, given what Triangularize has left. It only reads `a`.
Outcome MultiplyByAdjointQ(const Tensor& a, const Tensor& scales, const Tensor& b);
// Leaves the factor in the lower triangle of `a`.
Outcome Cholesky(const Tensor& a);
// These three overwrite `b`, which is not empty either, with the solution.
// This one leaves the LU factors in `a`, and the int32 swaps of rows in `swaps` unless that is
// null.
Outcome Solve(const Tensor& a, const Tensor& b, const Tensor* swaps = nullptr);
// Solves with the adjoint of the matrix that Solve has left factored. It only reads `a`.
Outcome SolveAdjoint(const Tensor& a, const Tensor& swaps, const Tensor& b);
// It only reads `a`. With `transposes`, it solves with the transpose, and `upper` describes that.
Outcome SolveTriangular(const Tensor& a, const Tensor& b, bool upper, bool has_unit_diagonal,
                        bool transposes = false);
// Replaces a lower Cholesky factor by the lower triangle of its matrix's inverse.
Outcome CholeskyInverse(const Tensor& a);
// Writes the pivots of an LU decomposition, negated for each swap of rows, so that their product is
// the determinant. A singular matrix is no failure.
Outcome SignedPivots(const Tensor& a, const Tensor& pivots);

}  // namespace oneflow::kernels::lapack

#endif  // ONEFLOW_USER_KERNELS_LINALG_LAPACK_H_
