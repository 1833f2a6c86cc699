#include <algorithm>
#include <utility>

#include "functional/common/checks.h"
#include "functional/common/elementwise.h"
#include "functional/common/index_selection.h"
#include "functional/common/type_promotion.h"
#include "functional/functional.h"
#include "oneflow/core/common/dims.h"
#include "oneflow/user/kernels/sort/search.h"

namespace oneflow::functional::impl {
namespace {

// Returns the values of `operand` rounded to `types.common`, and stored as `types.compute`.
Maybe<Tensor> AsSearchKeys(const Operand& operand, MapTypes types, Device device) {
  const DType dtype = IsFloat(types.common) ? types.common : types.compute;
  Tensor keys =
      JUST(operand.tensor() != nullptr
               ? functional::To(*operand.tensor(), device, dtype)
               : functional::Full({}, *operand.number(),
                                  operand.number()->Fits(dtype) ? dtype : types.compute, device));
  return functional::Contiguous(JUST(functional::ToDType(keys, types.compute)));
}

Maybe<Tensor> Locate(const Tensor& lines, const Operand& values, bool right, bool out_int32) {
  const Operand sequence = lines;
  MapTypes types = MapTypes::Exact({&sequence, &values});
  JUST(CheckOrdered(types.common));
  JUST(CommonDevice({&sequence, &values}));
  CHECK_OR_RETURN(!out_int32 || std::in_range<int32_t>(lines.shape().back()))
      << Named("out_int32") << " cannot hold the positions in " << lines;
  // uint64 and a signed dtype promote to float64, which holds neither exactly.
  if (IsFloat(types.common) && values.tensor() != nullptr && IsIntegerOrBool(lines.dtype()) &&
      IsIntegerOrBool(values.dtype())) {
    const Tensor& given = *values.tensor();
    const bool are_signed = lines.dtype() == DType::kUInt64;
    const Tensor nearest =
        JUST(are_signed ? functional::ClampMin(given, 0) : SaturatedToInt64(given));
    const Tensor keys = are_signed ? JUST(functional::ToDType(nearest, DType::kUInt64)) : nearest;
    return functional::Where(JUST(functional::Equal(nearest, given)),
                             JUST(Locate(lines, keys, right, out_int32)),
                             are_signed ? 0 : lines.shape().back());
  }
  // A narrower float would round integers.
  if (IsFloat(types.common) && (IsIntegerOrBool(lines.dtype()) ||
                                (values.tensor() != nullptr && IsIntegerOrBool(values.dtype()))))
    types = MapTypes::Of(DType::kFloat64);
  if (types.compute != DType::kUInt64) types.compute = PromoteTypes(types.compute, DType::kInt32);
  if (types.compute == DType::kUInt64 && values.number() != nullptr &&
      !values.number()->Fits(types.compute))
    return Locate(lines, 0, /*right=*/false, out_int32);
  if (values.number() != nullptr) JUST(values.number()->CheckFits(types.compute));
  const Tensor keys = JUST(AsSearchKeys(values, types, lines.device()));
  const Tensor output =
      JUST(kernels::SearchSorted(JUST(AsSearchKeys(lines, types, lines.device())), keys, right));
  return out_int32 ? functional::ToInt32(output) : output;
}

// For each element but the first along dimension 0, whether it differs from the one before. That is
// true for the first. Requires at least one element.
Maybe<Tensor> DiffersFromPrevious(const Tensor& values) {
  const int64_t pairs = values.shape()[0] - 1;
  const Tensor later = JUST(functional::Narrow(values, 0, 1, pairs));
  Shape first = values.shape();
  first[0] = 1;
  const Tensor differs =
      JUST(functional::NotEqual(later, JUST(functional::Narrow(values, 0, 0, pairs))));
  return functional::Cat({JUST(functional::NewOnes(values, first, DType::kBool)), differs}, 0);
}

// Numbers each element's run from 0, in the order that the elements had before they were sorted.
Maybe<Tensor> RunNumbers(const Tensor& starts_run, const std::optional<Tensor>& order) {
  const Tensor numbers = JUST(functional::SubInPlace(JUST(functional::CumSum(starts_run, 0)), 1));
  if (!order.has_value()) return numbers;
  return functional::ScatterInPlace(JUST(functional::EmptyLike(numbers)), 0, *order, numbers);
}

// Returns integers that order the rows of a matrix as a dictionary would. Each round replaces the
// columns by their ranks, and then merges them in pairs.
Maybe<Tensor> RowKeys(Tensor columns) {
  const int64_t rows = columns.shape()[0];
  CHECK_OR_RETURN(std::in_range<int32_t>(rows))
      << Named("input") << " must have fewer than 2^31 slices along " << Named("dim")
      << ", but has " << rows;
  while (columns.shape()[1] > 1) {
    const auto [sorted, order] = JUST(functional::Sort(columns, 0));
    const Tensor ranks = JUST(RunNumbers(JUST(DiffersFromPrevious(sorted)), order));
    const Tensor minor = JUST(functional::GetItem(ranks, {Slice(), Slice{1, std::nullopt, 2}}));
    const Tensor major = JUST(functional::GetItem(ranks, {Slice(), Slice{0, std::nullopt, 2}}));
    columns = JUST(functional::Add(JUST(functional::ConstantPad(minor, {0, ranks.shape()[1] % 2})),
                                   major, rows));
  }
  return functional::Squeeze(columns, {1});
}

}  // namespace

Maybe<Tensor> SearchSorted(const Tensor& sorted_sequence, const Operand& input, bool out_int32,
                           bool right, std::optional<std::string_view> side,
                           const std::optional<Tensor>& sorter) {
  JUST(CheckRank(sorted_sequence, "sorted_sequence", 1));
  CHECK_OR_RETURN(side.value_or("right") == "right" || (side == "left" && !right))
      << Named("side") << " must be 'right', or 'left' if right is false, but got '" << *side
      << "'";
  const auto leading = [](const Shape& shape) { return Int64List(shape).first(shape.size() - 1); };
  const Shape shape = input.tensor() != nullptr ? input.tensor()->shape() : Shape();
  CHECK_OR_RETURN(sorted_sequence.ndim() == 1 ||
                  (!shape.empty() && leading(shape) == leading(sorted_sequence.shape())))
      << Named("sorted_sequence") << " must be a vector, or differ from " << Named("input")
      << " only in its last size, but their shapes are " << ToString(sorted_sequence.shape())
      << " and " << ToString(shape);
  Tensor lines = sorted_sequence;
  if (sorter.has_value()) {
    CHECK_OR_RETURN(sorter->shape() == lines.shape())
        << Named("sorter") << " must have the shape " << ToString(lines.shape()) << ", but got "
        << ToString(sorter->shape());
    lines = JUST_MSG(functional::Gather(lines, -1, *sorter), AboutParameter("sorter"));
  }
  return JUST(Locate(lines, input, right || side == "right", out_int32));
}

Maybe<Tensor> Bucketize(const Operand& input, const Tensor& boundaries, bool out_int32,
                        bool right) {
  JUST(CheckRank(boundaries, "boundaries", 1, 1));
  return JUST(Locate(boundaries, input, right, out_int32));
}

Maybe<Tensor> IsIn(const Operand& elements, const Operand& test_elements, bool /*assume_unique*/,
                   bool invert) {
  JUST(CheckOrdered(ResultDType({&elements, &test_elements})));
  const auto answer = [invert](const Tensor& is_found) {
    return invert ? functional::LogicalNot(is_found) : is_found;
  };
  if (test_elements.tensor() == nullptr)
    return JUST(answer(JUST(functional::Equal(elements, test_elements))));
  if (elements.tensor() == nullptr)
    return JUST(
        answer(JUST(functional::ReduceAny(JUST(functional::Equal(elements, test_elements))))));
  const Tensor& input = *elements.tensor();
  JUST(CheckSameDevice(input, *test_elements.tensor(), "test_elements"));
  Tensor known = JUST(functional::Flatten(*test_elements.tensor()));
  if (known.dtype() != input.dtype()) {
    // A value that the dtype of `elements` cannot hold matches none of them.
    const Tensor converted = JUST(functional::ToDType(known, input.dtype()));
    known = JUST(functional::MaskedSelect(converted, JUST(functional::Equal(converted, known))));
  }
  if (known.numel() == 0) return JUST(functional::FullLike(input, invert, DType::kBool));
  const Tensor sorted = JUST(functional::Sort(known))[0];
  const Tensor positions = JUST(
      functional::Bucketize(input, JUST(functional::Narrow(sorted, 0, 0, sorted.numel() - 1))));
  return JUST(
      answer(JUST(functional::Equal(JUST(functional::TakeFlat(sorted, positions)), input))));
}

Maybe<TensorTuple> DistinctSlices(const Tensor& input, std::optional<int32_t> dim, bool consecutive,
                                  bool return_inverse, bool return_counts) {
  JUST(CheckOrdered(input.dtype()));
  if (dim.has_value()) JUST(CheckRank(input, "input", 1));
  const Tensor slices = dim.has_value() ? input : JUST(functional::Flatten(input));
  const int d = JUST(WrapDim(dim.value_or(0), slices.ndim()));
  const int64_t count = slices.shape()[d];
  const Tensor rows = JUST(
      functional::Reshape(JUST(functional::MoveDim(JUST(functional::Detach(slices)), {d}, {0})),
                          {count, slices.numel() / std::max<int64_t>(count, 1)}));
  std::optional<Tensor> order;
  Tensor keys = rows;
  if (!consecutive && rows.numel() > 0) {
    const auto [sorted, indices] = JUST(functional::Sort(JUST(RowKeys(rows))));
    keys = JUST(functional::Unsqueeze(sorted, 1));
    order = indices;
  }
  Tensor starts_run = JUST(functional::NewOnes(input, {std::min<int64_t>(count, 1)}, DType::kBool));
  if (count > 1) {
    const Tensor differs = JUST(functional::ReduceAny(JUST(DiffersFromPrevious(keys)), {1}));
    const Tensor after_first = JUST(functional::Narrow(differs, 0, 1, count - 1));
    starts_run = JUST(functional::Cat({starts_run, after_first}));
  }
  const Tensor starts = JUST(functional::Flatten(JUST(functional::Nonzero(starts_run))));
  const Tensor firsts =
      order.has_value() ? JUST(functional::IndexSelect(*order, 0, starts)) : starts;
  TensorTuple results = {JUST(functional::IndexSelect(slices, d, firsts))};
  if (return_inverse) {
    const Tensor inverse = JUST(RunNumbers(starts_run, order));
    results.push_back(dim.has_value() ? inverse
                                      : JUST(functional::Reshape(inverse, input.shape())));
  }
  if (return_counts)
    results.push_back(JUST(functional::Diff(starts, 1, 0, std::nullopt,
                                            JUST(functional::NewFull(starts, {1}, count)))));
  return results;
}

Maybe<Tensor> MSort(const Tensor& input) { return JUST(functional::Sort(input, 0))[0]; }

Maybe<Tensor> NonzeroStatic(const Tensor& input, int64_t size, int64_t fill_value) {
  CHECK_GE_OR_RETURN(size, 0) << Named("size") << " must not be negative, but got " << size;
  const Tensor found = JUST(functional::Nonzero(input));
  return JUST_MSG(functional::ConstantPad(found, {0, 0, 0, size - found.shape()[0]}, fill_value),
                  AboutParameter("size"));
}

}  // namespace oneflow::functional::impl
