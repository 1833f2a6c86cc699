#include "functional/common/matrices.h"

#include <algorithm>
#include <string>

#include "functional/autograd/formula_helpers.h"
#include "functional/common/checks.h"
#include "functional/functional.h"
#include "oneflow/user/kernels/copy/copy.h"

namespace oneflow::functional {
namespace {

Maybe<void> RefuseMatrix(const Tensor& a, int64_t matrix, const char* name,
                         std::string_view problem) {
  const std::string place = a.ndim() > 2 ? IndexText(matrix, BatchShapeOf(a)) : "";
  RETURN_ERROR() << Error(ErrorKind::kLinAlg)
                 << (a.ndim() > 2 ? "the matrix at batch index " + place + " of " : "the matrix ")
                 << Named(name) << " " << problem;
}

}  // namespace

Maybe<void> CheckMatrices(const Tensor& a, const char* name) {
  JUST(CheckRank(a, name, 2));
  CHECK_OR_RETURN(!IsIntegerOrBool(a.dtype()) && SizeOf(a.dtype()) >= 4)
      << Named(name) << " must be float32, float64, complex64 or complex128, but got " << a.dtype();
  return Ok();
}

Maybe<void> CheckSquare(const Tensor& a, const char* name) {
  JUST(CheckRank(a, name, 2));
  CHECK_EQ_OR_RETURN(RowCount(a), ColumnCount(a))
      << Named(name) << " must hold square matrices, but has shape " << ToString(a.shape());
  return Ok();
}

Maybe<void> CheckSquareMatrices(const Tensor& a, const char* name) {
  JUST(CheckMatrices(a, name));
  return CheckSquare(a, name);
}

Maybe<Tensor> RightSideForLapack(const Tensor& b) {
  CHECK_LE_OR_RETURN(b.numel() == 0 ? 0 : RowCount(b) * ColumnCount(b),
                     kernels::lapack::kMaxElements)
      << Named("B") << " is too large for LAPACK, with shape " << ToString(b.shape());
  Tensor copy = JUST(Tensor::Empty(WithMatrix(BatchShapeOf(b), ColumnCount(b), RowCount(b)),
                                   b.dtype(), Device::Cpu()));
  JUST(kernels::Copy(JUST(TransposeMatrices(b)), copy));
  return copy;
}

Maybe<Tensor> ForLapack(const Tensor& a, const char* name) {
  const int64_t rows = RowCount(a);
  const int64_t columns = ColumnCount(a);
  CHECK_OR_RETURN(a.numel() == 0 || (rows * columns <= kernels::lapack::kMaxElements &&
                                     std::min(rows, columns) <= kernels::lapack::kMaxOrder))
      << Named(name) << " is too large for LAPACK: a matrix may have "
      << kernels::lapack::kMaxElements << " elements, and its shorter side "
      << kernels::lapack::kMaxOrder << ", but the shape is " << ToString(a.shape());
  Tensor copy =
      JUST(Tensor::Empty(WithMatrix(BatchShapeOf(a), columns, rows), a.dtype(), Device::Cpu()));
  JUST(kernels::Copy(JUST(TransposeMatrices(a)), copy));
  if (JUST(HasFiniteSum(copy))) return copy;
  const Tensor is_finite = JUST(ReduceAll(JUST(IsFinite(copy)), {-2, -1}));
  if (JUST(Item(JUST(ReduceAll(is_finite)))).As<int64_t>() != 0) return copy;
  const int64_t first = JUST(Item(JUST(ArgMin(is_finite)))).As<int64_t>();
  return RefuseMatrix(a, first, name, "has an element that is NaN or infinite").error();
}

Maybe<Tensor> IdentitiesForLapack(const Tensor& model, int64_t rows, int64_t columns) {
  Tensor identities =
      JUST(Zeros(WithMatrix(BatchShapeOf(model), columns, rows), model.dtype(), Device::Cpu()));
  JUST(FillInPlace(JUST(Diagonal(identities, 0, -2, -1)), 1));
  return identities;
}

Maybe<Tensor> FromLapack(const Tensor& a, Device device) {
  return To(JUST(Contiguous(JUST(TransposeMatrices(a)))), device);
}

Maybe<void> CheckSolved(kernels::lapack::Outcome outcome, const Tensor& a, const char* name,
                        std::string_view problem) {
  const std::optional<int64_t> failure = JUST(std::move(outcome));
  return failure.has_value() ? RefuseMatrix(a, *failure, name, problem) : Ok();
}

Maybe<Tensor> IdentityLike(const Tensor& model, int64_t size) {
  return DiagEmbed(JUST(NewOnes(model, {size})));
}

}  // namespace oneflow::functional
