#include <algorithm>

#include "functional/autograd/formula_helpers.h"
#include "functional/autograd/history.h"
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

Maybe<Tensor> WeightedMeans(const Tensor& rows, const Tensor& shares) {
  return functional::MatMul(
      rows, JUST(functional::Reshape(JUST(functional::ToDType(shares, rows.dtype())),
                                     {rows.shape()[1], 1})));
}

// Returns the rows' distances from their means, which `shares` weigh if given. Those add up to 1.
// The rows are overwritten if they are a copy of `input`. The shares get no gradient.
Maybe<Tensor> Centered(const Tensor& input, Tensor rows, const std::optional<Tensor>& shares) {
  // The second pass takes out the error that rounding the mean has left.
  for (int pass = 0; pass < 2; ++pass) {
    const Tensor means = shares.has_value()
                             ? JUST(WeightedMeans(rows, JUST(functional::Detach(*shares))))
                             : JUST(functional::ReduceMean(rows, {1}, /*keepdim=*/true));
    rows = pass == 0 && rows.dtype() == input.dtype() ? JUST(functional::Sub(rows, means))
                                                      : JUST(functional::SubInPlace(rows, means));
  }
  return rows;
}

// Returns the weighted sums of the products of the rows.
Maybe<Tensor> ScatterMatrix(const Tensor& rows, const std::optional<Tensor>& weights) {
  return functional::MatMul(weights.has_value() ? JUST(functional::Mul(rows, *weights)) : rows,
                            JUST(functional::AdjointMatrices(rows)));
}

}  // namespace

Maybe<Tensor> Cov(const Tensor& input, int64_t correction, const std::optional<Tensor>& fweights,
                  const std::optional<Tensor>& aweights) {
  const Tensor rows = JUST(VariablesOf(input));
  DType dtype = CovarianceDType(input.dtype());
  if (aweights.has_value()) dtype = PromoteTypes(dtype, aweights->dtype());
  const auto finished = [&](const Tensor& covariance) -> Maybe<Tensor> {
    return functional::Squeeze(JUST(functional::ToDType(covariance, dtype)));
  };
  const auto count = static_cast<double>(rows.shape()[1]);
  if (!fweights.has_value() && !aweights.has_value()) {
    const Tensor scatter = JUST(ScatterMatrix(JUST(Centered(input, rows, {})), {}));
    return JUST(finished(JUST(
        functional::DivInPlace(scatter, std::max(count - static_cast<double>(correction), 0.0)))));
  }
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
  const Tensor freedom = JUST(functional::ClampMin(JUST(functional::Sub(1, lost)), 0));
  const Tensor centered = JUST(Centered(input, rows, shares));
  // Dividing the weights is cheaper, but would not give the infinities of a division by 0.
  const Tensor scatter =
      JUST(IsAllTrue(freedom))
          ? JUST(ScatterMatrix(centered, JUST(functional::Div(shares, freedom))))
          : JUST(functional::Div(JUST(ScatterMatrix(centered, shares)), freedom));
  if (autograd::RequiresGrad(shares) && JUST(IsAllTrue(freedom))) {
    // The means move with the shares. This term is 0, and gives the second derivatives of that.
    const Tensor means = JUST(WeightedMeans(centered, shares));
    const Tensor drift = JUST(functional::Sub(means, JUST(functional::Detach(means))));
    JUST(functional::AddCMulInPlace(scatter, JUST(functional::Div(drift, freedom)),
                                    JUST(functional::AdjointMatrices(drift)), -1));
  }
  return JUST(finished(scatter));
}

Maybe<Tensor> CorrCoef(const Tensor& input) {
  Tensor rows = JUST(VariablesOf(input));
  // Without observations every coefficient is 0 / 0, as it is for a single one.
  if (rows.shape()[1] == 0) rows = JUST(functional::ConstantPad(rows, {0, 1}));
  const Tensor centered = JUST(Centered(input, rows, {}));
  const Tensor directions = JUST(
      functional::Div(centered, JUST(functional::VectorNorm(centered, 2, {1}, /*keepdim=*/true))));
  const Tensor cosines = JUST(
      functional::ToDType(JUST(ScatterMatrix(directions, {})), CovarianceDType(input.dtype())));
  // Rounding may have left them a little outside their range.
  const Tensor clamped = IsComplex(cosines.dtype())
                             ? JUST(functional::ViewAsComplex(JUST(functional::Clamp(
                                   JUST(functional::ViewAsReal(cosines)), -1, 1))))
                             : JUST(functional::Clamp(cosines, -1, 1));
  return JUST(functional::Squeeze(clamped));
}

}  // namespace oneflow::functional::impl
