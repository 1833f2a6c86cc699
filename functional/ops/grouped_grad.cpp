#include "functional/ops/grouped_grad.h"

#include "functional/autograd/formula_helpers.h"
#include "functional/common/index_selection.h"
#include "functional/common/line_batches.h"
#include "functional/common/statistic_names.h"
#include "functional/functional.h"
#include "oneflow/core/common/dims.h"
#include "oneflow/user/kernels/statistics/segments.h"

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

// Some lines of a call of scatter_reduce. The functions return the gradients of {input, src}.
struct Scattering {
  Maybe<TensorTuple> ExtremumGrads(std::string_view reduce) const {
    const Tensor best = JUST(
        ScatterReduce(JUST(Detach(input)), dim, index, JUST(Detach(src)), reduce, include_self));
    const auto ties_of = [](const Tensor& elements, const Tensor& extrema) -> Maybe<Tensor> {
      return LogicalOr(JUST(Equal(elements, extrema)), JUST(IsNan(elements)));
    };
    Tensor own_ties = JUST(ties_of(input, best));
    if (!include_self) own_ties = JUST(ScatterValue(own_ties, dim, index, false));
    const Tensor ties = JUST(ties_of(src, JUST(Gather(best, dim, index))));
    const DType dtype =
        std::in_range<int32_t>(src.shape()[dim] + 1) ? DType::kInt32 : DType::kInt64;
    const Tensor shares = JUST(Div(grad, JUST(ScatterAdd(JUST(ToDType(own_ties, dtype)), dim, index,
                                                         JUST(ToDType(ties, dtype))))));
    const Tensor of_input = JUST(Where(own_ties, shares, 0));
    const Tensor of_src = JUST(Where(ties, JUST(Gather(shares, dim, index)), 0));
    return TensorTuple{of_input, of_src};
  }

  Maybe<TensorTuple> ProductGrads() const {
    // Without zeros or overflow, the product of the others is a quotient.
    if (IsFloat(grad.dtype()) && grad.dtype() != DType::kFloat64) {
      const Tensor own = JUST(InDoubles(input));
      const Tensor terms = JUST(InDoubles(src));
      const Tensor products = JUST(ScatterReduce(own, dim, index, terms, "prod", include_self));
      if (JUST(IsAllTrue(products)) && JUST(HasFiniteSum(products))) {
        const Tensor scaled = JUST(Mul(products, grad));
        const Tensor of_input =
            JUST(include_self ? Div(scaled, own) : ScatterValue(grad, dim, index, 0));
        const Tensor of_src = JUST(Div(JUST(Gather(scaled, dim, index)), terms));
        return TensorTuple{of_input, of_src};
      }
    }
    // An element of the input is one more in its own group, unless it has been replaced.
    const int64_t length = input.shape()[dim];
    Shape along(index.ndim(), 1);
    along[dim] = length;
    Tensor own = JUST(Expand(JUST(Positions(along, grad)), grad.shape()));
    if (!include_self) own = JUST(ScatterValue(own, dim, index, -1));
    const Tensor both = JUST(GroupGrad(grad, JUST(Cat({input, src}, dim)),
                                       JUST(Cat({own, index}, dim)), "prod", dim, 0));
    return SplitWithSizes(both, {length, index.shape()[dim]}, dim);
  }

  const Tensor& grad;
  const Tensor& input;
  const Tensor& index;
  const Tensor& src;
  int dim;
  bool include_self;
};

}  // namespace

Maybe<Tensor> GroupSizes(const Tensor& labels, int32_t dim, int64_t groups) {
  return ReduceGroups(labels, labels, "count", dim, groups);
}

Maybe<Tensor> TimesNamed(const Tensor& index, int32_t dim, int64_t length, int64_t start) {
  Shape shape = index.shape();
  const DType dtype = std::in_range<int32_t>(shape[dim] + start) ? DType::kInt32 : DType::kInt64;
  shape[dim] = length;
  const Tensor ones = JUST(Expand(JUST(NewOnes(index, {}, dtype)), index.shape()));
  const Tensor starts = JUST(Expand(JUST(NewFull(index, {}, start, dtype)), shape));
  return ScatterAdd(starts, dim, index, ones);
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

Maybe<Tensor> InBatchesOfSegments(
    TensorTuple tensors, const Tensor& offsets,
    absl::FunctionRef<Maybe<Tensor>(TensorSpan, const Tensor&)> compute) {
  const int d = offsets.ndim() - 1;
  const int ndim = tensors[0].ndim();
  const auto padded = [ndim](const Tensor& tensor) {
    Shape shape = tensor.shape();
    shape.resize(ndim, 1);
    return Reshape(tensor, shape);
  };
  tensors.push_back(JUST(padded(offsets)));
  const auto with_labels = [&](TensorSpan lines) -> Maybe<TensorTuple> {
    const Tensor bounds = JUST(Reshape(lines.back(), Int64List(lines.back().shape()).first(d + 1)));
    const Int64List shape = Int64List(lines[0].shape()).first(d + 1);
    const Tensor positions = JUST(Expand(JUST(Positions({shape[d]}, lines[0])), shape));
    const Tensor after = JUST(SearchSorted(bounds, positions, /*out_int32=*/false, /*right=*/true));
    return TensorTuple{JUST(compute(lines, JUST(padded(JUST(Sub(after, 1))))))};
  };
  return JUST(d == 0 ? with_labels(tensors)
                     : InBatches(tensors, d, with_labels, kBatchElements / 4))[0];
}

Maybe<Tensor> SegmentGrad(const Tensor& grad, const Tensor& data, const Tensor& offsets,
                          std::string_view op) {
  return InBatchesOfSegments(
      {data, grad}, offsets, [&](TensorSpan lines, const Tensor& labels) -> Maybe<Tensor> {
        return ToDType(JUST(GroupGrad(lines[1], lines[0], labels, op, offsets.ndim() - 1, 0)),
                       data.dtype());
      });
}

Maybe<Tensor> FusedSegmentGrad(const Tensor& grad, const Tensor& data, const Tensor& offsets,
                               std::string_view op) {
  if ((op != "amax" && op != "amin") || data.is_global() || !data.device().is_cpu() ||
      offsets.ndim() != data.ndim() || SizeOf(data.dtype()) < 4 || data.numel() == 0)
    return SegmentGrad(grad, data, offsets, op);
  const Tensor dense_grad = JUST(Contiguous(grad));
  const Tensor dense_data = JUST(Contiguous(data));
  return kernels::SegmentExtremumGrad(dense_grad, dense_data, JUST(Contiguous(offsets)),
                                      op == "amax");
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
          corner, JUST(ClampMin(JUST(TimesNamed(labels, d, length, include_self ? 1 : 0)), 1))));
    const Tensor of_input = include_self ? shares : JUST(ScatterValue(corner, d, labels, 0));
    return finished(of_input, JUST(Gather(shares, d, labels)));
  }
  const Tensor kept = JUST(LeadingCorner(JUST(AtLeast1d(input)), labels.shape(), d));
  const Tensor added = JUST(LeadingCorner(sources, labels.shape()));
  const TensorTuple both =
      JUST(InBatches({corner, kept, labels, added}, d, [&](TensorSpan lines) -> Maybe<TensorTuple> {
        const Scattering scattering{lines[0], lines[1], lines[2], lines[3], d, include_self};
        TensorTuple grads =
            JUST(reduce == "prod" ? scattering.ProductGrads() : scattering.ExtremumGrads(reduce));
        for (Tensor& each : grads) each = JUST(ToDType(each, grad.dtype()));
        return grads;
      }));
  return finished(both[0], both[1]);
}

}  // namespace oneflow::functional
