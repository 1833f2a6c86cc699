#include <algorithm>

#include "functional/autograd/history.h"
#include "functional/common/checks.h"
#include "functional/common/matrices.h"
#include "functional/functional.h"
#include "oneflow/core/autograd/mode.h"

namespace oneflow::functional::impl {
namespace {

namespace lapack = kernels::lapack;

constexpr std::string_view kDidNotConverge =
    "could not be decomposed, because LAPACK did not converge";

Maybe<Tensor> VectorsOnHost(const Tensor& a, int64_t size, DType dtype) {
  return Tensor::Empty(WithVector(BatchShapeOf(a), size), dtype, Device::Cpu());
}

// Whether the values have to come with their vectors: a gradient needs those, and for a global
// tensor only that op gathers the matrix. The values are then cloned, since that op saves them.
bool NeedsVectors(const Tensor& a) {
  return a.is_global() || (autograd::ThreadMode().is_enabled && autograd::RequiresGrad(a));
}

// Returns the eigenvalues, and the matrix that LAPACK has left.
Maybe<std::array<Tensor, 2>> HermitianEigen(const Tensor& a, std::string_view triangle,
                                            bool wants_vectors) {
  JUST(CheckSquareMatrices(a, "A"));
  const bool upper = triangle == "U" || triangle == "u";
  CHECK_OR_RETURN(upper || triangle == "L" || triangle == "l")
      << Named("UPLO") << " must be 'L' or 'U', but got '" << triangle << "'";
  const Tensor work =
      JUST(ForLapack(upper ? JUST(functional::Triu(a)) : JUST(functional::Tril(a)), "A"));
  const Tensor values = JUST(VectorsOnHost(a, RowCount(a), RealDType(a.dtype())));
  if (a.numel() > 0)
    JUST(CheckSolved(lapack::Eigh(work, upper, values, wants_vectors), a, "A", kDidNotConverge));
  return std::array{JUST(functional::To(values, a.device())), work};
}

}  // namespace

Maybe<std::array<Tensor, 3>> Svd(const Tensor& a, bool full_matrices) {
  JUST(CheckMatrices(a, "A"));
  const int64_t m = RowCount(a);
  const int64_t n = ColumnCount(a);
  const int64_t k = std::min(m, n);
  CHECK_OR_RETURN(!full_matrices || a.numel() == 0 ||
                  std::max(m, n) <= lapack::kMaxElements / std::max(m, n))
      << "a full matrix of singular vectors would be too large for LAPACK, so set "
      << Named("full_matrices") << " to False";
  const Tensor work = JUST(ForLapack(a, "A"));
  const Tensor values = JUST(VectorsOnHost(a, k, RealDType(a.dtype())));
  const Tensor u = JUST(IdentitiesForLapack(a, m, full_matrices ? m : k));
  const Tensor vh = JUST(IdentitiesForLapack(a, full_matrices ? n : k, n));
  if (a.numel() > 0) JUST(CheckSolved(lapack::Svd(work, values, &u, &vh), a, "A", kDidNotConverge));
  const Tensor left = JUST(FromLapack(u, a.device()));
  const Tensor singular = JUST(functional::To(values, a.device()));
  const Tensor right = JUST(FromLapack(vh, a.device()));
  return std::array{left, singular, right};
}

Maybe<Tensor> SingularValues(const Tensor& a) {
  if (NeedsVectors(a))
    return JUST(functional::Clone(JUST(functional::Svd(a, /*full_matrices=*/false))[1]));
  JUST(CheckMatrices(a, "A"));
  const Tensor work = JUST(ForLapack(a, "A"));
  const Tensor values =
      JUST(VectorsOnHost(a, std::min(RowCount(a), ColumnCount(a)), RealDType(a.dtype())));
  if (a.numel() > 0)
    JUST(CheckSolved(lapack::Svd(work, values, nullptr, nullptr), a, "A", kDidNotConverge));
  return JUST(functional::To(values, a.device()));
}

Maybe<std::array<Tensor, 3>> OlderSvd(const Tensor& input, bool some, bool compute_uv) {
  JUST(CheckMatrices(input, "input"));
  if (compute_uv) {
    std::array<Tensor, 3> factors = JUST(functional::Svd(input, !some));
    factors[2] = JUST(functional::AdjointMatrices(factors[2]));
    return factors;
  }
  const Tensor values = JUST(functional::SingularValues(input));
  const Tensor u = JUST(functional::NewZeros(
      input, WithMatrix(BatchShapeOf(input), RowCount(input), RowCount(input))));
  const Tensor v = JUST(functional::NewZeros(
      input, WithMatrix(BatchShapeOf(input), ColumnCount(input), ColumnCount(input))));
  return std::array{u, values, v};
}

Maybe<std::array<Tensor, 2>> Eigh(const Tensor& a, std::string_view triangle) {
  std::array<Tensor, 2> found = JUST(HermitianEigen(a, triangle, /*wants_vectors=*/true));
  found[1] = JUST(FromLapack(found[1], a.device()));
  return found;
}

Maybe<Tensor> HermitianEigenvalues(const Tensor& a, std::string_view triangle) {
  if (NeedsVectors(a)) return JUST(functional::Clone(JUST(functional::Eigh(a, triangle))[0]));
  return JUST(HermitianEigen(a, triangle, /*wants_vectors=*/false))[0];
}

Maybe<std::array<Tensor, 2>> Eig(const Tensor& a) {
  JUST(CheckSquareMatrices(a, "A"));
  const DType dtype = PromoteTypes(a.dtype(), DType::kComplex64);
  const Tensor work = JUST(ForLapack(a, "A"));
  const Tensor values = JUST(VectorsOnHost(a, RowCount(a), dtype));
  const Tensor vectors = JUST(Tensor::Empty(a.shape(), dtype, Device::Cpu()));
  if (a.numel() > 0) JUST(CheckSolved(lapack::Eig(work, values, vectors), a, "A", kDidNotConverge));
  const Tensor eigenvalues = JUST(functional::To(values, a.device()));
  const Tensor eigenvectors = JUST(FromLapack(vectors, a.device()));
  return std::array{eigenvalues, eigenvectors};
}

Maybe<Tensor> Eigenvalues(const Tensor& a) { return JUST(functional::Eig(a))[0]; }

Maybe<std::array<Tensor, 2>> QrFactors(const Tensor& a, bool complete) {
  JUST(CheckMatrices(a, "A"));
  const int64_t m = RowCount(a);
  const int64_t k = complete ? m : std::min(m, ColumnCount(a));
  CHECK_OR_RETURN(a.numel() == 0 || m <= lapack::kMaxElements / k)
      << "a complete Q would be too large for LAPACK, since " << Named("A") << " has " << m
      << " rows";
  const Tensor work = JUST(ForLapack(a, "A"));
  const Tensor q = JUST(IdentitiesForLapack(a, m, k));
  if (a.numel() > 0)
    JUST(CheckSolved(lapack::Qr(work, q), a, "A", "overflows as it is decomposed"));
  const Tensor orthonormal = JUST(FromLapack(q, a.device()));
  const Tensor triangular = JUST(
      functional::Triu(JUST(FromLapack(JUST(functional::Narrow(work, -1, 0, k)), a.device()))));
  return std::array{orthonormal, triangular};
}

Maybe<std::array<Tensor, 2>> Qr(const Tensor& a, std::string_view mode) {
  CHECK_OR_RETURN(mode == "reduced" || mode == "complete" || mode == "r")
      << Named("mode") << " must be 'reduced', 'complete' or 'r', but got '" << mode << "'";
  std::array<Tensor, 2> factors = JUST(functional::QrFactors(a, mode == "complete"));
  if (mode == "r") factors[0] = JUST(functional::NewEmpty(a, {0}));
  return factors;
}

Maybe<Tensor> Cholesky(const Tensor& a, bool upper) {
  JUST(CheckSquareMatrices(a, "A"));
  const Tensor work = JUST(
      ForLapack(JUST(functional::Tril(upper ? JUST(functional::AdjointMatrices(a)) : a)), "A"));
  if (a.numel() > 0) JUST(CheckSolved(lapack::Cholesky(work), a, "A", "is not positive definite"));
  return upper ? JUST(functional::To(JUST(functional::Conj(work)), a.device()))
               : JUST(FromLapack(work, a.device()));
}

}  // namespace oneflow::functional::impl
