#include <algorithm>

#include "absl/functional/function_ref.h"
#include "functional/inspect.yaml.h"
#include "functional/split.yaml.h"
#include "functional/subscript.yaml.h"
#include "functional/view.yaml.h"
#include "oneflow/core/common/integer_math.h"

namespace oneflow::functional::impl {
namespace {

// A piece takes a few hundred bytes however small it is, so a wild count would fill the memory.
constexpr int64_t kMaxPieces = int64_t{1} << 24;

Maybe<TensorTuple> MakePieces(int64_t count, absl::FunctionRef<Maybe<Tensor>(int64_t)> make) {
  CHECK_LE_OR_RETURN(count, kMaxPieces) << Named("input") << " splits into at most " << kMaxPieces
                                        << " pieces, but this would make " << Given(count);
  TensorTuple pieces;
  pieces.reserve(count);
  for (int64_t i = 0; i < count; ++i) pieces.push_back(JUST(make(i)));
  return pieces;
}

Maybe<int64_t> LengthAlong(const Tensor& input, int32_t dim) {
  CHECK_GT_OR_RETURN(input.ndim(), 0) << "a 0-d " << Named("input") << " cannot be split";
  return functional::SizeAlong(input, dim);
}

// The dimension that hsplit or vsplit cuts.
Maybe<int32_t> SplitDim(const Tensor& input, bool is_vertical) {
  const int needed = is_vertical ? 2 : 1;
  CHECK_GE_OR_RETURN(input.ndim(), needed) << Named("input") << " must have at least " << needed
                                           << " dimensions, but has " << input.ndim();
  return is_vertical || input.ndim() == 1 ? 0 : 1;
}

Maybe<TensorTuple> SplitEqually(const Tensor& input, int64_t sections, int32_t dim) {
  CHECK_OR_RETURN(sections <= 0 || input.shape()[dim] % sections == 0)
      << Named("sections") << " must divide the size of dimension " << dim << ", which is "
      << input.shape()[dim] << ", but got " << sections;
  return functional::SplitInto(input, sections, dim);
}

}  // namespace

Maybe<TensorTuple> SplitBySize(const Tensor& input, int64_t split_size, int32_t dim) {
  const int64_t length = JUST(LengthAlong(input, dim));
  // By name, since a size of 0 would also match the default dim.
  CHECK_OR_RETURN(split_size > 0 || (split_size == 0 && length == 0))
      << "the size of a piece must be positive, but got " << split_size
      << AboutParameter("split_size") << AboutParameter("split_size_or_sections");
  return JUST(MakePieces(length == 0 ? 1 : CeilDiv(length, split_size), [&](int64_t i) {
    return functional::Narrow(input, dim, i * split_size,
                              std::min(split_size, length - i * split_size));
  }));
}

Maybe<TensorTuple> SplitBySizes(const Tensor& input, Int64List sizes, int32_t dim) {
  const int64_t length = JUST(LengthAlong(input, dim));
  int64_t left = length;
  for (const int64_t size : sizes) left = size < 0 || size > left ? -1 : left - size;
  CHECK_EQ_OR_RETURN(left, 0) << "the sizes must be at least 0 and add up to " << length
                              << ", the size of dim " << dim << ", but got " << GivenShape(sizes);
  int64_t end = 0;
  return JUST(MakePieces(std::ssize(sizes), [&](int64_t i) {
    end += sizes[i];
    return functional::Narrow(input, dim, end - sizes[i], sizes[i]);
  }));
}

// PyTorch's method has another name for the argument than its function has.
Maybe<TensorTuple> SplitByNamedSize(const Tensor& input, int64_t split_size, int32_t dim) {
  return JUST(functional::SplitBySize(input, split_size, dim));
}

Maybe<TensorTuple> SplitByNamedSizes(const Tensor& input, Int64List split_size, int32_t dim) {
  return JUST(functional::SplitBySizes(input, split_size, dim));
}

Maybe<TensorTuple> Chunk(const Tensor& input, int64_t chunks, int32_t dim) {
  const int64_t length = JUST(LengthAlong(input, dim));
  CHECK_GT_OR_RETURN(chunks, 0) << Named("chunks") << " must be positive, but got " << chunks;
  return JUST(length == 0 ? functional::SplitInto(input, chunks, dim)
                          : functional::SplitBySize(input, CeilDiv(length, chunks), dim));
}

Maybe<TensorTuple> SplitInto(const Tensor& input, int64_t sections, int32_t dim) {
  const int64_t length = JUST(LengthAlong(input, dim));
  CHECK_GT_OR_RETURN(sections, 0) << Named("sections") << " must be positive, but got " << sections;
  const auto start = [&](int64_t i) { return PieceStart(length, sections, i); };
  return JUST(MakePieces(sections, [&](int64_t i) {
    return functional::Narrow(input, dim, start(i), start(i + 1) - start(i));
  }));
}

Maybe<TensorTuple> SplitAt(const Tensor& input, Int64List indices, int32_t dim) {
  const int64_t length = JUST(LengthAlong(input, dim));
  TensorIndex index(JUST(WrapDim(dim, input.ndim())) + 1, Slice());
  return JUST(MakePieces(std::ssize(indices) + 1, [&](int64_t i) {
    index.back() =
        Slice{i == 0 ? 0 : indices[i - 1], i == std::ssize(indices) ? length : indices[i]};
    return functional::GetItem(input, index);
  }));
}

Maybe<TensorTuple> HSplitInto(const Tensor& input, int64_t sections) {
  return JUST(SplitEqually(input, sections, JUST(SplitDim(input, /*is_vertical=*/false))));
}

Maybe<TensorTuple> HSplitAt(const Tensor& input, Int64List indices) {
  return JUST(functional::SplitAt(input, indices, JUST(SplitDim(input, /*is_vertical=*/false))));
}

Maybe<TensorTuple> VSplitInto(const Tensor& input, int64_t sections) {
  return JUST(SplitEqually(input, sections, JUST(SplitDim(input, /*is_vertical=*/true))));
}

Maybe<TensorTuple> VSplitAt(const Tensor& input, Int64List indices) {
  return JUST(functional::SplitAt(input, indices, JUST(SplitDim(input, /*is_vertical=*/true))));
}

Maybe<TensorTuple> Unbind(const Tensor& input, int32_t dim) {
  const int64_t length = JUST(functional::SizeAlong(input, dim));
  return JUST(MakePieces(length, [&](int64_t i) { return functional::Select(input, dim, i); }));
}

}  // namespace oneflow::functional::impl
