#include "functional/common/exact_reductions.h"

#include <algorithm>
#include <limits>

#include "functional/arithmetic.yaml.h"
#include "functional/bitwise.yaml.h"
#include "functional/common/reduction_builder.h"
#include "functional/convert.yaml.h"
#include "functional/selection.yaml.h"
#include "functional/unary.yaml.h"
#include "functional/view.yaml.h"

namespace oneflow::functional {
namespace {

using kernels::Reduction;

Reduction ExactTwin(Reduction kind) {
  return kind == Reduction::kSum ? Reduction::kExactSum : Reduction::kExactNanSum;
}

Maybe<Tensor> SumKeepingDims(const Tensor& wide, DimSet dims) {
  return ExactSum(Reduction::kSum, wide, dims, /*keepdim=*/true, DType::kFloat64);
}

// A new float64 tensor that equals the input divided by `scale`, and whose squares are in range.
struct ScaledCopy {
  Tensor values;
  Operand scale;  // A power of two, for each result.
};

Maybe<ScaledCopy> ScaleDown(const Tensor& input, DimSet dims) {
  if (input.dtype() != DType::kFloat64) return ScaledCopy{JUST(ToFloat64(input)), 1.0};
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  const Tensor largest = JUST(ReductionBuilder(input, dims, /*keepdim=*/true)
                                  .With(kInfinity)
                                  .First(Reduction::kQuickNorm, DType::kFloat64));
  // The bits of infinity are those of the exponent field.
  const Tensor exponent = JUST(
      BitwiseAnd(JUST(ViewAsDType(largest, DType::kInt64)), std::bit_cast<int64_t>(kInfinity)));
  const Tensor scale =
      JUST(Clamp(JUST(ViewAsDType(exponent, DType::kFloat64)), 0x1p-1022, 0x1p1023));
  const Tensor values = JUST(Div(input, scale));
  return ScaledCopy{values, scale};
}

// Converts results that have kept their dimensions to `dtype`. A sum of one element then drops the
// dimensions if need be, and gives a NaN the same bits on every device.
Maybe<Tensor> AsResult(const Tensor& wide, DimSet dims, bool keepdim, DType dtype) {
  return ExactSum(Reduction::kSum, wide, dims, keepdim, dtype);
}

}  // namespace

Maybe<Tensor> ExactSum(Reduction kind, const Tensor& input, DimSet dims, bool keepdim,
                       DType dtype) {
  const Tensor terms = input.dtype() == dtype ? input : JUST(ToDType(input, dtype));
  return ReductionBuilder(terms, dims, keepdim).First(ExactTwin(kind), dtype);
}

Maybe<Tensor> ExactMean(Reduction kind, const Tensor& input, DimSet dims, bool keepdim,
                        DType dtype) {
  const Tensor terms = input.dtype() == dtype ? input : JUST(ToDType(input, dtype));
  return ReductionBuilder(terms, dims, keepdim).Second(ExactTwin(kind), dtype);
}

Maybe<Tensor> ReproducibleVariance(Reduction kind, const Tensor& input, DimSet dims, bool keepdim,
                                   double correction) {
  const ScaledCopy scaled = JUST(ScaleDown(input, dims));
  const Tensor& terms = scaled.values;
  const Tensor mean =
      JUST(ExactMean(Reduction::kSum, terms, dims, /*keepdim=*/true, DType::kFloat64));
  const int64_t elements_per_result = input.numel() / mean.numel();
  const auto count = static_cast<double>(elements_per_result);
  JUST(SubInPlace(terms, mean));
  // The sum of the deviations makes up for the rounding of the mean (the corrected two-pass
  // algorithm). For narrower elements, that rounding is too small to matter.
  Operand excess = 0.0;
  if (input.dtype() == DType::kFloat64) {
    const Tensor drift = JUST(SumKeepingDims(terms, dims));
    excess = JUST(Div(JUST(Mul(drift, drift)), count));
  }
  const Tensor squares = JUST(SumKeepingDims(JUST(MulInPlace(terms, terms)), dims));
  const Tensor corrected = JUST(Sub(squares, excess));
  const Tensor variance =
      JUST(Div(JUST(ClampMin(corrected, 0.0)), std::max(count - correction, 0.0)));
  const Tensor factor =
      JUST(kind == Reduction::kDeviation ? Sqrt(variance) : Mul(variance, scaled.scale));
  return AsResult(JUST(Mul(factor, scaled.scale)), dims, keepdim, input.dtype());
}

Maybe<Tensor> ReproducibleNorm(double order, const Tensor& input, DimSet dims, bool keepdim,
                               DType dtype) {
  if (order == 1) return ExactSum(Reduction::kSum, JUST(Abs(input)), dims, keepdim, dtype);
  const ScaledCopy scaled = JUST(ScaleDown(input, dims));
  const Tensor squares = JUST(SumKeepingDims(JUST(MulInPlace(scaled.values, scaled.values)), dims));
  return AsResult(JUST(Mul(JUST(Sqrt(squares)), scaled.scale)), dims, keepdim, dtype);
}

}  // namespace oneflow::functional
