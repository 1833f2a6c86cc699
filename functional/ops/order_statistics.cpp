#include <algorithm>
#include <limits>

#include "functional/autograd/formula_helpers.h"
#include "functional/common/checks.h"
#include "functional/common/line_batches.h"
#include "functional/common/reduction_builder.h"
#include "functional/functional.h"
#include "oneflow/user/kernels/sort/ranks.h"
#include "oneflow/user/kernels/sort/sort.h"

namespace oneflow::functional::impl {
namespace {

using ValuesAndIndices = std::array<Tensor, 2>;

// Each rank's position takes passes of its own over the line, so for more ranks sorting is faster.
constexpr int64_t kMaxSelectedPositions = 16;
// A radix select gives each line a whole block of threads, which a shorter line cannot use.
constexpr int64_t kMinRadixSelectLength = 1024;

// Returns `dim`, wrapped. The slices along it must not be empty.
Maybe<int> DimToRank(const Tensor& input, int32_t dim) {
  const int d = JUST(WrapDim(dim, input.ndim()));
  JUST(CheckOrdered(input.dtype()));
  JUST(CheckNotEmptyAlong(input.shape(), DimSet().set(d), ErrorKind::kIndex));
  return d;
}

Maybe<int> CheckRanks(const Tensor& input, const Tensor& ranks, int32_t dim) {
  JUST(CheckRank(input, "input", 1));
  const int d = JUST(DimToRank(input, dim));
  JUST(CheckSameDevice(input, ranks, "ranks"));
  Shape shape = input.shape();
  if (ranks.ndim() == input.ndim()) shape[d] = ranks.shape()[d];
  CHECK_OR_RETURN(ranks.dtype() == DType::kInt64 && ranks.shape() == shape)
      << Named("ranks") << " must be int64, with the input's shape except along dim";
  return d;
}

Maybe<Tensor> SelectedOnCpu(const Tensor& input, const Tensor& ranks, int dim,
                            bool wants_positions) {
  Tensor output = JUST(Tensor::Empty(ranks.shape(), wants_positions ? DType::kInt64 : input.dtype(),
                                     input.device()));
  if (output.numel() > 0)
    JUST(kernels::SelectRanksOnCpu(input, dim, ranks, wants_positions, output));
  return output;
}

// Returns one rank for each line.
Maybe<Tensor> SameRanks(const Tensor& lines, int dim, int64_t rank) {
  Shape shape = lines.shape();
  shape[dim] = 1;
  return functional::Expand(JUST(functional::NewFull(lines, {}, rank, DType::kInt64)), shape);
}

Maybe<Tensor> MedianRanks(const Tensor& lines, int dim, bool skips_nans) {
  const int64_t length = lines.shape()[dim];
  if (!IsFloat(lines.dtype())) return SameRanks(lines, dim, (length - 1) / 2);
  const Tensor numbers = JUST(functional::CountPresent(lines, {dim}, /*keepdim=*/true));
  if (skips_nans) return functional::ShiftRight(JUST(functional::Sub(numbers, 1)), 1);
  return functional::Where(JUST(functional::Less(numbers, length)), numbers, (length - 1) / 2);
}

// `positions` has size 1 along `dim`.
Maybe<ValuesAndIndices> ElementsAt(const Tensor& input, int dim, bool keepdim,
                                   const Tensor& positions) {
  ValuesAndIndices found{JUST(functional::Gather(input, dim, positions)), positions};
  for (Tensor& each : found) {
    if (!keepdim || input.ndim() == 0) each = JUST(functional::Squeeze(each, {dim}));
  }
  return found;
}

Maybe<ValuesAndIndices> MedianAlong(const Tensor& input, int32_t dim, bool keepdim,
                                    bool skips_nans) {
  const int d = JUST(DimToRank(input, dim));
  const Tensor lines = JUST(functional::AtLeast1d(input));
  return ElementsAt(
      input, d, keepdim,
      JUST(functional::RankedPositions(lines, JUST(MedianRanks(lines, d, skips_nans)), d)));
}

Maybe<Tensor> MedianOfElements(const Tensor& input, bool skips_nans) {
  JUST(CheckOrdered(input.dtype()));
  if (input.numel() == 0 && IsFloat(input.dtype()))
    return functional::NewFull(input, {}, std::numeric_limits<double>::quiet_NaN());
  const Tensor line = JUST(functional::Reshape(input, {input.numel()}));
  JUST(DimToRank(line, 0));
  return functional::Reshape(
      JUST(functional::RankedValues(line, JUST(MedianRanks(line, 0, skips_nans)), 0)), {});
}

// Returns `q` as float64, on the input's device.
Maybe<Tensor> CheckedFractions(const Tensor& input, const Operand& q) {
  CHECK_OR_RETURN(!IsComplex(q.dtype())) << Named("q") << " must be real, but is complex";
  if (q.number() != nullptr) {
    const auto fraction = q.number()->As<double>();
    CHECK_OR_RETURN(0 <= fraction && fraction <= 1)
        << Named("q") << " must be in [0, 1], but got " << fraction;
    return functional::NewFull(input, {}, fraction, DType::kFloat64);
  }
  JUST(CheckRank(*q.tensor(), "q", 0, 1));
  JUST(CheckSameDevice(input, *q.tensor(), "q"));
  Tensor fractions = JUST(functional::ToFloat64(*q.tensor()));
  CHECK_OR_RETURN(JUST(functional::AllEqual(fractions, JUST(functional::Clamp(fractions, 0, 1)))))
      << Named("q") << " must hold numbers in [0, 1]";
  return fractions;
}

// Returns the point at `weight` of the way from `low` to `high`, either of which may be infinite.
Maybe<Tensor> Interpolated(const Tensor& low, const Tensor& high, const Tensor& weight) {
  const Tensor mixed =
      JUST(functional::Add(JUST(functional::Mul(low, JUST(functional::Sub(1, weight)))),
                           JUST(functional::Mul(high, weight))));
  return functional::Where(JUST(functional::IsFinite(JUST(functional::Sub(high, low)))),
                           JUST(functional::Lerp(low, high, weight)),
                           JUST(functional::Where(JUST(functional::Equal(weight, 0)), low, mixed)));
}

// `positions` are fractional ranks.
Maybe<Tensor> ValuesBetweenRanks(const Tensor& lines, int dim, const Tensor& positions,
                                 std::string_view interpolation) {
  const auto values_at = [&](const Tensor& ranks) -> Maybe<Tensor> {
    return functional::RankedValues(lines, JUST(functional::ToInt64(ranks)), dim);
  };
  if (interpolation == "nearest") return values_at(JUST(functional::Round(positions)));
  const Tensor below = JUST(functional::Floor(positions));
  if (interpolation == "lower") return values_at(below);
  const Tensor above = JUST(functional::Ceil(positions));
  if (interpolation == "higher") return values_at(above);
  const Tensor both =
      JUST(functional::ToFloat64(JUST(values_at(JUST(functional::Cat({below, above}, dim))))));
  const int64_t count = positions.shape()[dim];
  const Tensor weight = interpolation == "linear" ? JUST(functional::Sub(positions, below))
                                                  : JUST(functional::NewFull(both, {}, 0.5));
  return functional::ToDType(
      JUST(Interpolated(JUST(functional::Narrow(both, dim, 0, count)),
                        JUST(functional::Narrow(both, dim, count, count)), weight)),
      lines.dtype());
}

Maybe<Tensor> Quantiles(const Tensor& input, const Operand& q, std::optional<int32_t> dim,
                        bool keepdim, std::string_view interpolation, bool skips_nans) {
  CHECK_OR_RETURN(IsFloat(input.dtype()))
      << Named("input") << " must be floating-point, but got " << input.dtype();
  constexpr std::array kInterpolations{"linear", "lower", "higher", "midpoint", "nearest"};
  CHECK_OR_RETURN(std::ranges::count(kInterpolations, interpolation) > 0)
      << Named("interpolation")
      << " must be 'linear', 'lower', 'higher', 'midpoint' or 'nearest', but got '" << interpolation
      << "'";
  const int d = dim.has_value() ? JUST(WrapDim(*dim, input.ndim())) : 0;
  const Tensor fractions = JUST(CheckedFractions(input, q));
  const Tensor lines = dim.has_value() ? JUST(functional::AtLeast1d(input))
                                       : JUST(functional::Reshape(input, {input.numel()}));
  const int64_t length = lines.shape()[d];
  CHECK_GT_OR_RETURN(length, 0) << Named("input") << " must have elements to reduce, but has shape "
                                << ToString(input.shape());

  Shape along(lines.ndim(), 1);
  along[d] = fractions.numel();
  const Tensor numbers = JUST(functional::CountPresent(lines, {d}, /*keepdim=*/true));
  Tensor positions =
      JUST(functional::Mul(JUST(functional::Reshape(fractions, along)),
                           JUST(functional::ClampMin(JUST(functional::Sub(numbers, 1)), 0))));
  if (q.tensor() != nullptr && q.dtype() == DType::kFloat32 && length <= 1 << 20) {
    // As a float32, 0.3 is a little more than 0.3, but of 11 elements it should still name one.
    const Tensor plain = JUST(functional::Detach(positions));
    const Tensor whole = JUST(functional::Round(plain));
    positions = JUST(functional::Add(
        positions,
        JUST(functional::Where(JUST(functional::Equal(JUST(functional::ToFloat32(plain)), whole)),
                               JUST(functional::Sub(whole, plain)), 0))));
  }
  // NaNs come last.
  if (!skips_nans)
    positions =
        JUST(functional::Where(JUST(functional::Less(numbers, length)), length - 1, positions));

  Shape shape = fractions.shape();
  for (int each = 0; each < input.ndim(); ++each) {
    const bool is_reduced = !dim.has_value() || each == d;
    if (!is_reduced || keepdim) shape.push_back(is_reduced ? 1 : input.shape()[each]);
  }
  const Tensor values = JUST(ValuesBetweenRanks(lines, d, positions, interpolation));
  return functional::Reshape(
      JUST(functional::Contiguous(JUST(functional::MoveDim(values, {d}, {0})))), shape);
}

// In a sorted row, the mode ends the first of the longest runs of equal elements.
Maybe<Tensor> ModePositionsOfRows(const Tensor& rows) {
  const auto [sorted, order] = JUST(functional::Sort(rows));
  const Tensor positions = JUST(Positions({rows.shape().back()}, rows));
  const Tensor starts = JUST(functional::Where(
      JUST(functional::NotEqual(sorted, JUST(functional::Roll(sorted, {1}, {-1})))), positions, 0));
  const Tensor runs = JUST(functional::Sub(positions, JUST(functional::CumMax(starts, -1))[0]));
  return functional::Gather(order, -1, JUST(functional::ArgMax(runs, {-1}, /*keepdim=*/true)));
}

}  // namespace

Maybe<Tensor> RankedValues(const Tensor& input, const Tensor& ranks, int32_t dim) {
  const int d = JUST(CheckRanks(input, ranks, dim));
  if (input.device().is_cpu())
    return JUST(SelectedOnCpu(input, ranks, d, /*wants_positions=*/false));
  return JUST(functional::Gather(input, d, JUST(functional::RankedPositions(input, ranks, d))));
}

Maybe<Tensor> RankedPositions(const Tensor& input, const Tensor& ranks, int32_t dim) {
  const int d = JUST(CheckRanks(input, ranks, dim));
  const bool are_few = ranks.shape()[d] <= kMaxSelectedPositions;
  if (ranks.numel() == 0 || (are_few && input.device().is_cpu()))
    return JUST(SelectedOnCpu(input, ranks, d, /*wants_positions=*/true));
  const Tensor valid = JUST(functional::Clamp(ranks, 0, input.shape()[d] - 1));
  if (!are_few || input.shape()[d] < kMinRadixSelectLength)
    return JUST(functional::Gather(JUST(functional::ArgSort(input, d)), d, valid));
  const Tensor by_rank = JUST(functional::Contiguous(JUST(functional::MoveDim(valid, {d}, {0}))));
  const Tensor found =
      JUST(kernels::SelectRanksOnCuda(JUST(functional::MoveDim(input, {d}, {-1})),
                                      JUST(functional::Reshape(by_rank, {ranks.shape()[d], -1}))));
  return JUST(functional::Contiguous(
      JUST(functional::MoveDim(JUST(functional::Reshape(found, by_rank.shape())), {0}, {d}))));
}

Maybe<Tensor> ModePositions(const Tensor& input, int32_t dim) {
  JUST(CheckRank(input, "input", 1));
  const int d = JUST(DimToRank(input, dim));
  return JUST(InBatchesOfLines(
      JUST(functional::Detach(input)), d,
      [d](const Tensor& lines) -> Maybe<Tensor> {
        const Tensor found = JUST(ModePositionsOfRows(JUST(functional::MoveDim(lines, {d}, {-1}))));
        return functional::Contiguous(JUST(functional::MoveDim(found, {-1}, {d})));
      },
      kBatchElements / 4));  // It has many temporaries of int64.
}

Maybe<Tensor> MedianOfAll(const Tensor& input) {
  return JUST(MedianOfElements(input, /*skips_nans=*/false));
}

Maybe<Tensor> NanMedianOfAll(const Tensor& input) {
  return JUST(MedianOfElements(input, /*skips_nans=*/true));
}

Maybe<ValuesAndIndices> Median(const Tensor& input, int32_t dim, bool keepdim) {
  return JUST(MedianAlong(input, dim, keepdim, /*skips_nans=*/false));
}

Maybe<ValuesAndIndices> NanMedian(const Tensor& input, int32_t dim, bool keepdim) {
  return JUST(MedianAlong(input, dim, keepdim, /*skips_nans=*/true));
}

Maybe<Tensor> Quantile(const Tensor& input, const Operand& q, std::optional<int32_t> dim,
                       bool keepdim, std::string_view interpolation) {
  return JUST(Quantiles(input, q, dim, keepdim, interpolation, /*skips_nans=*/false));
}

Maybe<Tensor> NanQuantile(const Tensor& input, const Operand& q, std::optional<int32_t> dim,
                          bool keepdim, std::string_view interpolation) {
  return JUST(Quantiles(input, q, dim, keepdim, interpolation, /*skips_nans=*/true));
}

Maybe<ValuesAndIndices> KthValue(const Tensor& input, int64_t k, int32_t dim, bool keepdim) {
  const int d = JUST(DimToRank(input, dim));
  const Tensor lines = JUST(functional::AtLeast1d(input));
  CHECK_OR_RETURN(1 <= k && k <= lines.shape()[d])
      << Named("k") << " must be in [1, " << lines.shape()[d] << "], but got " << k;
  return JUST(
      ElementsAt(input, d, keepdim,
                 JUST(functional::RankedPositions(lines, JUST(SameRanks(lines, d, k - 1)), d))));
}

Maybe<ValuesAndIndices> Mode(const Tensor& input, int32_t dim, bool keepdim) {
  const int d = JUST(DimToRank(input, dim));
  return JUST(ElementsAt(input, d, keepdim,
                         JUST(functional::ModePositions(JUST(functional::AtLeast1d(input)), d))));
}

}  // namespace oneflow::functional::impl
