#include <algorithm>
#include <array>

#include "functional/autograd/formula_helpers.h"
#include "functional/common/checks.h"
#include "functional/common/index_selection.h"
#include "functional/functional.h"

namespace oneflow::functional::impl {
namespace {

Maybe<Tensor> RollAlong(const Tensor& input, int64_t shift, int dim) {
  const int64_t length = input.shape()[dim];
  const int64_t wrapped = shift % length + (shift % length < 0 ? length : 0);
  const Tensor last = JUST(functional::Narrow(input, dim, length - wrapped, wrapped));
  const Tensor first = JUST(functional::Narrow(input, dim, 0, length - wrapped));
  return functional::Cat({last, first}, dim);
}

Maybe<Tensor> WithOutputSize(Tensor output, int dim, std::optional<int64_t> output_size) {
  CHECK_OR_RETURN(output_size.value_or(output.shape()[dim]) == output.shape()[dim])
      << Named("output_size") << " must be " << output.shape()[dim] << ", but got " << *output_size;
  return output;
}

// Returns each position as many times as `repeats` says. The result counts the runs that have
// ended.
Maybe<Tensor> RepeatedPositions(const Tensor& repeats) {
  if (repeats.numel() == 0) return repeats;
  const auto [least, most] = JUST(functional::ReduceMinAndMax(repeats));
  CHECK_GE_OR_RETURN(JUST(functional::Item(least)).As<int64_t>(), 0)
      << Named("repeats") << " must not be negative";
  CHECK_LT_OR_RETURN(JUST(functional::Item(most)).As<int64_t>(), INT64_MAX / repeats.numel())
      << Named("repeats") << " make a size that overflows int64";
  const Tensor ends = JUST(functional::CumSum(repeats, 0));
  const auto total = JUST(functional::Item(JUST(functional::ReduceMax(ends)))).As<int64_t>();
  const Tensor marks = JUST(functional::IndexAddInPlace(
      JUST(functional::NewZeros(ends, {total + 1})), 0, ends, JUST(functional::OnesLike(ends))));
  return functional::CumSum(JUST(functional::Narrow(marks, 0, 0, total)), 0);
}

}  // namespace

Maybe<Tensor> HStack(TensorSpan tensors) {
  const TensorTuple parts = JUST(functional::EachAtLeast1d(tensors));
  return JUST_MSG(functional::Cat(parts, !parts.empty() && parts[0].ndim() > 1 ? 1 : 0),
                  AboutParameter("tensors"));
}

Maybe<Tensor> VStack(TensorSpan tensors) {
  return JUST(functional::Cat(JUST(functional::EachAtLeast2d(tensors)), 0));
}

Maybe<Tensor> DStack(TensorSpan tensors) {
  return JUST(functional::Cat(JUST(functional::EachAtLeast3d(tensors)), 2));
}

Maybe<Tensor> ColumnStack(TensorSpan tensors) {
  TensorTuple columns;
  for (const Tensor& tensor : tensors)
    columns.push_back(tensor.ndim() > 1 ? tensor
                                        : JUST(functional::Reshape(tensor, {tensor.numel(), 1})));
  return JUST(functional::Cat(columns, 1));
}

Maybe<Tensor> Tile(const Tensor& input, Int64List dims) {
  Shape repeats(std::max<int64_t>(input.ndim() - std::ssize(dims), 0), 1);
  repeats.insert(repeats.end(), dims.begin(), dims.end());
  return JUST_MSG(functional::Repeat(input, repeats), AboutParameter("dims"));
}

Maybe<Tensor> Roll(const Tensor& input, Int64List shifts, OptionalInt32List dims) {
  const bool is_flat = !dims.has_value() || dims->empty();
  CHECK_EQ_OR_RETURN(shifts.size(), is_flat ? 1 : dims->size())
      << Named("shifts") << " must have an int for each of " << Named("dims")
      << ", or one if there are none, but got " << ToString(shifts);
  // The shifts along one dimension are added up, so that each dimension takes one pass.
  Shape totals(std::max(input.ndim(), 1));
  for (size_t i = 0; !is_flat && i < shifts.size(); ++i) {
    const int d = JUST_MSG(WrapDim((*dims)[i], input.ndim()), AboutParameter("dims"));
    if (input.numel() > 1)
      totals[d] = (totals[d] + shifts[i] % input.shape()[d]) % input.shape()[d];
  }
  if (is_flat && input.numel() > 1)
    return JUST(functional::Reshape(JUST(RollAlong(JUST(functional::Flatten(input)), shifts[0], 0)),
                                    input.shape()));
  Tensor output = input;
  for (int d = 0; d < input.ndim(); ++d) {
    if (totals[d] != 0) output = JUST(RollAlong(output, totals[d], d));
  }
  return output.IsSameAs(input) ? JUST(functional::Clone(input)) : output;
}

Maybe<Tensor> Rot90(const Tensor& input, int64_t k, OptionalInt32List dims) {
  JUST(CheckRank(input, "input", 2));
  constexpr std::array kFirstTwo = {0, 1};
  const Int32List plane = dims.value_or(Int32List(kFirstTwo));
  CHECK_EQ_OR_RETURN(plane.size(), 2)
      << Named("dims") << " must hold two dimensions, but holds " << plane.size();
  JUST_MSG(WrapDims(plane, input.ndim()), AboutParameter("dims"));
  const int64_t turns = k & 3;
  if (turns % 2 == 0) return JUST(functional::Flip(input, plane.first(turns)));
  return JUST(functional::Transpose(JUST(functional::Flip(input, {plane[turns == 1]})), plane[0],
                                    plane[1]));
}

Maybe<Tensor> FlipColumns(const Tensor& input) {
  JUST(CheckRank(input, "input", 2));
  return JUST(functional::Flip(input, {1}));
}

Maybe<Tensor> FlipRows(const Tensor& input) {
  JUST(CheckRank(input, "input", 1));
  return JUST(functional::Flip(input, {0}));
}

Maybe<Tensor> RepeatEvenly(const Tensor& input, int64_t repeats, std::optional<int32_t> dim,
                           std::optional<int64_t> output_size) {
  CHECK_GE_OR_RETURN(repeats, 0) << Named("repeats") << " must not be negative, but got "
                                 << repeats;
  const Tensor slices =
      JUST(dim.has_value() ? functional::AtLeast1d(input) : functional::Flatten(input));
  const int d = JUST(WrapDim(dim.value_or(0), slices.ndim()));
  Shape copies(slices.ndim() + 1, 1);
  copies[d + 1] = repeats;
  const Tensor output =
      JUST(functional::Repeat(JUST(functional::Unsqueeze(slices, d + 1)), copies));
  return JUST(WithOutputSize(JUST(functional::Flatten(output, d, d + 1)), d, output_size));
}

Maybe<Tensor> RepeatEach(const Tensor& input, const Tensor& repeats, std::optional<int32_t> dim,
                         std::optional<int64_t> output_size) {
  JUST(CheckRank(repeats, "repeats", 0, 1));
  CHECK_OR_RETURN(CategoryOf(repeats.dtype()) == DTypeCategory::kInteger)
      << Named("repeats") << " must hold integers, but got " << repeats.dtype();
  if (repeats.numel() == 1)
    return JUST(functional::RepeatEvenly(input, JUST(SaturatedItem(repeats)), dim, output_size));
  JUST(CheckSameDevice(input, repeats, "repeats"));
  const Tensor slices =
      JUST(dim.has_value() ? functional::AtLeast1d(input) : functional::Flatten(input));
  const int d = JUST(WrapDim(dim.value_or(0), slices.ndim()));
  CHECK_EQ_OR_RETURN(repeats.numel(), slices.shape()[d])
      << Named("repeats") << " must have one element, or one for each of the " << slices.shape()[d]
      << " slices, but has " << repeats.numel();
  const Tensor positions = JUST(RepeatedPositions(JUST(SaturatedToInt64(repeats))));
  return JUST(WithOutputSize(JUST(functional::IndexSelect(slices, d, positions)), d, output_size));
}

Maybe<Tensor> RepeatIndices(const Tensor& repeats, std::optional<int64_t> output_size) {
  JUST(CheckRank(repeats, "repeats", 1, 1));
  const Tensor positions = JUST(Positions(repeats.shape(), repeats));
  return JUST(functional::RepeatEach(positions, repeats, 0, output_size));
}

Maybe<Tensor> DiagEmbed(const Tensor& input, int64_t offset, int32_t dim1, int32_t dim2) {
  JUST(CheckRank(input, "input", 1));
  const int first = JUST_MSG(WrapDim(dim1, input.ndim() + 1), AboutParameter("dim1"));
  const int second = JUST_MSG(WrapDim(dim2, input.ndim() + 1), AboutParameter("dim2"));
  const auto [early, late] = std::minmax({first, second});
  CHECK_NE_OR_RETURN(early, late) << Named("dim1") << " and " << Named("dim2")
                                  << " must be different dimensions, but got " << dim1 << " and "
                                  << dim2;
  Shape shape = input.shape();
  int64_t size = shape.back();
  CHECK_OR_RETURN(!(offset < 0 ? __builtin_sub_overflow(size, offset, &size)
                               : __builtin_add_overflow(size, offset, &size)))
      << Named("offset") << " " << offset << " makes a size that overflows int64";
  shape.pop_back();
  for (const int d : {early, late}) shape.insert(shape.begin() + d, size);
  Tensor output = JUST(functional::NewZeros(input, shape));
  JUST(functional::CopyInPlace(JUST(functional::Diagonal(output, offset, dim1, dim2)), input));
  return output;
}

Maybe<Tensor> DiagFlat(const Tensor& input, int64_t offset) {
  return JUST(functional::DiagEmbed(JUST(functional::Flatten(input)), offset));
}

Maybe<Tensor> BlockDiag(TensorSpan tensors) {
  if (tensors.empty()) return JUST(functional::Empty({1, 0}));
  const TensorTuple blocks = JUST(functional::EachAtLeast2d(tensors));
  Shape shape = {0, 0};
  DType dtype = blocks[0].dtype();
  for (const Tensor& block : blocks) {
    JUST(CheckRank(block, "tensors", 0, 2));
    JUST(CheckSameDevice(blocks[0], block, "one of tensors"));
    dtype = PromoteTypes(dtype, block.dtype());
    for (const int d : {0, 1}) {
      CHECK_OR_RETURN(!__builtin_add_overflow(shape[d], block.shape()[d], &shape[d]))
          << Named("tensors") << " make a size that overflows int64";
    }
  }
  TensorTuple bands;
  int64_t left = 0;
  for (const Tensor& block : blocks) {
    const int64_t right = shape[1] - left - block.shape()[1];
    // Unlike padding, joining has a gradient that is a view.
    const Tensor zero = JUST(functional::NewZeros(block, {}, dtype));
    const Tensor before = JUST(functional::Expand(zero, {block.shape()[0], left}));
    const Tensor after = JUST(functional::Expand(zero, {block.shape()[0], right}));
    const Tensor own = JUST(functional::ToDType(block, dtype));
    bands.push_back(JUST(functional::Cat({before, own, after}, 1)));
    left += block.shape()[1];
  }
  return JUST(functional::Cat(bands, 0));
}

Maybe<Tensor> ConstantPad(const Tensor& input, Int64List pad, Scalar value) {
  CHECK_OR_RETURN(pad.size() % 2 == 0 && std::ssize(pad) <= 2 * input.ndim())
      << Named("pad") << " must hold a pair for each of up to " << input.ndim()
      << " dimensions, but got " << ToString(pad);
  Shape shape = input.shape();
  TensorIndex source;
  for (int d = 0; d < input.ndim(); ++d) source.emplace_back(Slice());
  TensorIndex target = source;
  for (size_t i = 0; i < pad.size(); i += 2) {
    const size_t d = shape.size() - 1 - i / 2;
    const int64_t size = shape[d];
    const int64_t before = pad[i];
    const int64_t after = pad[i + 1];
    CHECK_OR_RETURN(before >= -size && after >= -size &&
                    !__builtin_add_overflow(size, before, &shape[d]) &&
                    !__builtin_add_overflow(shape[d], after, &shape[d]) && shape[d] >= 0)
        << Named("pad") << " of " << before << " and " << after << " does not fit dimension " << d
        << ", of size " << size;
    const int64_t first = std::max<int64_t>(-before, 0);
    const int64_t kept = std::max<int64_t>(size - first + std::min<int64_t>(after, 0), 0);
    source[d] = Slice{first, first + kept};
    target[d] = Slice{first + before, first + before + kept};
  }
  Tensor output = JUST_MSG(functional::NewEmpty(input, shape), AboutParameter("pad"));
  JUST(functional::FillInPlace(output, value));
  JUST(functional::SetItem(output, target, JUST(functional::GetItem(input, source))));
  return output;
}

}  // namespace oneflow::functional::impl
