#include <algorithm>
#include <cmath>
#include <limits>

#include "functional/common/checks.h"
#include "functional/common/line_batches.h"
#include "functional/functional.h"
#include "oneflow/user/kernels/index/histogram.h"
#include "oneflow/user/kernels/statistics/bins.h"

namespace oneflow::functional::impl {
namespace {

// `range` names the parameters that give `low` and `high`. Without those, it is the input's own.
Maybe<kernels::EqualBins> EqualBinsOf(const Tensor& input, int64_t bins, std::optional<double> low,
                                      std::optional<double> high, const char* range) {
  JUST(CheckFloat(input.dtype()));
  CHECK_OR_RETURN(1 <= bins && bins <= kernels::kMaxBins)
      << Named("bins") << " must be in [1, " << kernels::kMaxBins << "], but got " << bins;
  kernels::EqualBins equal{PromoteTypes(input.dtype(), DType::kFloat32), low.value_or(0),
                           high.value_or(1), bins};
  if (!low.has_value() && input.numel() > 0) {
    const auto [least, most] = JUST(functional::ReduceMinAndMax(input));
    equal.low = JUST(functional::Item(least)).As<double>();
    equal.high = JUST(functional::Item(most)).As<double>();
    CHECK_OR_RETURN(std::isfinite(equal.low) && std::isfinite(equal.high))
        << Named("input") << " holds a NaN or an infinity, so give " << range;
  }
  const double largest = equal.dtype == DType::kFloat32 ? std::numeric_limits<float>::max()
                                                        : std::numeric_limits<double>::max();
  CHECK_OR_RETURN(-largest <= equal.low && equal.low <= equal.high && equal.high <= largest)
      << range << " must be finite and in order, but got " << Given(equal.low) << " and "
      << Given(equal.high);
  return equal;
}

// A range of one number grows by `margin` on each side, and by enough to have two different ends.
void WidenIfEmpty(kernels::EqualBins& bins, double margin) {
  if (bins.low == bins.high) {
    bins.low -= margin;
    bins.high += margin;
  }
  if (bins.dtype == DType::kFloat32 &&
      static_cast<float>(bins.low) == static_cast<float>(bins.high))
    bins.dtype = DType::kFloat64;
  if (bins.low == bins.high) {
    bins.low = std::nextafter(bins.low, std::numeric_limits<double>::lowest());
    bins.high = std::nextafter(bins.high, std::numeric_limits<double>::max());
  }
}

Maybe<void> CheckWeight(const Tensor& input, const std::optional<Tensor>& weight) {
  if (!weight.has_value()) return Ok();
  JUST(CheckSameDevice(input, *weight, "weight"));
  JUST(CheckSameDType(input, *weight, "weight"));
  CHECK_OR_RETURN(weight->shape() == input.shape())
      << Named("weight") << " must have the input's shape, " << ToString(input.shape())
      << ", but got " << ToString(weight->shape());
  return Ok();
}

// `find` gives the bin of each element of a vector, or `count` for one that is in none.
Maybe<Tensor> TotalsInBins(const Tensor& input, int64_t count, const std::optional<Tensor>& weight,
                           absl::FunctionRef<Maybe<Tensor>(const Tensor&)> find) {
  const Tensor totals = JUST(functional::NewZeros(
      input, {count + 1}, weight.has_value() ? DType::kFloat64 : DType::kInt64));
  const Tensor elements = JUST(functional::Reshape(input, {input.numel()}));
  const Tensor weights =
      weight.has_value() ? JUST(functional::Reshape(*weight, {input.numel()})) : elements;
  const int64_t step = input.device().is_cpu() ? std::max(kBatchElements, count) : input.numel();
  for (int64_t start = 0; start < input.numel(); start += step) {
    const int64_t size = std::min(step, input.numel() - start);
    std::optional<Tensor> terms;
    if (weight.has_value()) terms = JUST(functional::Narrow(weights, 0, start, size));
    JUST(kernels::AddToBins(JUST(find(JUST(functional::Narrow(elements, 0, start, size)))), terms,
                            totals));
  }
  return functional::Narrow(totals, 0, 0, count);
}

Maybe<std::array<Tensor, 2>> FinishedHistogram(Tensor totals, const Tensor& edges, bool density) {
  if (density) {
    totals = JUST(functional::ToFloat64(totals));
    totals =
        JUST(functional::Div(JUST(functional::Div(totals, JUST(functional::ReduceSum(totals)))),
                             JUST(functional::Diff(JUST(functional::ToFloat64(edges))))));
  }
  const Tensor hist = JUST(functional::ToDType(totals, edges.dtype()));
  return std::array{hist, edges};
}

}  // namespace

Maybe<Tensor> HistC(const Tensor& input, int64_t bins, double min, double max) {
  const bool is_given = min != max || input.numel() == 0;
  kernels::EqualBins equal =
      JUST(EqualBinsOf(input, bins, is_given ? std::optional(min) : std::nullopt,
                       is_given ? std::optional(max) : std::nullopt, "min and max"));
  WidenIfEmpty(equal, 1);
  return JUST(functional::ToDType(JUST(kernels::CountInBins(input, equal)), input.dtype()));
}

Maybe<std::array<Tensor, 2>> HistogramOfRange(const Tensor& input, int64_t bins,
                                              std::optional<double> low, std::optional<double> high,
                                              const std::optional<Tensor>& weight, bool density) {
  kernels::EqualBins equal = JUST(EqualBinsOf(input, bins, low, high, "range"));
  JUST(CheckWeight(input, weight));
  WidenIfEmpty(equal, 0.5);
  const Tensor edges =
      JUST(functional::Linspace(equal.low, equal.high, bins + 1, input.dtype(), input.device()));
  equal.edges = JUST(functional::ToDType(edges, equal.dtype));
  const auto find = [&](const Tensor& elements) { return kernels::FindBins(elements, equal); };
  const Tensor totals = JUST(weight.has_value() ? TotalsInBins(input, bins, weight, find)
                                                : kernels::CountInBins(input, equal));
  return JUST(FinishedHistogram(totals, edges, density));
}

Maybe<std::array<Tensor, 2>> HistogramAtEdges(const Tensor& input, const Tensor& bins,
                                              const std::optional<Tensor>& weight, bool density) {
  JUST(CheckFloat(input.dtype()));
  JUST(CheckSameDevice(input, bins, "bins"));
  JUST(CheckSameDType(input, bins, "bins"));
  JUST(CheckRank(bins, "bins", 1, 1));
  JUST(CheckWeight(input, weight));
  const int64_t count = bins.numel() - 1;
  CHECK_GE_OR_RETURN(count, 1) << Named("bins") << " must have at least two edges, but has "
                               << bins.numel();
  const Tensor lower = JUST(functional::Narrow(bins, 0, 0, count));
  CHECK_OR_RETURN(JUST(functional::Item(JUST(functional::ReduceAll(JUST(functional::LessEqual(
                           lower, JUST(functional::Narrow(bins, 0, 1, count))))))))
                      .As<int64_t>() != 0)
      << Named("bins") << " must be in increasing order, without NaNs";
  const auto find = [&](const Tensor& elements) -> Maybe<Tensor> {
    const Tensor found = JUST(functional::SubInPlace(
        JUST(functional::Bucketize(elements, lower, /*out_int32=*/false, /*right=*/true)), 1));
    const Tensor is_inside = JUST(functional::LogicalAnd(
        JUST(functional::GreaterEqual(found, 0)),
        JUST(functional::LessEqual(elements, JUST(functional::Select(bins, 0, count))))));
    return functional::MaskedFillInPlace(found, JUST(functional::LogicalNot(is_inside)), count);
  };
  return JUST(FinishedHistogram(JUST(TotalsInBins(input, count, weight, find)),
                                JUST(functional::Clone(bins)), density));
}

}  // namespace oneflow::functional::impl
