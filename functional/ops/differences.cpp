#include <algorithm>

#include "functional/autograd/formula_helpers.h"
#include "functional/common/checks.h"
#include "functional/common/line_batches.h"
#include "functional/common/type_promotion.h"
#include "functional/functional.h"
#include "functional/ops/differences_grad.h"
#include "oneflow/user/kernels/scan/trapezoids.h"

namespace oneflow::functional::impl {
namespace {

// The elements of each line but for the first `front` and the last `back`.
Maybe<Tensor> Trimmed(const Tensor& lines, int dim, int64_t front, int64_t back) {
  const int64_t size = lines.shape()[dim];
  return functional::Narrow(lines, dim, std::min(front, size),
                            std::max<int64_t>(size - front - back, 0));
}

// Reshapes a vector to lie along `dim` of a tensor with `ndim` dimensions.
Maybe<Tensor> LaidAlong(const Tensor& vector, int dim, int ndim) {
  Shape shape(ndim, 1);
  shape[dim] = vector.numel();
  return functional::Reshape(vector, shape);
}

Maybe<Tensor> AreaByKernel(const Tensor& y, const Tensor& x, double scale, int dim,
                           bool is_running) {
  const Tensor heights = JUST(functional::MoveDim(y, {dim}, {-1}));
  const Tensor points = x.ndim() == 1 ? x : JUST(functional::MoveDim(x, {dim}, {-1}));
  Shape shape(heights.shape().begin(), heights.shape().end() - 1);
  if (is_running) shape.push_back(y.shape()[dim] - 1);
  Tensor areas = JUST(functional::NewEmpty(y, shape));
  JUST(kernels::SumTrapezoids(heights, points, scale, is_running, areas));
  if (!is_running) return areas;
  return functional::Contiguous(JUST(functional::MoveDim(areas, {-1}, {dim})));
}

// Adds up the trapezoids under a curve in 64 bits, and with `is_running` returns each partial sum.
Maybe<Tensor> AreaUnder(const Tensor& y, const std::optional<Tensor>& x, const Scalar& dx,
                        int32_t dim, bool is_running) {
  JUST(CheckRank(y, "y", 1));
  const int d = JUST(WrapDim(dim, y.ndim()));
  CHECK_OR_RETURN(y.dtype() != DType::kBool && (!x.has_value() || x->dtype() != DType::kBool))
      << Error::NotImplementedError() << Named("y") << " and " << Named("x")
      << " must hold numbers, not bools";
  const Operand width = dx;
  const Operand heights = y;
  DType dtype = ResultDType({&heights, &width});
  TensorTuple curves = {y};
  if (x.has_value()) {
    JUST(CheckRank(*x, "x", 1, y.ndim()));
    JUST(CheckSameDevice(y, *x, "x"));
    curves.push_back(JUST(AlignedPoints(*x, d, y.ndim())));
    CHECK_EQ_OR_RETURN(curves[1].shape()[d], y.shape()[d])
        << Named("x") << " must have a point for each of the " << y.shape()[d]
        << " values along dim, but has shape " << ToString(x->shape());
    JUST_MSG(BroadcastShapes(y.shape(), curves[1].shape()), Named("x") << " does not fit y");
    if (HasTrapezoidKernel(y, *x, d)) return AreaByKernel(y, *x, 1, d, is_running);
    dtype = PromoteTypes(y.dtype(), x->dtype());
  } else if (const std::optional<Tensor> steps = JUST(StepsForKernel(y, y.shape()[d], dx))) {
    return AreaByKernel(y, *steps, dx.As<double>(), d, is_running);
  }
  const Tensor sums = JUST(InBatches(curves, d, [&](TensorSpan lines) -> Maybe<TensorTuple> {
    const Tensor sides = JUST(SumsOfNeighbors(JUST(InDoubles(lines[0])), d));
    const Tensor widths = JUST(
        x.has_value() ? functional::Diff(JUST(InDoubles(lines[1])), 1, d)
                      : functional::Mul(JUST(functional::NewOnes(sides, {}, DType::kFloat64)), dx));
    // Twice an area may overflow only if it came from 64 bits. Otherwise the sums are halved.
    const bool halves_first = SizeOf(RealDType(dtype)) == 8;
    const Tensor areas =
        JUST(functional::Mul(sides, halves_first ? JUST(functional::Mul(widths, 0.5)) : widths));
    const Tensor totals = JUST(is_running ? functional::CumSum(areas, d)
                                          : functional::ReduceSum(areas, {d}, /*keepdim=*/true));
    if (!halves_first) JUST(functional::MulInPlace(totals, 0.5));
    return TensorTuple{JUST(functional::ToDType(totals, FloatingDType(dtype)))};
  }))[0];
  return is_running ? sums : JUST(functional::Squeeze(sums, {d}));
}

}  // namespace

Maybe<Tensor> Diff(const Tensor& input, int64_t n, int32_t dim,
                   const std::optional<Tensor>& prepend, const std::optional<Tensor>& append) {
  JUST(CheckRank(input, "input", 1));
  const int d = JUST(WrapDim(dim, input.ndim()));
  CHECK_GE_OR_RETURN(n, 0) << Named("n") << " must not be negative, but got " << n;
  if (n == 0) return JUST(functional::Clone(input));
  TensorTuple parts = {input};
  if (prepend.has_value()) parts.insert(parts.begin(), *prepend);
  if (append.has_value()) parts.push_back(*append);
  Tensor values = parts.size() == 1 ? input
                                    : JUST_MSG(functional::Cat(parts, d),
                                               Named("prepend") << " and " << Named("append")
                                                                << " must fit " << Named("input"));
  const DType dtype = values.dtype();
  const int64_t length = std::max<int64_t>(values.shape()[d] - n, 0);
  if (length == 0 || values.numel() == 0)
    return JUST(functional::Clone(JUST(functional::Narrow(values, d, 0, length))));
  if (n > 1 && IsFloat(dtype)) values = JUST(Widened(values));
  while (values.shape()[d] > length) {
    const Tensor later = JUST(functional::Narrow(values, d, 1, values.shape()[d] - 1));
    const Tensor earlier = JUST(functional::Narrow(values, d, 0, values.shape()[d] - 1));
    values = JUST(dtype == DType::kBool ? functional::NotEqual(later, earlier)
                                        : functional::Sub(later, earlier));
  }
  return JUST(functional::ToDType(values, dtype));
}

Maybe<Tensor> Trace(const Tensor& input) {
  JUST(CheckRank(input, "input", 2, 2));
  return JUST(functional::ReduceSum(JUST(functional::Diagonal(input))));
}

Maybe<Tensor> Trapezoid(const Tensor& y, Scalar dx, int32_t dim) {
  const int d = JUST(WrapDim(dim, y.ndim()));
  if (!IsFloat(y.dtype()) || dx.category() == DTypeCategory::kComplex || y.ndim() == 0 ||
      y.shape()[d] < 3)
    return JUST(AreaUnder(y, std::nullopt, dx, dim, /*is_running=*/false));
  // With even steps, each inner point counts once and each end half, so one sum is enough.
  const auto inner_sum = [&](DType dtype) -> Maybe<Tensor> {
    return functional::ReduceSum(JUST(functional::Narrow(y, d, 1, y.shape()[d] - 2)), {d},
                                 /*keepdim=*/false, dtype);
  };
  // A sum in float32 is quicker, but may overflow where the area does not.
  const bool tries_narrow = y.dtype() == DType::kFloat32 && y.device().is_cpu();
  Tensor inner = JUST(inner_sum(tries_narrow ? DType::kFloat32 : DType::kFloat64));
  if (tries_narrow)
    inner = JUST(JUST(HasFiniteSum(inner)) ? InDoubles(inner) : inner_sum(DType::kFloat64));
  const Tensor first = JUST(InDoubles(JUST(functional::Select(y, d, 0))));
  const Tensor ends =
      JUST(functional::Add(first, JUST(InDoubles(JUST(functional::Select(y, d, -1))))));
  return JUST(functional::ToDType(
      JUST(functional::Mul(JUST(functional::Add(inner, ends, 0.5)), dx)), y.dtype()));
}

Maybe<Tensor> TrapezoidAt(const Tensor& y, const Tensor& x, int32_t dim) {
  return JUST(AreaUnder(y, x, 1, dim, /*is_running=*/false));
}

Maybe<Tensor> CumulativeTrapezoid(const Tensor& y, Scalar dx, int32_t dim) {
  return JUST(AreaUnder(y, std::nullopt, dx, dim, /*is_running=*/true));
}

Maybe<Tensor> CumulativeTrapezoidAt(const Tensor& y, const Tensor& x, int32_t dim) {
  return JUST(AreaUnder(y, x, 1, dim, /*is_running=*/true));
}

Maybe<Tensor> Slopes(const Tensor& input, const Operand& spacing, int32_t dim, int64_t edge_order) {
  JUST(CheckRank(input, "input", 1));
  const int d = JUST(WrapDim(dim, input.ndim()));
  const int64_t size = input.shape()[d];
  CHECK_OR_RETURN(edge_order == 1 || edge_order == 2)
      << Named("edge_order") << " must be 1 or 2, but got " << edge_order;
  CHECK_GT_OR_RETURN(size, edge_order) << Named("input") << " must have more than " << edge_order
                                       << " elements along dimension " << d << ", but has " << size;
  const Operand values = input;
  const DType dtype = FloatingDType(ResultDType({&values, &spacing}));
  const Tensor* const points = spacing.tensor();
  CHECK_OR_RETURN(points == nullptr || points->ndim() == 0 || points->shape() == Shape{size})
      << Named("spacing") << " must be a number, or a vector of " << size
      << " coordinates, but got " << *points;
  const Tensor gaps = JUST(LaidAlong(
      JUST(points != nullptr && points->ndim() == 1
               ? functional::Diff(JUST(InDoubles(*points)))
               : functional::Mul(JUST(functional::NewOnes(input, {size - 1}, DType::kFloat64)),
                                 spacing)),
      d, input.ndim()));
  const Tensor wide = JUST(InDoubles(input));
  const Tensor chords = JUST(functional::Div(JUST(functional::Diff(wide, 1, d)), gaps));
  Tensor first = JUST(functional::Narrow(chords, d, 0, 1));
  Tensor last = JUST(functional::Narrow(chords, d, -1, 1));
  // The parabola through three points has at each of them a slope that mixes those of its chords.
  const auto mixed = [&]() -> Maybe<Tensor> {
    const Tensor before = JUST(Trimmed(gaps, d, 0, 1));
    const Tensor share =
        JUST(functional::Div(before, JUST(functional::Add(before, JUST(Trimmed(gaps, d, 1, 0))))));
    const Tensor left =
        JUST(functional::Mul(JUST(Trimmed(chords, d, 0, 1)), JUST(functional::Sub(1, share))));
    return functional::AddCMul(left, JUST(Trimmed(chords, d, 1, 0)), share);
  };
  // With even steps the middle element cancels, so a NaN there must not reach the slope.
  const auto central = [&]() -> Maybe<Tensor> {
    const Tensor rise =
        JUST(functional::Sub(JUST(Trimmed(wide, d, 2, 0)), JUST(Trimmed(wide, d, 0, 2))));
    return functional::Div(rise, JUST(functional::Mul(JUST(Trimmed(gaps, d, 0, 1)), 2)));
  };
  const Tensor inner = JUST(points != nullptr && points->ndim() == 1 ? mixed() : central());
  if (edge_order == 2) {
    first = JUST(
        functional::Sub(JUST(functional::Mul(first, 2)), JUST(functional::Narrow(inner, d, 0, 1))));
    last = JUST(
        functional::Sub(JUST(functional::Mul(last, 2)), JUST(functional::Narrow(inner, d, -1, 1))));
  }
  return JUST(functional::ToDType(JUST(functional::Cat({first, inner, last}, d)), dtype));
}

}  // namespace oneflow::functional::impl
