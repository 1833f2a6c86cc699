#include "functional/ops/grouped_grad.h"

#include "functional/autograd/formula_helpers.h"
#include "functional/common/index_selection.h"
#include "functional/common/statistic_names.h"
#include "functional/functional.h"
#include "oneflow/core/common/dims.h"

namespace oneflow::functional {
namespace {

using kernels::Statistic;

// The elements of one call, and the two moves between them and their groups.
struct Grouping {
  Maybe<Tensor> Reduce(const Tensor& elements, std::string_view op, double correction = 0) const {
    return ReduceGroups(elements, labels, op, dim, groups, correction);
  }
  Maybe<Tensor> Spread(const Tensor& results) const { return Ungrouped(results, labels, dim); }
  // Gives each element its group's result.
  Maybe<Tensor> Own(const Tensor& elements, std::string_view op) const {
    return Spread(JUST(Reduce(elements, op)));
  }

  const Tensor& labels;
  int32_t dim;
  int64_t groups;
};

// The product of the other elements in each one's group. If one of those is 0, it stays a factor,
// so that the second derivative is right too.
Maybe<Tensor> ProductsOfOthers(const Grouping& grouping, const Tensor& x) {
  const Tensor is_zero = JUST(Equal(x, 0));
  const Tensor nonzero = JUST(Where(is_zero, 1, x));
  const Tensor zeros = JUST(Where(is_zero, x, 0));
  const Tensor other_zeros = JUST(Sub(JUST(grouping.Own(is_zero, "sum")), JUST(ToInt64(is_zero))));
  const Tensor lone_zero = JUST(
      Where(JUST(Equal(other_zeros, 1)), JUST(Sub(JUST(grouping.Own(zeros, "sum")), zeros)), 0));
  return Mul(JUST(Div(JUST(grouping.Own(nonzero, "prod")), nonzero)),
             JUST(Where(JUST(Equal(other_zeros, 0)), 1, lone_zero)));
}

// The elements that do not count may get any value.
Maybe<Tensor> UnmaskedGroupGrad(const Grouping& grouping, const Statistic& statistic,
                                std::string_view op, const Tensor& grad, const Tensor& input,
                                const Tensor& counts) {
  if (statistic.kind == Statistic::kSum) return grouping.Spread(grad);
  if (statistic.kind == Statistic::kMax || statistic.kind == Statistic::kMin) {
    Tensor ties = JUST(Equal(input, JUST(grouping.Own(JUST(Detach(input)), op))));
    if (!statistic.skips_nans) ties = JUST(LogicalOr(ties, JUST(IsNan(input))));
    return Where(ties,
                 JUST(grouping.Spread(
                     JUST(Div(grad, JUST(ClampMin(JUST(grouping.Reduce(ties, "sum")), 1)))))),
                 0);
  }
  if (statistic.kind == Statistic::kProduct)
    return Mul(JUST(grouping.Spread(grad)),
               JUST(ProductsOfOthers(grouping, JUST(Where(counts, JUST(InDoubles(input)), 1)))));
  const Tensor sizes = statistic.skips_nans
                           ? JUST(grouping.Reduce(input, "count"))
                           : JUST(GroupSizes(grouping.labels, grouping.dim, grouping.groups));
  if (statistic.kind == Statistic::kMean)
    return grouping.Spread(JUST(Div(grad, JUST(ClampMin(sizes, 1)))));

  Tensor wide = JUST(Where(counts, JUST(InDoubles(input)), 0));
  if (statistic.kind == Statistic::kLogSumExp) {
    const Tensor peak = JUST(grouping.Own(JUST(Detach(wide)), "amax"));
    const Tensor terms = JUST(Exp(JUST(Where(
        JUST(LogicalAnd(JUST(IsInf(peak)), JUST(Equal(wide, peak)))), 0, JUST(Sub(wide, peak))))));
    return Mul(terms,
               JUST(grouping.Spread(JUST(DivOrZero(grad, JUST(grouping.Reduce(terms, "sum")))))));
  }
  // The second pass takes out the error that rounding the mean has left.
  for (int pass = 0; pass < 2; ++pass) {
    const Tensor mean = JUST(DivOrZero(JUST(grouping.Reduce(wide, "sum")), sizes));
    wide = JUST(Where(counts, JUST(Sub(wide, JUST(grouping.Spread(mean)))), 0));
  }
  const Tensor freedom = JUST(ClampMin(JUST(Sub(JUST(ToFloat64(sizes)), statistic.correction)), 0));
  if (statistic.kind == Statistic::kVariance)
    return Mul(wide, JUST(grouping.Spread(JUST(DivOrZero(grad, JUST(Div(freedom, 2)))))));
  const Tensor squares = JUST(Mul(JUST(grouping.Reduce(JUST(Square(wide)), "sum")), freedom));
  const Tensor is_flat = JUST(Equal(squares, 0));
  const Tensor slopes =
      JUST(Where(is_flat, 0, JUST(Div(grad, JUST(Sqrt(JUST(Where(is_flat, 1, squares))))))));
  return Mul(wide, JUST(grouping.Spread(slopes)));
}

}  // namespace

Maybe<Tensor> GroupSizes(const Tensor& labels, int32_t dim, int64_t groups) {
  return ReduceGroups(labels, labels, "count", dim, groups);
}

Maybe<Tensor> Ungrouped(const Tensor& results, const Tensor& labels, int32_t dim) {
  const int d = JUST(WrapDim(dim, results.ndim()));
  const int64_t groups = results.shape()[d];
  Shape shape = results.shape();
  shape[d] = 1;
  const Tensor zeros = JUST(NewZeros(results, shape));
  const Tensor padded = JUST(Cat({results, zeros}, d));
  const Tensor index = JUST(ClampMax(JUST(Where(JUST(Less(labels, 0)), groups, labels)), groups));
  if (labels.numel() == labels.shape()[d]) return IndexSelect(padded, d, JUST(Flatten(index)));
  return TakeAlongDim(padded, index, d);
}

Maybe<Tensor> LeadingCorner(const Tensor& tensor, const Shape& shape, int except) {
  Tensor corner = tensor;
  for (int d = 0; d < tensor.ndim(); ++d) {
    if (d != except && shape[d] < tensor.shape()[d]) corner = JUST(Narrow(corner, d, 0, shape[d]));
  }
  return corner;
}

Maybe<Tensor> WithLeadingCorner(const Tensor& tensor, const Tensor& corner) {
  if (corner.shape() == tensor.shape()) return corner;
  Tensor copy = JUST(Clone(tensor));
  JUST(CopyInPlace(JUST(LeadingCorner(copy, corner.shape())), corner));
  return copy;
}

Maybe<Tensor> GroupGrad(const Tensor& grad, const Tensor& input, const Tensor& labels,
                        std::string_view op, int32_t dim, double correction) {
  const Statistic statistic = *StatisticNamed(op, correction);
  const int64_t groups = JUST(SizeAlong(grad, dim));
  const Grouping grouping{labels, dim, groups};
  Tensor counts =
      JUST(LogicalAnd(JUST(GreaterEqual(labels, 0)), JUST(Less(labels, grouping.groups))));
  if (statistic.skips_nans) counts = JUST(LogicalAnd(counts, JUST(Equal(input, input))));
  return Where(counts, JUST(UnmaskedGroupGrad(grouping, statistic, op, grad, input, counts)), 0);
}

Maybe<OptionalTensors> ScatterReduceGrads(const Tensor& grad, const Tensor& input, int32_t dim,
                                          const Tensor& index, const Tensor& src,
                                          std::string_view reduce, bool include_self) {
  if (index.numel() == 0) {
    const Tensor zeros = JUST(ZerosLike(src));
    return OptionalTensors{grad, zeros};
  }
  const int d = JUST(WrapDim(dim, input.ndim()));
  const Tensor labels = JUST(AtLeast1d(JUST(SaturatedToInt64(index))));
  const Tensor whole = JUST(AtLeast1d(grad));
  const Tensor corner = JUST(LeadingCorner(whole, labels.shape(), d));
  const Tensor sources = JUST(AtLeast1d(src));
  const auto finished = [&](const Tensor& of_input,
                            const Tensor& of_src) -> Maybe<OptionalTensors> {
    const Tensor first = JUST(Reshape(JUST(WithLeadingCorner(whole, of_input)), input.shape()));
    const Tensor zeros = JUST(Expand(JUST(NewZeros(of_src, {})), sources.shape()));
    const Tensor second = JUST(Reshape(JUST(WithLeadingCorner(zeros, of_src)), src.shape()));
    return OptionalTensors{first, second};
  };
  const int64_t length = whole.shape()[d];
  if (reduce == "sum" || reduce == "mean") {
    Tensor shares = corner;
    if (reduce == "mean")
      shares = JUST(Div(
          corner,
          JUST(ClampMin(JUST(Add(JUST(GroupSizes(labels, d, length)), include_self ? 1 : 0)), 1))));
    const Tensor of_input = include_self ? shares : JUST(ScatterValue(corner, d, labels, 0));
    return finished(of_input, JUST(Gather(shares, d, labels)));
  }
  // An element of the input is one more in its own group, unless it has been replaced.
  Shape along(labels.ndim(), 1);
  along[d] = length;
  Tensor own = JUST(Expand(JUST(Positions(along, grad)), corner.shape()));
  if (!include_self) own = JUST(ScatterValue(own, d, labels, -1));
  const Tensor kept = JUST(LeadingCorner(JUST(AtLeast1d(input)), labels.shape(), d));
  const Tensor added = JUST(LeadingCorner(sources, labels.shape()));
  const Tensor both = JUST(ToDType(JUST(GroupGrad(corner, JUST(Cat({kept, added}, d)),
                                                  JUST(Cat({own, labels}, d)), reduce, d, 0)),
                                   grad.dtype()));
  return finished(JUST(Narrow(both, d, 0, length)),
                  JUST(Narrow(both, d, length, labels.shape()[d])));
}

}  // namespace oneflow::functional
