#include <cmath>

#include "functional/common/checks.h"
#include "functional/common/matrices.h"
#include "functional/functional.h"
#include "oneflow/core/common/dims.h"

namespace oneflow::functional::impl {
namespace {

// Calls `norm` on matrices in the last two dimensions, and with the dtype to compute in.
template <typename Norm>
Maybe<Tensor> OverMatrices(const Tensor& a, OptionalInt32List dim, bool keepdim,
                           std::optional<DType> dtype, const Norm& norm) {
  JUST(CheckRank(a, "A", 2));
  JUST(CheckFloatOrComplex(a.dtype()));
  const int32_t last_two[] = {-2, -1};
  const Int32List dims = dim.value_or(last_two);
  CHECK_EQ_OR_RETURN(dims.size(), 2)
      << Named("dim") << " must be two dimensions for a matrix norm, but got " << dims.size();
  const DimSet reduced = JUST(WrapDims(dims, a.ndim()));
  const DType wide = dtype.value_or(a.dtype());
  CHECK_OR_RETURN(CategoryOf(wide) == CategoryOf(a.dtype()) &&
                  PromoteTypes(a.dtype(), wide) == wide)
      << Named("dtype") << " must be " << a.dtype() << " or a wider type of its kind, but got "
      << wide;
  Tensor norms =
      JUST(norm(JUST(functional::ToDType(JUST(functional::MoveDim(a, dims, last_two)), wide))));
  for (int d = 0; d < a.ndim() && keepdim; ++d) {
    if (reduced[d]) norms = JUST(functional::Unsqueeze(norms, d));
  }
  return norms;
}

}  // namespace

Maybe<Tensor> NamedMatrixNorm(const Tensor& a, std::string_view ord, OptionalInt32List dim,
                              bool keepdim, std::optional<DType> dtype) {
  CHECK_OR_RETURN(ord == "fro" || ord == "nuc")
      << "the order must be a number, 'fro' or 'nuc', but got '" << ord << "'"
      << AboutParameter("ord") << AboutParameter("p");
  return JUST(OverMatrices(a, dim, keepdim, dtype, [&](const Tensor& matrices) -> Maybe<Tensor> {
    return ord == "fro" ? functional::VectorNorm(matrices, 2, {-2, -1})
                        : functional::ReduceSum(JUST(functional::SingularValues(matrices)), {-1});
  }));
}

Maybe<Tensor> MatrixNorm(const Tensor& a, double ord, OptionalInt32List dim, bool keepdim,
                         std::optional<DType> dtype) {
  const double size = std::abs(ord);
  CHECK_OR_RETURN(size == 1 || size == 2 || std::isinf(ord))
      << "the order of a matrix norm must be 1, 2, inf or their negatives, but got " << Given(ord);
  return JUST(OverMatrices(a, dim, keepdim, dtype, [&](const Tensor& matrices) -> Maybe<Tensor> {
    const Tensor candidates =
        size == 2 ? JUST(functional::SingularValues(matrices))
                  : JUST(functional::VectorNorm(matrices, 1, {size == 1 ? -2 : -1}));
    if (candidates.shape().back() > 0)
      return ord > 0 ? functional::ReduceMax(candidates, {-1})
                     : functional::ReduceMin(candidates, {-1});
    CHECK_GT_OR_RETURN(ord, 0) << Named("A") << " has empty matrices, which have no norm of order "
                               << ord;
    return functional::ReduceSum(candidates, {-1});
  }));
}

Maybe<Tensor> VectorOrMatrixNorm(const Tensor& a, std::optional<double> ord, OptionalInt32List dim,
                                 bool keepdim, std::optional<DType> dtype) {
  const int64_t count = dim.has_value() ? std::ssize(*dim) : a.ndim();
  CHECK_OR_RETURN(count == 1 || count == 2 || (!dim.has_value() && !ord.has_value()))
      << Named("dim") << " must be one or two dimensions of " << Named("A") << ", but " << count
      << " would be reduced";
  if (count == 2 && ord.has_value())
    return JUST(functional::MatrixNorm(a, *ord, dim, keepdim, dtype));
  return JUST(functional::VectorNorm(a, ord.value_or(2), dim, keepdim, dtype));
}

Maybe<Tensor> NamedVectorOrMatrixNorm(const Tensor& a, std::string_view ord, OptionalInt32List dim,
                                      bool keepdim, std::optional<DType> dtype) {
  if (!dim.has_value()) JUST(CheckRank(a, "A", 2, 2));
  return JUST(functional::NamedMatrixNorm(a, ord, dim, keepdim, dtype));
}

Maybe<Tensor> Cond(const Tensor& a, std::optional<double> p) {
  JUST(CheckMatrices(a, "A"));
  const double order = p.value_or(2);
  if (std::abs(order) != 2) {
    const Tensor norms = JUST(functional::MatrixNorm(a, order));
    return JUST(
        functional::Mul(norms, JUST(functional::MatrixNorm(JUST(functional::Inv(a)), order))));
  }
  const Tensor values = JUST(functional::SingularValues(a));
  if (values.shape().back() == 0) return JUST(functional::ReduceSum(values, {-1}));
  return JUST(functional::Div(JUST(functional::Select(values, -1, order > 0 ? 0 : -1)),
                              JUST(functional::Select(values, -1, order > 0 ? -1 : 0))));
}

Maybe<Tensor> NamedCond(const Tensor& a, std::string_view p) {
  JUST(CheckSquareMatrices(a, "A"));
  const Tensor norms = JUST(functional::NamedMatrixNorm(a, p));
  return JUST(
      functional::Mul(norms, JUST(functional::NamedMatrixNorm(JUST(functional::Inv(a)), p))));
}

}  // namespace oneflow::functional::impl
