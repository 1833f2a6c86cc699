#include <algorithm>

#include "functional/autograd/formula_helpers.h"
#include "functional/common/checks.h"
#include "functional/functional.h"

namespace oneflow::functional::impl {
namespace {

DType CovarianceDType(DType input) { return IsIntegerOrBool(input) ? DefaultFloat() : input; }

// Returns the rows to compute on. In 64 bits, the products of narrower elements stay in range.
Maybe<Tensor> VariablesOf(const Tensor& input) {
  JUST(CheckRank(input, "input", 0, 2));
  CHECK_NE_OR_RETURN(input.dtype(), DType::kBool)
      << Named("input") << " must hold numbers, but got bool";
  return functional::AtLeast2d(JUST(InDoubles(input)));
}

// Returns them as float64.
Maybe<Tensor> CheckedWeights(const Tensor& rows, const Tensor& weights, DTypeCategory category,
                             const char* name) {
  JUST(CheckRank(weights, name, 0, 1));
  JUST(CheckSameDevice(rows, weights, name));
  CHECK_OR_RETURN(CategoryOf(weights.dtype()) == category)
      << Named(name) << " must "
      << (category == DTypeCategory::kFloat ? "be floating-point" : "hold integers") << ", but got "
      << weights.dtype();
  CHECK_EQ_OR_RETURN(weights.numel(), rows.shape()[1])
      << Named(name) << " must have an element for each of the " << rows.shape()[1]
      << " observations, but has " << weights.numel();
  CHECK_OR_RETURN(JUST(functional::AllEqual(weights, JUST(functional::ClampMin(weights, 0)))))
      << Named(name) << " must hold no negative number and no NaN";
  return functional::ToFloat64(weights);
}

// Returns the weighted sums of the products of the rows' distances from their means. `shares` add
// up to 1. The second pass takes out the error that rounding the mean has left.
Maybe<Tensor> ScatterMatrix(Tensor rows, const std::optional<Tensor>& shares) {
  for (int pass = 0; pass < 2; ++pass) {
    const Tensor mean = shares.has_value()
                            ? JUST(functional::ReduceSum(JUST(functional::Mul(rows, *shares)), {1},
                                                         /*keepdim=*/true))
                            : JUST(functional::ReduceMean(rows, {1}, /*keepdim=*/true));
    rows = pass == 0 || shares.has_value() ? JUST(functional::Sub(rows, mean))
                                           : JUST(functional::SubInPlace(rows, mean));
  }
  return functional::MatMul(shares.has_value() ? JUST(functional::Mul(rows, *shares)) : rows,
                            JUST(functional::AdjointMatrices(rows)));
}

}  // namespace

Maybe<Tensor> Cov(const Tensor& input, int64_t correction, const std::optional<Tensor>& fweights,
                  const std::optional<Tensor>& aweights) {
  const Tensor rows = JUST(VariablesOf(input));
  DType dtype = CovarianceDType(input.dtype());
  if (aweights.has_value()) dtype = PromoteTypes(dtype, aweights->dtype());
  const auto finished = [&](const Tensor& scatter, const Operand& divisor) -> Maybe<Tensor> {
    return functional::Squeeze(
        JUST(functional::ToDType(JUST(functional::Div(scatter, divisor)), dtype)));
  };
  const auto count = static_cast<double>(rows.shape()[1]);
  if (!fweights.has_value() && !aweights.has_value())
    return JUST(finished(JUST(ScatterMatrix(rows, std::nullopt)),
                         std::max(count - static_cast<double>(correction), 0.0)));
  const Tensor one = JUST(functional::NewOnes(rows, {}, DType::kFloat64));
  const Tensor repeats =
      fweights.has_value()
          ? JUST(CheckedWeights(rows, *fweights, DTypeCategory::kInteger, "fweights"))
          : one;
  const Tensor importance =
      aweights.has_value()
          ? JUST(CheckedWeights(rows, *aweights, DTypeCategory::kFloat, "aweights"))
          : one;
  const Tensor weights = JUST(functional::Mul(repeats, importance));
  const Tensor total = JUST(functional::ReduceSum(weights));
  CHECK_OR_RETURN(JUST(functional::Item(total)).As<double>() != 0)
      << Named(fweights.has_value() ? "fweights" : "aweights") << " must not make every weight 0";
  const Tensor shares = JUST(functional::Div(weights, total));
  const Tensor lost = JUST(functional::Div(
      JUST(functional::Mul(JUST(functional::ReduceSum(JUST(functional::Mul(shares, importance)))),
                           correction)),
      total));
  return JUST(finished(JUST(ScatterMatrix(rows, shares)),
                       JUST(functional::ClampMin(JUST(functional::Sub(1, lost)), 0))));
}

Maybe<Tensor> CorrCoef(const Tensor& input) {
  const Tensor scatter = JUST(ScatterMatrix(JUST(VariablesOf(input)), std::nullopt));
  const Tensor lengths =
      JUST(functional::Sqrt(JUST(functional::RealPart(JUST(functional::Diagonal(scatter))))));
  const Tensor cosines = JUST(functional::Div(
      JUST(functional::Div(scatter, JUST(functional::Unsqueeze(lengths, 1)))), lengths));
  // Rounding may have left them a little outside their range.
  const Tensor clamped = IsComplex(cosines.dtype())
                             ? JUST(functional::ViewAsComplex(JUST(functional::Clamp(
                                   JUST(functional::ViewAsReal(cosines)), -1, 1))))
                             : JUST(functional::Clamp(cosines, -1, 1));
  return JUST(
      functional::Squeeze(JUST(functional::ToDType(clamped, CovarianceDType(input.dtype())))));
}

}  // namespace oneflow::functional::impl
