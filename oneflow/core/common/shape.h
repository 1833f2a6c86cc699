// Shapes, strides, and functions on them. Strides count elements, and may be negative or zero.
// This header is public: see docs/reference/cpp-api.md.

#ifndef ONEFLOW_CORE_COMMON_SHAPE_H_
#define ONEFLOW_CORE_COMMON_SHAPE_H_

#include <cstdint>
#include <optional>
#include <string>

#include "absl/container/inlined_vector.h"
#include "absl/types/span.h"
#include "oneflow/core/common/maybe.h"

namespace oneflow {

inline constexpr int kMaxDims = 64;
// Up to this many dimensions, a shape needs no allocation.
inline constexpr int kInlineDims = 6;

template <typename T>
using PerDim = absl::InlinedVector<T, kInlineDims>;

using Shape = PerDim<int64_t>;
using Strides = PerDim<int64_t>;
using Int64List = absl::Span<const int64_t>;

// Formats a list as "[2, 3]".
std::string ToString(Int64List values);

// The equivalents of Given and About (error.h) for a shape or another list of integers.
FaultyValue GivenShape(Int64List shape);
FaultyValue AboutShape(Int64List shape);

// Returns the number of elements. Fails if a size is negative, if there are more than kMaxDims
// dimensions, or if the product of the nonzero sizes overflows. A shape that passes is "valid".
Maybe<int64_t> CountElements(Int64List shape);

// Returns the row-major strides of a valid shape.
Strides ContiguousStrides(Int64List shape);

bool IsContiguous(Int64List shape, Int64List strides);

// Returns strides that leave no gaps, and order the dimensions in memory as `strides` does.
Strides DenseStridesLike(Int64List shape, Int64List strides);

// Returns whether the layout is contiguous under some permutation of the dimensions: it has no
// gaps, no overlap and no negative strides.
bool IsDense(Int64List shape, Int64List strides);

// Returns whether two indices may refer to the same element. The test is conservative: a layout
// that interleaves its dimensions without overlap, which takes hand-made strides, also gives true.
bool MayOverlapItself(Int64List shape, Int64List strides);

// Returns `requested` with its -1, if any, replaced so that the shape has `numel` elements.
Maybe<Shape> InferShape(Int64List requested, int64_t numel);

// Returns the strides that view the same elements, in row-major order, with shape `new_shape`.
// Returns std::nullopt if the reshape needs a copy.
std::optional<Strides> ReshapedStrides(Int64List shape, Int64List strides, Int64List new_shape);

Maybe<Shape> BroadcastShapes(Int64List a, Int64List b);

}  // namespace oneflow

#endif  // ONEFLOW_CORE_COMMON_SHAPE_H_
