#include "oneflow/user/kernels/statistics/grouped.h"

#include <cmath>
#include <limits>

#include "functional/autograd/formula_helpers.h"
#include "functional/common/checks.h"
#include "functional/common/elementwise.h"
#include "functional/common/index_selection.h"
#include "functional/common/line_batches.h"
#include "functional/common/ordering.h"
#include "functional/common/reduction_builder.h"
#include "functional/common/statistic_names.h"
#include "functional/functional.h"
#include "functional/global/redistribute.h"
#include "functional/global/rules.h"
#include "functional/ops/grouped_grad.h"

namespace oneflow::functional::impl {
namespace {

using kernels::Statistic;

// Runs the kernel. If a global input is split along `dim`, each rank reduces its shard to states,
// and only those are gathered.
Maybe<Tensor> RunGroupKernel(const Statistic& statistic, DType lane, const Tensor& input,
                             const Tensor& labels, int dim, int64_t groups, DType dtype) {
  const auto call_on = [&](const TensorTuple& pieces) {
    return kernels::GroupCall{statistic, lane, pieces[0], pieces[1], dim, groups};
  };
  const auto run = [&](const TensorTuple& tensors, const auto& rule,
                       const auto& kernel) -> Maybe<Tensor> {
    const auto options = global::FingerprintOf("groups", statistic.kind, statistic.skips_nans,
                                               statistic.correction, dim, groups);
    return JUST(global::RunWithRule("group_reduce", options, tensors, rule,
                                    [&](const TensorTuple& pieces) -> Maybe<TensorTuple> {
                                      return TensorTuple{JUST(kernel(pieces))};
                                    }))[0];
  };
  const Sbp sbp = input.is_global() ? input.global().layout.sbp : Sbp::Broadcast();
  const bool is_across = sbp.is_split() && sbp.dim() == dim;
  const auto keep_split = [&](global::Plan& plan) {
    if (!sbp.is_split()) return;
    const int64_t length = input.shape()[sbp.dim()];
    plan.inputs()[0].wanted = sbp;
    if (labels.shape()[sbp.dim()] == length) plan.inputs()[1].wanted = sbp;
    plan.results().sbp = is_across ? Sbp::Split(0) : sbp;
    plan.results().length = is_across ? input.global().layout.placement.size() : length;
  };
  if (!is_across) {
    return run({input, labels}, keep_split, [&](const TensorTuple& pieces) {
      return kernels::ReduceGroups(call_on(pieces), dtype);
    });
  }
  const Tensor states = JUST(run({input, labels}, keep_split, [&](const TensorTuple& pieces) {
    return kernels::GroupStates(call_on(pieces));
  }));
  return run(
      {states}, [](global::Plan&) {},
      [&](const TensorTuple& pieces) {
        return kernels::FinishGroups(statistic, pieces[0], call_on({input, labels}).ResultShape(),
                                     dtype);
      });
}

// Returns the smallest and the largest element of a tensor that is not empty.
Maybe<std::array<int64_t, 2>> RangeOf(const Tensor& integers) {
  const auto [least, most] = JUST(functional::ReduceMinAndMax(integers));
  const Scalar low = JUST(functional::Item(least));
  const Scalar high = JUST(functional::Item(most));
  return std::array{low.As<int64_t>(), high.As<int64_t>()};
}

// Fails if a group's count is 0.
Maybe<void> CheckGroupsHaveElements(const Tensor& counts, int dim, std::string_view op) {
  if (counts.numel() == 0 ||
      JUST(functional::Item(JUST(functional::ReduceMin(counts)))).As<int64_t>() > 0)
    return Ok();
  const int64_t first =
      JUST(functional::Item(
               JUST(functional::ArgMin(JUST(functional::MoveDim(counts, {dim}, {-1}))))))
          .As<int64_t>();
  RETURN_ERROR() << Error::ValueError() << "group " << first % counts.shape()[dim] << " of "
                 << Named("labels") << " has no element"
                 << (op.starts_with("nan") ? " that is not NaN" : "") << ", so it has no " << op;
}

// `extremum` names the reduction whose first position is wanted.
Maybe<Tensor> PositionsInGroups(const Tensor& input, const Tensor& labels, std::string_view op,
                                std::string_view extremum, int dim, int64_t groups) {
  const bool skips_nans = op.starts_with("nan");
  JUST(CheckGroupsHaveElements(
      JUST(functional::ReduceGroups(skips_nans ? input : labels, labels, "count", dim, groups)),
      dim, op));
  Tensor is_best = JUST(functional::Equal(
      input, JUST(Ungrouped(JUST(functional::ReduceGroups(input, labels, extremum, dim, groups)),
                            labels, dim))));
  if (!skips_nans) is_best = JUST(functional::LogicalOr(is_best, JUST(functional::IsNan(input))));
  const Tensor positions =
      JUST(functional::Where(is_best, JUST(Positions(labels.shape(), input)), input.shape()[dim]));
  return functional::ReduceGroups(positions, labels, "amin", dim, groups);
}

// The squares are taken relative to each group's largest element, so that they stay in range.
Maybe<Tensor> NormsOfGroups(const Tensor& input, const Tensor& labels, int dim, int64_t groups) {
  JUST(CheckFloat(input.dtype()));
  const Tensor sizes = JUST(functional::Abs(JUST(InDoubles(input))));
  const Tensor largest = JUST(
      functional::ReduceGroups(JUST(functional::Detach(sizes)), labels, "nanmax", dim, groups));
  const Tensor scales =
      JUST(functional::Where(JUST(functional::LogicalAnd(JUST(functional::IsFinite(largest)),
                                                         JUST(functional::Greater(largest, 0)))),
                             largest, 1));
  const Tensor sums = JUST(functional::ReduceGroups(
      JUST(functional::Square(JUST(DivOrZero(sizes, JUST(Ungrouped(scales, labels, dim)))))),
      labels, "sum", dim, groups));
  const Tensor is_zero = JUST(functional::Equal(sums, 0));
  return functional::ToDType(
      JUST(functional::Where(
          is_zero, 0,
          JUST(functional::Mul(JUST(functional::Sqrt(JUST(functional::Where(is_zero, 1, sums)))),
                               scales)))),
      input.dtype());
}

// An expanded index has one line of labels for many lines of elements, which lets those share SIMD
// vectors.
Maybe<Tensor> WithoutRepeatedLines(const Tensor& index, int dim) {
  Shape shape = index.shape();
  for (int d = 0; d < index.ndim(); ++d)
    shape[d] = d != dim && index.strides()[d] == 0 ? 1 : shape[d];
  return LeadingCorner(index, shape);
}

// The product, the maximum or the minimum of floats on the CPU, where one pass in order is
// quickest. `index` is in range. There is no result if a product leaves float64's range on the way.
Maybe<std::optional<Tensor>> CombinedInOrder(const Tensor& input, int dim, const Tensor& index,
                                             const Tensor& src, std::string_view reduce,
                                             bool include_self) {
  using kernels::Combination;
  const Combination combination = reduce == "prod"   ? Combination::kProduct
                                  : reduce == "amax" ? Combination::kMax
                                                     : Combination::kMin;
  const Tensor values = JUST(Widened(src));
  Tensor combined = JUST(functional::EmptyLike(
      input, combination == Combination::kProduct && SizeOf(input.dtype()) < 4 ? DType::kFloat64
                                                                               : values.dtype()));
  JUST(functional::CopyInPlace(combined, input));
  if (!include_self)
    JUST(functional::ScatterValueInPlace(combined, dim, index,
                                         reduce == "prod"   ? 1
                                         : reduce == "amax" ? -HUGE_VAL
                                                            : HUGE_VAL));
  kernels::Selection selection = AlongDim(index, dim);
  selection.is_trusted = true;
  const bool is_accurate = JUST(kernels::CombineOnCpu(combined, selection, values, combination));
  return is_accurate ? std::optional(combined) : std::nullopt;
}

// `index` has been checked, and is not empty. The three tensors have one size except along `dim`.
Maybe<Tensor> ScatterReduced(const Tensor& input, int dim, const Tensor& index, const Tensor& src,
                             std::string_view reduce, bool include_self) {
  const auto sums = [&](const Tensor& start, const Tensor& terms) -> Maybe<Tensor> {
    return include_self
               ? functional::ScatterAdd(start, dim, index, terms)
               : functional::ScatterAddInPlace(JUST(functional::ScatterValue(start, dim, index, 0)),
                                               dim, index, terms);
  };
  if (reduce == "sum") return sums(input, src);
  const Tensor labels = JUST(WithoutRepeatedLines(index, dim));
  const int64_t length = input.shape()[dim];
  for (const int64_t end : JUST(RangeOf(labels))) {
    CHECK_OR_RETURN(0 <= end && end < length)
        << Error::IndexError() << Named("index") << " " << end << " is out of bounds for dimension "
        << dim << " with size " << length;
  }
  if (reduce == "mean") {
    const Tensor counts = JUST(functional::ClampMinInPlace(
        JUST(TimesNamed(labels, dim, length, include_self ? 1 : 0)), 1));
    if (!IsIntegerOrBool(input.dtype()))
      return functional::DivInPlace(JUST(sums(JUST(InDoubles(input)), JUST(InDoubles(src)))),
                                    counts);
    const DType total = TotalDType(input.dtype(), std::nullopt);
    return functional::FloorDivide(
        JUST(sums(JUST(functional::ToDType(input, total)), JUST(functional::ToDType(src, total)))),
        JUST(functional::ToDType(counts, total)));
  }
  if (input.device().is_cpu() && IsFloat(input.dtype())) {
    // Otherwise the grouped kernel takes over, which keeps a product's exponent apart.
    if (auto combined = JUST(CombinedInOrder(input, dim, index, src, reduce, include_self)))
      return *std::move(combined);
  }
  // A product is rounded only once its last factor is in.
  const Tensor terms = reduce == "prod" && IsFloat(src.dtype()) ? JUST(InDoubles(src)) : src;
  Tensor combined = JUST(functional::ReduceGroups(terms, labels, reduce, dim, length));
  if (include_self) {
    combined = reduce == "prod"   ? JUST(functional::MulInPlace(combined, input))
               : reduce == "amax" ? JUST(functional::Maximum(input, combined))
                                  : JUST(functional::Minimum(input, combined));
  }
  Shape shape = labels.shape();
  shape[dim] = length;
  const Tensor is_named = JUST(functional::ScatterValueInPlace(
      JUST(functional::NewZeros(input, shape, DType::kBool)), dim, labels, true));
  return functional::Where(is_named, combined, input);
}

// Returns the offsets of `segment_reduce` as int64.
Maybe<Tensor> SegmentOffsets(const Tensor& data, int axis, const Tensor& given, bool are_lengths,
                             bool unsafe) {
  const char* const name = are_lengths ? "lengths" : "offsets";
  JUST(CheckIndexDType(given, name));
  JUST(CheckSameDevice(data, given, name));
  const Int64List leading(data.shape().data(), axis);
  CHECK_OR_RETURN(given.ndim() == axis + 1 && Int64List(given.shape().data(), axis) == leading &&
                  (are_lengths || given.shape().back() > 0))
      << Named(name) << " must have the dimensions of data before axis, " << ToString(leading)
      << ", and one for the segments, but got shape " << ToString(given.shape());
  Tensor offsets = JUST(SaturatedToInt64(given));
  if (are_lengths)
    offsets = JUST(functional::ConstantPad(JUST(functional::CumSum(offsets, -1)), {1, 0}));
  if (offsets.numel() == 0) return offsets;
  const int64_t length = data.shape()[axis];
  const auto [least, most] = JUST(RangeOf(offsets));
  CHECK_OR_RETURN(least >= 0 && most <= length &&
                  JUST(functional::AllEqual(offsets, JUST(functional::CumMax(offsets, -1))[0])))
      << Named(name) << " must give segments that follow each other within the " << length
      << " elements along axis";
  CHECK_OR_RETURN(!are_lengths || unsafe ||
                  JUST(RangeOf(JUST(functional::Select(offsets, -1, -1))))[0] == length)
      << Named(name) << " must add up to the " << length << " elements along axis";
  return offsets;
}

}  // namespace

Maybe<Tensor> ReduceGroups(const Tensor& input, const Tensor& labels, std::string_view op,
                           int32_t dim, int64_t num_groups, double correction) {
  JUST(CheckRank(input, "input", 1));
  const int d = JUST(WrapDim(dim, input.ndim()));
  JUST(CheckSameDevice(input, labels, "labels"));
  JUST(CheckNotNan(correction, "correction"));
  CHECK_OR_RETURN(labels.dtype() == DType::kInt64 && labels.ndim() == input.ndim() &&
                  labels.shape()[d] == input.shape()[d] &&
                  CheckBroadcastsTo(labels.shape(), input.shape()).IsOk())
      << Named("labels") << " must be int64, and broadcast to the input except along dim";
  CHECK_OR_RETURN(0 <= num_groups && num_groups < std::numeric_limits<int64_t>::max())
      << Named("num_groups") << " must be a number of groups, but got " << num_groups;
  const std::optional<Statistic> statistic = StatisticNamed(op, correction);
  CHECK_OR_RETURN(statistic.has_value())
      << Error::ValueError() << Named("op")
      << " must name a reduction, such as 'sum', 'nanmean', 'amax' or 'count', but got '" << op
      << "'";
  const auto run = [&](const Tensor& elements, const Tensor& by, DType lane, DType dtype) {
    return RunGroupKernel(*statistic, lane, elements, by, d, num_groups, dtype);
  };
  const DType dtype = input.dtype();
  if (IsComplex(dtype)) {
    CHECK_OR_RETURN(op == "sum" || op == "mean")
        << Error::NotImplementedError() << "'" << op
        << "' is not defined for a complex input here, and got " << Given(dtype);
    return JUST(functional::ViewAsComplex(
        JUST(run(JUST(functional::ViewAsReal(input)), JUST(functional::Unsqueeze(labels, -1)),
                 DType::kFloat64, RealDType(dtype)))));
  }
  if (statistic->kind == Statistic::kCount)
    return JUST(run(input, labels, DType::kFloat64, DType::kInt64));
  if (IsFloat(dtype)) return JUST(run(input, labels, DType::kFloat64, dtype));
  switch (statistic->kind) {
    case Statistic::kSum:
    case Statistic::kProduct:
      return JUST(run(input, labels, DType::kInt64, TotalDType(dtype, std::nullopt)));
    case Statistic::kMax:
    case Statistic::kMin:
      return JUST(FromSignedOrder(
          JUST(run(JUST(InSignedOrder(input)), labels, DType::kInt64, DType::kInt64)), dtype));
    case Statistic::kLogSumExp: return JUST(run(input, labels, DType::kFloat64, DefaultFloat()));
    default:
      RETURN_ERROR() << "'" << op << "' needs a floating-point " << Named("input") << ", but got "
                     << dtype;
  }
}

Maybe<Tensor> GroupReduce(const Tensor& input, const Tensor& labels, std::string_view op,
                          int32_t dim, std::optional<int64_t> num_groups, double correction) {
  JUST(CheckRank(input, "input", 1));
  const int d = JUST(WrapDim(dim, input.ndim()));
  const int64_t length = input.shape()[d];
  CHECK_OR_RETURN(labels.ndim() == 1 && labels.numel() == length)
      << Named("labels") << " must be a vector of " << length << " elements, the size of dimension "
      << d << ", but got shape " << ToString(labels.shape());
  CHECK_OR_RETURN(CategoryOf(labels.dtype()) == DTypeCategory::kInteger || length == 0)
      << Named("labels") << " must hold integers, but got " << labels.dtype();
  CHECK_GE_OR_RETURN(num_groups.value_or(0), 0)
      << Named("num_groups") << " must be at least 0, but got " << *num_groups;
  Tensor by = JUST(SaturatedToInt64(labels));
  if (input.is_global() && !by.is_global())
    by = JUST(global::Replicated(by, input.global().layout.placement));
  JUST(CheckSameDevice(input, by, "labels"));
  const auto [least, most] = length > 0 ? JUST(RangeOf(by)) : std::array<int64_t, 2>{-1, -1};
  const int64_t limit = num_groups.value_or(std::numeric_limits<int64_t>::max() - 1);
  if (least < -1 || most >= limit) {
    const int64_t at = JUST(functional::Item(least < -1 ? JUST(functional::ArgMin(by))
                                                        : JUST(functional::ArgMax(by))))
                           .As<int64_t>();
    RETURN_ERROR() << Error::IndexError() << Named("labels") << " must be in [-1, "
                   << (num_groups.has_value() ? absl::StrCat(limit) : "num_groups")
                   << "), but element " << at << " is " << (least < -1 ? least : most);
  }
  const int64_t groups = num_groups.value_or(most + 1);
  Shape along(input.ndim(), 1);
  along[d] = length;
  by = JUST(functional::Reshape(by, along));

  if (op == "count_nonzero" || op == "any" || op == "all") {
    const Tensor counts = JUST(InBatchesOfLines(
        JUST(functional::Detach(input)), d, [&](const Tensor& lines) -> Maybe<Tensor> {
          const Tensor counted =
              JUST(op == "all" ? functional::LogicalNot(lines) : functional::ToBool(lines));
          return functional::ReduceGroups(counted, by, "sum", d, groups);
        }));
    if (op == "count_nonzero") return counts;
    return JUST(op == "all" ? functional::LogicalNot(counts) : functional::ToBool(counts));
  }
  if (op == "norm")
    return JUST(InBatchesOfLines(
        input, d, [&](const Tensor& lines) { return NormsOfGroups(lines, by, d, groups); }));
  constexpr std::string_view kPositions[][2] = {
      {"argmax", "amax"}, {"argmin", "amin"}, {"nanargmax", "nanmax"}, {"nanargmin", "nanmin"}};
  for (const auto& names : kPositions) {
    const std::string_view extremum = names[1];
    if (op == names[0])
      return JUST(InBatchesOfLines(JUST(functional::Detach(input)), d, [&](const Tensor& lines) {
        return PositionsInGroups(lines, by, op, extremum, d, groups);
      }));
    if (op == extremum && IsIntegerOrBool(input.dtype()))
      JUST(CheckGroupsHaveElements(JUST(GroupSizes(by, d, groups)), d, op));
  }
  return JUST(functional::ReduceGroups(input, by, op, d, groups, correction));
}

Maybe<Tensor> ScatterReduce(const Tensor& input, int32_t dim, const Tensor& index,
                            const Tensor& src, std::string_view reduce, bool include_self,
                            Destination destination) {
  const int d = JUST(WrapDim(dim, input.ndim()));
  CHECK_OR_RETURN(reduce == "sum" || reduce == "prod" || reduce == "mean" || reduce == "amax" ||
                  reduce == "amin")
      << Named("reduce") << " must be 'sum', 'prod', 'mean', 'amax' or 'amin', but got '" << reduce
      << "'";
  const Tensor indices = JUST(AtLeast1D(JUST(AsIndexOrEmpty(input, index))));
  JUST(CheckSource(input, src, "src"));
  if (indices.numel() == 0) return JUST(Unchanged(input, destination));
  const Tensor whole = JUST(AtLeast1D(input));
  const Tensor sources = JUST(AtLeast1D(src));
  JUST(CheckWithin(indices, whole, "input", d));
  JUST(CheckWithin(indices, sources, "src", kernels::Selection::kNone));
  const auto reduce_lines = [&](TensorSpan lines) -> Maybe<TensorTuple> {
    return TensorTuple{JUST(functional::ToDType(
        JUST(ScatterReduced(lines[0], d, lines[1], lines[2], reduce, include_self)),
        input.dtype()))};
  };
  const Tensor kept = JUST(LeadingCorner(whole, indices.shape(), d));
  const Tensor added = JUST(LeadingCorner(sources, indices.shape()));
  const TensorTuple operands = {kept, indices, added};
  const bool has_wide_temporaries =
      reduce == "mean" || (reduce == "prod" && input.dtype() != DType::kFloat32);
  const Tensor corner =
      JUST(has_wide_temporaries ? InBatches(operands, d, reduce_lines) : reduce_lines(operands))[0];
  const Tensor result = JUST(WithLeadingCorner(whole, corner));
  return JUST(Delivered(JUST(functional::Reshape(result, input.shape())), destination));
}

Maybe<Tensor> IndexReduce(const Tensor& input, int32_t dim, const Tensor& index,
                          const Tensor& source, std::string_view reduce, bool include_self,
                          Destination destination) {
  const int d = JUST(WrapDim(dim, input.ndim()));
  CHECK_LE_OR_RETURN(index.ndim(), 1)
      << Error::IndexError() << Named("index") << " must be a vector, but got shape "
      << ToString(index.shape());
  JUST(CheckSource(input, source, "source"));
  Shape shape = JUST(functional::AtLeast1d(input)).shape();
  Shape along(shape.size(), 1);
  shape[d] = along[d] = index.numel();
  CHECK_OR_RETURN(JUST(functional::AtLeast1d(source)).shape() == shape)
      << Named("source") << " must have shape " << ToString(shape)
      << ", the input's with a slice for each index, but got " << ToString(source.shape());
  const Tensor indices = JUST(
      functional::Expand(JUST(functional::Reshape(JUST(AsIndex(input, index)), along)), shape));
  return JUST((destination.target() != nullptr
                   ? functional::ScatterReduceInPlace
                   : functional::ScatterReduce)(input, d, indices, source, reduce, include_self));
}

Maybe<Tensor> ReduceSegments(const Tensor& data, const Tensor& offsets, std::string_view op) {
  JUST(CheckFloat(data.dtype()));
  JUST(CheckRank(offsets, "offsets", 1, std::max(data.ndim(), 1)));
  JUST(CheckSameDevice(data, offsets, "offsets"));
  const int d = offsets.ndim() - 1;
  CHECK_OR_RETURN(data.ndim() > 0 && offsets.dtype() == DType::kInt64 && offsets.shape()[d] > 0 &&
                  Int64List(offsets.shape()).first(d) == Int64List(data.shape()).first(d))
      << Named("offsets") << " must be int64, and have the leading dimensions of " << Named("data");
  return JUST(InBatchesOfSegments({data}, offsets, [&](TensorSpan lines, const Tensor& labels) {
    return functional::ReduceGroups(lines[0], labels, op, d, offsets.shape()[d] - 1);
  }));
}

Maybe<Tensor> SegmentReduce(const Tensor& data, std::string_view reduce,
                            const std::optional<Tensor>& lengths,
                            const std::optional<Tensor>& offsets, int32_t axis, bool unsafe,
                            std::optional<Scalar> initial) {
  JUST(CheckRank(data, "data", 1));
  JUST(CheckFloat(data.dtype()));
  const int d = JUST(WrapDim(axis, data.ndim()));
  const std::string_view op = reduce == "max" ? "amax" : reduce == "min" ? "amin" : reduce;
  CHECK_OR_RETURN(op == "sum" || op == "prod" || op == "mean" || op == "amax" || op == "amin")
      << Named("reduce") << " must be 'sum', 'prod', 'mean', 'max' or 'min', but got '" << reduce
      << "'";
  CHECK_OR_RETURN(lengths.has_value() != offsets.has_value())
      << "exactly one of " << Named("lengths") << " and " << Named("offsets") << " must be given";
  CHECK_OR_RETURN(!initial.has_value() || initial->category() != DTypeCategory::kComplex)
      << Named("initial") << " must be real, but got " << *initial;
  const Tensor bounds = JUST(SegmentOffsets(data, d, lengths.has_value() ? *lengths : *offsets,
                                            lengths.has_value(), unsafe));
  const Tensor reduced = JUST(functional::ReduceSegments(data, bounds, op));
  Shape shape(reduced.shape().begin(), reduced.shape().begin() + d + 1);
  shape.resize(data.ndim(), 1);
  const Tensor sizes = JUST(functional::Reshape(JUST(functional::Diff(bounds)), shape));
  const Tensor is_empty = JUST(functional::Equal(sizes, 0));
  if (op == "amax" || op == "amin") {
    const double start = initial.has_value() ? initial->As<double>()
                         : op == "amax"      ? -HUGE_VAL
                                             : HUGE_VAL;
    const Tensor loses = op == "amax" ? JUST(functional::Less(reduced, start))
                                      : JUST(functional::Greater(reduced, start));
    return JUST(functional::Where(JUST(functional::LogicalOr(is_empty, loses)), start, reduced));
  }
  if (!initial.has_value()) return reduced;
  const auto start = initial->As<double>();
  if (op != "mean")
    return op == "sum" ? JUST(functional::Add(reduced, start))
                       : JUST(functional::Mul(reduced, start));
  const Tensor share = JUST(functional::ToDType(
      JUST(functional::Div(start,
                           JUST(functional::ToFloat64(JUST(functional::ClampMin(sizes, 1)))))),
      data.dtype()));
  return JUST(functional::Add(JUST(functional::Where(is_empty, 0, reduced)), share));
}

}  // namespace oneflow::functional::impl
