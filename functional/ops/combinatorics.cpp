#include <algorithm>
#include <cstdint>
#include <ranges>

#include "functional/autograd/formula_helpers.h"
#include "functional/common/checks.h"
#include "functional/common/index_selection.h"
#include "functional/functional.h"

namespace oneflow::functional::impl {
namespace {

// The coordinates of the elements in the lower or upper triangle of a matrix. The work is in
// proportion to their number.
Maybe<Tensor> TriangleIndices(int64_t row, int64_t col, int64_t offset, bool is_lower,
                              std::optional<DType> dtype, std::optional<Device> device) {
  CHECK_OR_RETURN(row >= 0 && col >= 0)
      << Named(row < 0 ? "row" : "col") << " must not be negative, but got " << std::min(row, col);
  const DType result = dtype.value_or(DType::kInt64);
  CHECK_OR_RETURN(result == DType::kInt32 || result == DType::kInt64)
      << Named("dtype") << " must be int32 or int64, but got " << result;
  CHECK_OR_RETURN(row <= INT64_MAX - col && Scalar(std::max(row, col) - 1).Fits(result))
      << Named("row") << " and " << Named("col") << " are too large for " << result;
  offset = std::clamp(offset, -row, col);
  // Only these rows have elements in the triangle.
  const int64_t first = is_lower ? std::max<int64_t>(-offset, 0) : 0;
  const int64_t end = col == 0 ? first : is_lower ? row : std::min(row, col - offset);
  const Tensor rows = JUST(functional::Arange(first, end, 1, DType::kInt64, device));
  const Tensor edge =
      JUST(functional::Clamp(JUST(functional::Add(rows, offset + is_lower)), 0, col));
  const Tensor lengths = is_lower ? edge : JUST(functional::Sub(col, edge));
  const Tensor down =
      JUST_MSG(functional::RepeatEach(rows, lengths),
               Named("row") << " and " << Named("col") << " make too large a triangle");
  // Counting back from each row's end gives the columns.
  const Operand stop = is_lower ? Operand(edge) : Operand(col);
  const Tensor shifts = JUST(functional::Sub(stop, JUST(functional::CumSum(lengths, 0))));
  const Tensor across = JUST(functional::Add(JUST(functional::RepeatEach(shifts, lengths)),
                                             JUST(Positions(down.shape(), down))));
  return functional::ToDType(JUST(functional::Stack({down, across})), result);
}

constexpr int64_t kMaxCombined = kMaxDims;

}  // namespace

Maybe<Tensor> TrilIndices(int64_t row, int64_t col, int64_t offset, std::optional<DType> dtype,
                          std::optional<Device> device) {
  return JUST(TriangleIndices(row, col, offset, /*is_lower=*/true, dtype, device));
}

Maybe<Tensor> TriuIndices(int64_t row, int64_t col, int64_t offset, std::optional<DType> dtype,
                          std::optional<Device> device) {
  return JUST(TriangleIndices(row, col, offset, /*is_lower=*/false, dtype, device));
}

Maybe<Tensor> CartesianProd(TensorSpan tensors) {
  for (const Tensor& tensor : tensors) JUST(CheckRank(tensor, "tensors", 1, 1));
  if (tensors.size() == 1) return tensors[0];
  const Tensor grid = JUST_MSG(functional::Stack(JUST(functional::MeshGrid(tensors)), -1),
                               AboutParameter("tensors"));
  return JUST(functional::Flatten(grid, 0, -2));
}

Maybe<Tensor> Combinations(const Tensor& input, int64_t r, bool with_replacement) {
  JUST(CheckRank(input, "input", 1, 1));
  CHECK_OR_RETURN(0 <= r && r <= kMaxCombined)
      << Named("r") << " must be from 0 to " << kMaxCombined << ", but got " << r;
  if (r == 0) return JUST(functional::Clone(JUST(functional::Narrow(input, 0, 0, 0))));
  // Adding k to the k-th of r positions that never decrease gives those without repeats.
  const int64_t choices =
      with_replacement ? input.numel() : std::max<int64_t>(input.numel() - r + 1, 0);
  double count = 1;
  for (int64_t k = 1; k <= r; ++k)
    count *= static_cast<double>(choices - 1 + k) / static_cast<double>(k);
  CHECK_LT_OR_RETURN(count, 0x1p56) << Named("r") << " of " << r << " makes too many combinations";
  // Fail for lack of memory before the work, not after most of it.
  JUST(functional::NewEmpty(input, {static_cast<int64_t>(count), r}, DType::kInt64));
  Tensor chosen = JUST(Positions({choices, 1}, input));
  for (int64_t k = 1; k < r; ++k) {
    const Tensor lengths = JUST(functional::Sub(choices, JUST(functional::Select(chosen, 1, -1))));
    const Tensor shifts = JUST(functional::Sub(choices, JUST(functional::CumSum(lengths, 0))));
    const Tensor repeated = JUST(functional::RepeatEach(shifts, lengths));
    const Tensor next = JUST(functional::Add(repeated, JUST(Positions(repeated.shape(), input))));
    chosen =
        JUST(functional::ColumnStack({JUST(functional::RepeatEach(chosen, lengths, 0)), next}));
  }
  if (!with_replacement) chosen = JUST(functional::Add(chosen, JUST(Positions({r}, input))));
  return JUST(functional::TakeFlat(input, chosen));
}

Maybe<TensorTuple> UnravelIndex(const Tensor& indices, Int64List shape) {
  CHECK_OR_RETURN(CategoryOf(indices.dtype()) == DTypeCategory::kInteger)
      << Error::TypeError() << Named("indices") << " must hold integers, but got "
      << indices.dtype();
  const int64_t count = JUST_MSG(CountElements(shape), AboutParameter("shape"));
  Tensor rest = JUST(SaturatedToInt64(indices));
  if (indices.numel() > 0) {
    for (const Tensor& extreme : JUST(functional::ReduceMinAndMax(rest))) {
      const auto index = JUST(functional::Item(extreme)).As<int64_t>();
      CHECK_OR_RETURN(-count <= index && index < count)
          << Error::IndexError() << Named("indices") << " holds " << index
          << ", which is out of bounds for the shape " << ToString(shape);
    }
  }
  TensorTuple coordinates;
  for (const int64_t size : std::views::reverse(shape)) {
    coordinates.insert(coordinates.begin(), JUST(functional::Remainder(rest, size)));
    rest = JUST(functional::FloorDivide(rest, size));
  }
  return coordinates;
}

}  // namespace oneflow::functional::impl
