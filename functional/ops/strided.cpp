#include <algorithm>

#include "functional/common/checks.h"
#include "functional/functional.h"
#include "functional/ops/strided_grad.h"

namespace oneflow::functional::impl {
namespace {

Maybe<void> CheckStrides(Int64List size, Int64List stride) {
  CHECK_EQ_OR_RETURN(size.size(), stride.size())
      << Named("size") << " and " << Named("stride") << " must have the same length, but got "
      << ToString(size) << " and " << ToString(stride);
  JUST_MSG(CountElements(size), AboutParameter("size"));
  CHECK_OR_RETURN(std::ranges::all_of(stride, [](int64_t step) { return step >= 0; }))
      << Named("stride") << " must not be negative, but got " << ToString(stride);
  return Ok();
}

// Returns how many elements lie from the first to the last, both included.
Maybe<int64_t> StridedSpan(Int64List size, Int64List stride) {
  JUST(CheckStrides(size, stride));
  if (std::ranges::count(size, 0) > 0) return 0;
  int64_t span = 1;
  for (size_t d = 0; d < size.size(); ++d) {
    int64_t reach = 0;
    CHECK_OR_RETURN(!__builtin_mul_overflow(size[d] - 1, stride[d], &reach) &&
                    !__builtin_add_overflow(span, reach, &span))
        << Named("size") << " " << ToString(size) << " with " << Named("stride") << " "
        << ToString(stride) << " overflows int64";
  }
  return span;
}

Maybe<void> CheckWithinStorage(Int64List size, Int64List stride, int64_t offset, int64_t held) {
  const int64_t span = JUST(StridedSpan(size, stride));
  CHECK_OR_RETURN(offset >= 0 && (span == 0 || span <= held - offset))
      << Named("size") << " " << ToString(size) << ", " << Named("stride") << " "
      << ToString(stride) << " and " << Named("storage_offset") << " " << offset
      << " reach outside the " << held << " elements of the storage";
  return Ok();
}

}  // namespace

Maybe<Tensor> AsStrided(const Tensor& input, Int64List size, Int64List stride,
                        std::optional<int64_t> storage_offset) {
  const Tensor source = input.is_global() ? JUST(functional::Flatten(input)) : input;
  const int64_t bytes = SizeOf(input.dtype());
  const int64_t before = input.is_global() ? 0 : (input.data() - input.storage().begin()) / bytes;
  const int64_t after =
      input.is_global() ? input.numel() : (input.storage().end() - input.data()) / bytes;
  const int64_t offset = storage_offset.value_or(before);
  JUST(CheckWithinStorage(size, stride, offset, before + after));
  const Strides own = input.is_global() ? Strides{1} : input.strides();
  return JUST(functional::Restride(source, own, size, stride,
                                   std::ranges::count(size, 0) > 0 ? 0 : offset - before));
}

Maybe<Tensor> Restride(const Tensor& input, Int64List input_stride, Int64List size,
                       Int64List stride, int64_t offset) {
  JUST(CheckStrides(size, stride));
  // The copy of a global tensor that a rank has gathered may have other strides.
  const Tensor source =
      input_stride == Int64List(input.strides()) ? input : JUST(functional::Contiguous(input));
  CHECK_OR_RETURN(input_stride == Int64List(source.strides()) ||
                  (input_stride.size() == 1 && source.ndim() == 1 && source.numel() <= 1))
      << Named("input_stride") << " must be " << ToString(source.strides());
  return JUST_MSG(
      source.View(Shape(size.begin(), size.end()), Strides(stride.begin(), stride.end()), offset),
      AboutParameter("size"));
}

Maybe<Tensor> AsStridedScatter(const Tensor& input, const Tensor& src, Int64List size,
                               Int64List stride, std::optional<int64_t> storage_offset) {
  JUST(CheckWithinStorage(size, stride, storage_offset.value_or(0), input.numel()));
  CHECK_OR_RETURN(Int64List(src.shape()) == size)
      << Named("src") << " must have the shape " << ToString(size) << ", but got "
      << ToString(src.shape());
  JUST(CheckSameDType(input, src, "src"));
  JUST(CheckSameDevice(input, src, "src"));
  const Tensor positions = JUST(StridedPositions(size, stride, storage_offset.value_or(0), input));
  return JUST(functional::PutFlat(input, positions, src));
}

Maybe<Tensor> EmptyStrided(Int64List size, Int64List stride, std::optional<DType> dtype,
                           std::optional<Device> device) {
  const Tensor memory = JUST(functional::Empty({JUST(StridedSpan(size, stride))}, dtype, device));
  return JUST(memory.View(Shape(size.begin(), size.end()), Strides(stride.begin(), stride.end())));
}

Maybe<Tensor> NewEmptyStrided(const Tensor& input, Int64List size, Int64List stride,
                              std::optional<DType> dtype, std::optional<Device> device) {
  return JUST(functional::EmptyStrided(size, stride, dtype.value_or(input.dtype()),
                                       device.value_or(input.device())));
}

Maybe<Tensor> EmptyPermuted(Int64List size, Int32List physical_layout, std::optional<DType> dtype,
                            std::optional<Device> device) {
  JUST_MSG(CountElements(size), AboutParameter("size"));
  Shape stored;
  for (size_t d = 0; d < size.size(); ++d) stored.push_back(static_cast<int64_t>(d));
  CHECK_OR_RETURN(std::ranges::is_permutation(physical_layout, stored))
      << Named("physical_layout") << " must hold each dimension from 0 to " << std::ssize(size) - 1
      << " once";
  PerDim<int32_t> order(size.size());
  for (size_t d = 0; d < size.size(); ++d) {
    stored[d] = size[physical_layout[d]];
    order[physical_layout[d]] = static_cast<int32_t>(d);
  }
  const Tensor memory = JUST(functional::Empty(stored, dtype, device));
  return JUST(functional::Permute(memory, order)).Alias();
}

}  // namespace oneflow::functional::impl
