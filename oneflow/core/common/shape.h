// Sizes and strides. Strides count elements, and may be negative or zero.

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

// "[2, 3]"
std::string ToString(Int64List values);

// Given and About (error.h), for a shape or another list of ints.
FaultyValue GivenShape(Int64List shape);
FaultyValue AboutShape(Int64List shape);

// The number of elements. Fails on a negative size, on more than kMaxDims dimensions, and if the
// product of the sizes other than 0 overflows. A shape that passes is "valid".
Maybe<int64_t> CountElements(Int64List shape);

// Row-major strides for a valid shape.
Strides ContiguousStrides(Int64List shape);

bool IsContiguous(Int64List shape, Int64List strides);

// Strides that leave no gaps, and order the dimensions in memory as `strides` does.
Strides DenseStridesLike(Int64List shape, Int64List strides);

// Whether the elements fill their memory exactly once and forwards, in any order of dimensions.
bool IsDense(Int64List shape, Int64List strides);

// Whether two indices may name the same element. Layouts that interleave their dimensions without
// overlapping, which only hand-made strides give, count as overlapping.
bool MayOverlapItself(Int64List shape, Int64List strides);

// `requested` with its -1, if it has one, replaced so that it holds `numel` elements.
Maybe<Shape> InferShape(Int64List requested, int64_t numel);

// Strides that show the same elements, in row-major order, as `new_shape`; none if it takes a copy.
std::optional<Strides> ReshapedStrides(Int64List shape, Int64List strides, Int64List new_shape);

Maybe<Shape> BroadcastShapes(Int64List a, Int64List b);

}  // namespace oneflow

#endif  // ONEFLOW_CORE_COMMON_SHAPE_H_
