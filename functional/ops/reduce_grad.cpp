#include "functional/ops/reduce_grad.h"

#include <cmath>
#include <limits>

#include "functional/autograd/formula_helpers.h"
#include "functional/functional.h"
#include "functional/ops/arithmetic_grad.h"

namespace oneflow::functional {
namespace {

// The product of the elements before each one along `dim`. Requires that there are some.
Maybe<Tensor> ProductsBefore(const Tensor& input, int32_t dim) {
  const Tensor ones = JUST(OnesLike(JUST(Narrow(input, dim, 0, 1))));
  const Tensor all_but_last = JUST(Narrow(input, dim, 0, JUST(SizeAlong(input, dim)) - 1));
  return CumProd(JUST(Cat({ones, all_but_last}, dim)), dim);
}

// Returns value * 2 ^ exponent, for whole numbers in float64. The power is applied as three
// factors, so that each is in range.
Maybe<Tensor> TimesPowerOfTwo(const Tensor& value, const Tensor& exponent) {
  const Tensor whole = JUST(ToInt64(JUST(Clamp(exponent, -3000, 3000))));
  const auto power = [](const Tensor& part) -> Maybe<Tensor> {
    return ViewAsDType(JUST(ShiftLeft(JUST(Add(part, 1023)), 52)), DType::kFloat64);
  };
  const Tensor third = JUST(Div(whole, 3, "trunc"));
  const Tensor factor = JUST(power(third));
  return Mul(JUST(Mul(JUST(Mul(value, factor)), factor)), JUST(power(JUST(Sub(whole, third, 2)))));
}

// For factors that may have overflowed on the way.
Maybe<Tensor> MulWhereZeroWins(const Tensor& a, const Tensor& b) {
  const auto tamed = [](const Tensor& factor, const Tensor& other) -> Maybe<Tensor> {
    return Where(JUST(LogicalAnd(JUST(IsInf(factor)), JUST(Equal(other, 0)))), 0, factor);
  };
  return Mul(JUST(tamed(a, b)), JUST(tamed(b, a)));
}

// The distances from the mean, over the count less the correction. The second pass takes out the
// error that rounding the mean has left.
Maybe<Tensor> ScaledDistances(const Tensor& input, OptionalInt32List dim,
                              std::optional<double> correction) {
  Tensor distances = JUST(InDoubles(input));
  for (int pass = 0; pass < 2; ++pass)
    distances = JUST(Sub(distances, JUST(ReduceMean(distances, dim, /*keepdim=*/true))));
  return Div(distances,
             std::max(JUST(CountAlong(input.shape(), dim)) - correction.value_or(1), 0.0));
}

}  // namespace

Maybe<double> CountAlong(const Shape& shape, OptionalInt32List dim) {
  const DimSet dims = JUST(WrapDims(dim, static_cast<int>(shape.size())));
  double count = 1;
  for (size_t d = 0; d < shape.size(); ++d) count *= dims[d] ? static_cast<double>(shape[d]) : 1;
  return count;
}

Maybe<Tensor> Unreduced(const Tensor& reduced, int ndim, OptionalInt32List dim, bool keepdim) {
  const DimSet dims = JUST(WrapDims(dim, ndim));
  Tensor restored = reduced;
  for (int d = 0; d < ndim && !keepdim; ++d) {
    if (dims[d]) restored = JUST(Unsqueeze(restored, d));
  }
  return restored;
}

Maybe<Tensor> SumGrad(const Tensor& grad, const Shape& shape, OptionalInt32List dim, bool keepdim) {
  return Expand(
      grad.ndim() == 0 ? grad : JUST(Unreduced(grad, static_cast<int>(shape.size()), dim, keepdim)),
      shape);
}

Maybe<Tensor> MeanGrad(const Tensor& grad, const Shape& shape, OptionalInt32List dim,
                       bool keepdim) {
  return SumGrad(JUST(Div(grad, JUST(CountAlong(shape, dim)))), shape, dim, keepdim);
}

Maybe<Tensor> NanMeanGrad(const Tensor& grad, const Tensor& input, OptionalInt32List dim,
                          bool keepdim) {
  const Tensor counts = JUST(Equal(input, input));
  const Tensor count = JUST(ClampMin(JUST(CountNonzero(counts, dim, keepdim)), 1));
  return Where(counts, JUST(Unreduced(JUST(Div(grad, count)), input.ndim(), dim, keepdim)), 0);
}

Maybe<Tensor> ProdGrad(const Tensor& grad, const Tensor& input, OptionalInt32List dim,
                       bool keepdim) {
  if (input.ndim() == 0 || input.numel() == 0) return SumGrad(grad, input.shape(), dim, keepdim);
  // The reduced dimensions become one, which is last.
  const DimSet dims = JUST(WrapDims(dim, input.ndim()));
  PerDim<int32_t> reduced;
  PerDim<int32_t> last;
  for (int d = input.ndim() - 1; d >= 0; --d) {
    if (!dims[d]) continue;
    last.push_back(-1 - static_cast<int32_t>(reduced.size()));
    reduced.push_back(d);
  }
  const Tensor moved = JUST(MoveDim(JUST(InDoubles(input)), reduced, last));
  const auto moved_back = [&](const Tensor& rows) -> Maybe<Tensor> {
    return MoveDim(JUST(Reshape(rows, moved.shape())), last, reduced);
  };
  // Each element is scaled by a power of two, such that the running product stays near 1.
  const Tensor unscaled = JUST(Flatten(moved, last.back()));
  const Tensor logs = JUST(Log2(JUST(Abs(JUST(Detach(unscaled))))));
  const Tensor totals = JUST(Round(JUST(CumSum(JUST(Where(JUST(IsFinite(logs)), logs, 0)), -1))));
  const Tensor total = JUST(Narrow(totals, -1, -1, 1));
  const Tensor zeros = JUST(ZerosLike(total));
  const Tensor earlier = JUST(Narrow(totals, -1, 0, totals.shape().back() - 1));
  const Tensor exponents = JUST(Sub(totals, JUST(Cat({zeros, earlier}, -1))));
  const Tensor rows = JUST(TimesPowerOfTwo(unscaled, JUST(Neg(exponents))));
  const Tensor after = JUST(Flip(JUST(ProductsBefore(JUST(Flip(rows, {-1})), -1)), {-1}));
  const Tensor others = JUST(moved_back(JUST(Mul(JUST(ProductsBefore(rows, -1)), after))));
  return TimesPowerOfTwo(
      JUST(Mul(JUST(Unreduced(grad, input.ndim(), dim, keepdim)), JUST(Conj(others)))),
      JUST(moved_back(JUST(Sub(total, exponents)))));
}

Maybe<Tensor> ExtremumGrad(const Tensor& grad, const Tensor& input, const Tensor& result,
                           OptionalInt32List dim, bool keepdim) {
  const Tensor ties = JUST(LogicalOr(
      JUST(Equal(input, JUST(Unreduced(result, input.ndim(), dim, keepdim)))), JUST(IsNan(input))));
  return Where(ties,
               JUST(Unreduced(JUST(Div(grad, JUST(CountNonzero(ties, dim, keepdim)))), input.ndim(),
                              dim, keepdim)),
               0);
}

Maybe<Tensor> NanExtremumGrad(const Tensor& grad, const Tensor& input, const Tensor& result,
                              OptionalInt32List dim, bool keepdim) {
  const Tensor ties = JUST(Equal(input, JUST(Unreduced(result, input.ndim(), dim, keepdim))));
  const Tensor share = JUST(Div(grad, JUST(ClampMin(JUST(CountNonzero(ties, dim, keepdim)), 1))));
  return Where(ties, JUST(Unreduced(share, input.ndim(), dim, keepdim)), 0);
}

Maybe<Tensor> TiedElementsGrad(const Tensor& grad, const Tensor& input, const Tensor& result) {
  const Tensor ties =
      JUST(Where(JUST(IsNan(result)), JUST(IsNan(input)), JUST(Equal(input, result))));
  return Where(ties, JUST(Div(grad, JUST(CountNonzero(ties)))), 0);
}

Maybe<Tensor> PickedGrad(const Tensor& grad, const Shape& shape, const Tensor& indices,
                         OptionalInt32List dim, bool keepdim) {
  if (grad.numel() == 0) return NewZeros(grad, shape);
  const auto ndim = static_cast<int>(shape.size());
  const DimSet dims = JUST(WrapDims(dim, ndim));
  // On a GPU or across ranks, checking the indices of a scatter would wait.
  if (dims.count() == 1 && !grad.is_global() && grad.device().is_cpu() && ndim > 0) {
    int d = 0;
    while (!dims[d]) ++d;
    return ScatterInPlace(JUST(NewZeros(grad, shape)), d,
                          JUST(Unreduced(indices, ndim, dim, keepdim)),
                          JUST(Unreduced(grad, ndim, dim, keepdim)));
  }
  Shape reduced = shape;
  for (int d = 0; d < ndim; ++d) reduced[d] = dims[d] ? shape[d] : 1;
  const Tensor is_picked =
      JUST(Equal(JUST(Positions(reduced, grad)), JUST(Unreduced(indices, ndim, dim, keepdim))));
  return Where(is_picked, JUST(Unreduced(grad, ndim, dim, keepdim)), 0);
}

Maybe<Tensor> VarGrad(const Tensor& grad, const Tensor& input, OptionalInt32List dim,
                      std::optional<double> correction, bool keepdim) {
  return Mul(JUST(Unreduced(JUST(Mul(JUST(InDoubles(grad)), 2)), input.ndim(), dim, keepdim)),
             JUST(ScaledDistances(input, dim, correction)));
}

Maybe<Tensor> StdGrad(const Tensor& grad, const Tensor& input, const Tensor& result,
                      OptionalInt32List dim, std::optional<double> correction, bool keepdim) {
  // In a narrower dtype, the result has been rounded, and may have overflowed.
  const Tensor deviation =
      JUST(result.dtype() == DType::kFloat64
               ? Unreduced(result, input.ndim(), dim, keepdim)
               : StdCorrected(JUST(InDoubles(input)), dim, correction, /*keepdim=*/true));
  const Tensor slope = JUST(DivOrZero(JUST(ScaledDistances(input, dim, correction)), deviation));
  return Mul(JUST(Unreduced(grad, input.ndim(), dim, keepdim)), slope);
}

Maybe<Tensor> NanVarGrad(const Tensor& grad, const Tensor& input, OptionalInt32List dim,
                         std::optional<double> correction, bool keepdim, bool is_root) {
  const Tensor is_present = JUST(Equal(input, input));
  const Tensor count = JUST(ToFloat64(JUST(CountNonzero(is_present, dim, /*keepdim=*/true))));
  Tensor distances = JUST(Where(is_present, JUST(InDoubles(input)), 0));
  for (int pass = 0; pass < 2; ++pass) {
    const Tensor mean = JUST(DivOrZero(JUST(ReduceSum(distances, dim, /*keepdim=*/true)), count));
    distances = JUST(Where(is_present, JUST(Sub(distances, mean)), 0));
  }
  const Tensor freedom = JUST(ClampMin(JUST(Sub(count, correction.value_or(1))), 0));
  const Tensor divisor =
      is_root
          ? JUST(Mul(JUST(VectorNorm(distances, 2, dim, /*keepdim=*/true)), JUST(Sqrt(freedom))))
          : JUST(Div(freedom, 2));
  const Tensor factor = JUST(DivOrZero(JUST(Unreduced(grad, input.ndim(), dim, keepdim)), divisor));
  return Where(is_present, JUST(Mul(distances, factor)), 0);
}

Maybe<Tensor> NormGrad(const Tensor& grad, const Tensor& input, const Tensor& result, double order,
                       OptionalInt32List dim, bool keepdim) {
  if (order == 0 || input.numel() == 0) return ZerosLike(input);
  if (std::isinf(order)) {
    // The norm of complex numbers may be rounded otherwise than their sizes.
    const Tensor sizes = JUST(Abs(input));
    const Tensor extreme = JUST((order > 0 ? ReduceMax : ReduceMin)(sizes, dim, keepdim));
    return Mul(JUST(ExtremumGrad(grad, sizes, extreme, dim, keepdim)), JUST(Direction(input)));
  }
  const Tensor spread = JUST(Unreduced(grad, input.ndim(), dim, keepdim));
  if (order == 1) return Mul(spread, JUST(Direction(input)));
  // In a narrower dtype, the norm has been rounded, and may have overflowed.
  const Tensor wide = JUST(InDoubles(input));
  const Tensor norm =
      JUST(wide.dtype() == input.dtype() ? Unreduced(result, input.ndim(), dim, keepdim)
                                         : VectorNorm(wide, order, dim, /*keepdim=*/true));
  const Tensor share = JUST(DivOrZero(wide, norm));
  if (order == 2) return Mul(spread, share);
  const Tensor size = JUST(Abs(share));
  return Mul(spread, JUST(Mul(JUST(Direction(share)),
                              JUST(Pow(JUST(Where(JUST(Equal(size, 0)), 1, size)), order - 1)))));
}

Maybe<Tensor> LogSumExpGrad(const Tensor& grad, const Tensor& input, OptionalInt32List dim,
                            bool keepdim) {
  if (input.numel() == 0) return ZerosLike(input);
  // The result itself has lost the digits of the terms, if the elements are large.
  const Tensor wide = JUST(Widened(input));
  const Tensor peak = JUST(ReduceMax(JUST(RealPart(JUST(Detach(wide)))), dim, /*keepdim=*/true));
  const Tensor is_infinite_peak = JUST(LogicalAnd(JUST(IsInf(peak)), JUST(Equal(wide, peak))));
  const Tensor terms = JUST(Exp(JUST(Where(is_infinite_peak, 0, JUST(Sub(wide, peak))))));
  const Tensor shares = JUST(Div(terms, JUST(ReduceSum(terms, dim, /*keepdim=*/true))));
  return Mul(JUST(Unreduced(grad, input.ndim(), dim, keepdim)), JUST(Conj(shares)));
}

Maybe<Tensor> SoftmaxGrad(const Tensor& grad, const Tensor& result, Int32List dim) {
  const Tensor wide = JUST(Widened(grad));
  return Mul(JUST(Sub(wide, JUST(ReduceSum(JUST(Mul(wide, result)), dim, /*keepdim=*/true)))),
             result);
}

Maybe<Tensor> LogSoftmaxGrad(const Tensor& grad, const Tensor& result, Int32List dim) {
  const Tensor shares = JUST(Exp(JUST(Widened(result))));
  return Sub(grad, JUST(Mul(shares, JUST(ReduceSum(grad, dim, /*keepdim=*/true, shares.dtype())))));
}

// It is the product before each element times s, where s[i] = grad[i] + x[i + 1] * s[i + 1]. That
// recurrence is solved by doubling its reach, which divides by nothing.
Maybe<Tensor> CumProdGrad(const Tensor& grad, const Tensor& input, int32_t dim) {
  if (input.ndim() == 0 || input.numel() == 0) return grad;
  const Tensor x = JUST(Conj(JUST(InDoubles(input))));
  const int64_t length = JUST(SizeAlong(x, dim));
  const auto shifted = [&](const Tensor& line, int64_t steps) -> Maybe<Tensor> {
    const Tensor rest = JUST(Narrow(line, dim, steps, length - steps));
    const Tensor zeros = JUST(ZerosLike(JUST(Narrow(line, dim, 0, steps))));
    return Cat({rest, zeros}, dim);
  };
  Tensor sums = JUST(InDoubles(grad));
  Tensor factors = JUST(shifted(x, 1));
  for (int64_t reach = 1; reach < length; reach *= 2) {
    sums = JUST(Add(sums, JUST(MulWhereZeroWins(factors, JUST(shifted(sums, reach))))));
    factors = JUST(MulWhereZeroWins(factors, JUST(shifted(factors, reach))));
  }
  return MulWhereZeroWins(JUST(ProductsBefore(x, dim)), sums);
}

// It is the sum of grad[j] * exp(x[i] - result[j]) over j >= i. The positive and the negative terms
// are each summed as logarithms, so that nothing overflows.
Maybe<Tensor> LogCumSumExpGrad(const Tensor& grad, const Tensor& input, int32_t dim) {
  constexpr double kLowest = std::numeric_limits<double>::lowest();
  const Tensor wide = JUST(InDoubles(input));
  const Tensor x = JUST(ClampMin(wide, kLowest));
  const Tensor result = JUST(LogCumSumExp(x, dim));
  const Tensor logs = JUST(Sub(
      JUST(Log(JUST(Abs(JUST(Where(JUST(Equal(grad, 0)), 1, JUST(InDoubles(grad)))))))), result));
  const auto sum_unless = [&](const Tensor& is_left_out) -> Maybe<Tensor> {
    const Tensor terms = JUST(Flip(JUST(Where(is_left_out, kLowest, logs)), {dim}));
    return Exp(JUST(Add(JUST(Flip(JUST(LogCumSumExp(terms, dim)), {dim})), x)));
  };
  const Tensor sums = JUST(Sub(JUST(sum_unless(JUST(LessEqual(grad, 0)))),
                               JUST(sum_unless(JUST(GreaterEqual(grad, 0))))));
  return Where(JUST(IsNegInf(wide)), 0, sums);
}

}  // namespace oneflow::functional
