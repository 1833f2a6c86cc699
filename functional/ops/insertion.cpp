#include "functional/common/checks.h"

#include <algorithm>
#include "functional/autograd/formula_helpers.h"
#include "functional/common/elementwise.h"
#include "functional/common/index_selection.h"
#include "functional/functional.h"

namespace oneflow::functional::impl {
namespace {

// Writes to the slices that `index` names, in `input` itself or in a copy. A 0-d tensor has one
// slice.
Maybe<Tensor> WithSlices(const Tensor& input, int dim, const Tensor& index, const Operand& values,
                         Destination destination) {
  JUST(CheckRank(index, "index", 0, 1));
  JUST(CheckIndexDType(index, "index"));
  TensorIndex subscript(dim, Slice());
  subscript.push_back(JUST(functional::AtLeast1d(index)));
  Tensor output = JUST(Unchanged(input, destination));
  JUST(functional::SetItem(JUST(functional::AtLeast1d(output)), subscript, values));
  return output;
}

Maybe<void> CheckFillsPart(const Tensor& src, const Tensor& part) {
  CHECK_OR_RETURN(src.shape() == part.shape())
      << Named("src") << " must have the shape of the part that it replaces, "
      << ToString(part.shape()) << ", but got " << ToString(src.shape());
  return CheckSameDevice(part, src, "src");
}

Maybe<Tensor> WithPart(const Tensor& input, int dim, const IndexItem& item, const Tensor& src) {
  JUST(CheckRank(input, "input", 1));
  TensorIndex subscript(dim, Slice());
  subscript.push_back(item);
  JUST(CheckFillsPart(src, JUST(functional::GetItem(input, subscript))));
  Tensor output = JUST(functional::Clone(input));
  JUST(functional::SetItem(output, subscript, src));
  return output;
}

}  // namespace

Maybe<Tensor> TakeFlat(const Tensor& input, const Tensor& index) {
  JUST(CheckIndexDType(index, "index"));
  const Tensor positions = JUST(functional::AtLeast1d(index));
  return JUST(functional::Reshape(
      JUST(functional::GetItem(JUST(functional::Flatten(input)), {positions})), index.shape()));
}

Maybe<Tensor> ArgWhere(const Tensor& input) { return JUST(functional::Nonzero(input)); }

Maybe<Tensor> IndexFill(const Tensor& input, int32_t dim, const Tensor& index, const Operand& value,
                        Destination destination) {
  if (value.tensor() != nullptr) JUST(CheckRank(*value.tensor(), "value", 0, 0));
  return JUST(WithSlices(input, JUST(WrapDim(dim, input.ndim())), index, value, destination));
}

Maybe<Tensor> IndexCopy(const Tensor& input, int32_t dim, const Tensor& index, const Tensor& source,
                        Destination destination) {
  const int d = JUST(WrapDim(dim, input.ndim()));
  JUST(CheckSameDType(input, source, "source"));
  JUST(CheckSameDevice(input, source, "source"));
  const Tensor slices = JUST(functional::AtLeast1d(source));
  Shape shape = input.ndim() > 0 ? input.shape() : Shape{1};
  shape[d] = index.numel();
  CHECK_OR_RETURN(slices.shape() == shape)
      << Named("source") << " must have a slice for each of " << Named("index")
      << ", and so the shape " << ToString(shape) << ", but got " << ToString(source.shape());
  return JUST(WithSlices(input, d, index, slices, destination));
}

Maybe<Tensor> MaskedScatter(const Tensor& input, const Tensor& mask, const Tensor& source,
                            Destination destination) {
  JUST(CheckMask(mask, "mask"));
  JUST(CheckSameDType(input, source, "source"));
  JUST(CheckSameDevice(input, mask, "mask"));
  JUST(CheckSameDevice(input, source, "source"));
  const bool is_in_place = destination.target() != nullptr;
  const Shape shape =
      is_in_place ? input.shape() : JUST(BroadcastShapes(input.shape(), mask.shape()));
  JUST(CheckBroadcastsTo(mask.shape(), shape));
  Tensor output =
      is_in_place ? input : JUST(functional::Clone(JUST(functional::Expand(input, shape))));
  const Tensor chosen = JUST(functional::Expand(mask, shape));
  const auto count = JUST(functional::Item(JUST(functional::CountNonzero(chosen)))).As<int64_t>();
  CHECK_LE_OR_RETURN(count, source.numel())
      << Named("source") << " has " << source.numel() << " elements, but " << Named("mask")
      << " selects " << count;
  JUST(functional::SetItem(
      output, {chosen}, JUST(functional::Narrow(JUST(functional::Flatten(source)), 0, 0, count))));
  return output;
}

Maybe<Tensor> SelectScatter(const Tensor& input, const Tensor& src, int32_t dim, int64_t index) {
  return JUST(WithPart(input, JUST(WrapDim(dim, input.ndim())), index, src));
}

Maybe<Tensor> SliceScatter(const Tensor& input, const Tensor& src, int32_t dim,
                           std::optional<int64_t> start, std::optional<int64_t> end, int64_t step) {
  return JUST(WithPart(input, JUST(WrapDim(dim, input.ndim())), Slice{start, end, step}, src));
}

Maybe<Tensor> DiagonalScatter(const Tensor& input, const Tensor& src, int64_t offset, int32_t dim1,
                              int32_t dim2) {
  JUST(CheckRank(input, "input", 2));
  JUST(CheckFillsPart(src, JUST(functional::Diagonal(input, offset, dim1, dim2))));
  Tensor output = JUST(functional::Clone(input));
  JUST(functional::CopyInPlace(JUST(functional::Diagonal(output, offset, dim1, dim2)), src));
  return output;
}

Maybe<Tensor> PutFlat(const Tensor& input, const Tensor& index, const Tensor& source,
                      bool accumulate, Destination destination) {
  JUST(CheckIndexDType(index, "index"));
  JUST(CheckSameDType(input, source, "source"));
  JUST(CheckSameDevice(input, source, "source"));
  CHECK_EQ_OR_RETURN(index.numel(), source.numel())
      << Error::IndexError() << Named("index") << " and " << Named("source")
      << " must have as many elements, but have " << index.numel() << " and " << source.numel();
  const Tensor positions = JUST(functional::Flatten(index));
  const Tensor values = JUST(functional::Flatten(source));
  if (destination.target() != nullptr && input.is_contiguous() && !input.is_global()) {
    JUST_MSG(functional::IndexPutInPlace(JUST(functional::Flatten(input)), {positions}, values,
                                         accumulate),
             AboutParameter("index"));
    return input;
  }
  const Tensor flat = JUST_MSG(
      functional::IndexPut(JUST(functional::Flatten(input)), {positions}, values, accumulate),
      AboutParameter("index"));
  return JUST(Delivered(JUST(functional::Reshape(flat, input.shape())), destination));
}

Maybe<Tensor> Filled(const Tensor& input, const Operand& value) {
  const Tensor output = JUST(functional::EmptyLike(input));
  return JUST(value.tensor() != nullptr ? functional::FillFromTensor(output, *value.tensor())
                                        : functional::FillInPlace(output, *value.number()));
}

Maybe<Tensor> FillDiagonalInPlace(const Tensor& input, Scalar fill_value, bool wrap) {
  JUST(CheckRank(input, "input", 2));
  const int64_t columns = input.shape()[1];
  CHECK_OR_RETURN(input.ndim() == 2 || std::ranges::count(input.shape(), columns) == input.ndim())
      << "an " << Named("input")
      << " of more than 2 dimensions must have equal sizes, but has shape "
      << ToString(input.shape());
  JUST(fill_value.CheckFits(input.dtype()));
  if (input.numel() == 0) return input;
  const Tensor rows =
      JUST(Positions({wrap ? input.shape()[0] : std::min(input.shape()[0], columns)}, input));
  TensorIndex index(input.ndim(), rows);
  if (rows.numel() > columns) {
    // The diagonal starts again after one row that is left out.
    const Tensor across = JUST(functional::Remainder(rows, columns + 1));
    const Tensor is_inside = JUST(functional::Less(across, columns));
    const Tensor kept_rows = JUST(functional::MaskedSelect(rows, is_inside));
    const Tensor kept_columns = JUST(functional::MaskedSelect(across, is_inside));
    index = {kept_rows, kept_columns};
  }
  JUST(functional::SetItem(input, index, fill_value));
  return input;
}

}  // namespace oneflow::functional::impl
