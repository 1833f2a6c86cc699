// Validates an op's `dim` arguments, and converts them to the non-negative form that kernels take.
// This header is public: see docs/reference/cpp-api.md.

#ifndef ONEFLOW_CORE_COMMON_DIMS_H_
#define ONEFLOW_CORE_COMMON_DIMS_H_

#include <bitset>
#include <cstdint>
#include <initializer_list>
#include <optional>

#include "absl/types/span.h"
#include "oneflow/core/common/maybe.h"
#include "oneflow/core/common/shape.h"

namespace oneflow {

using DimSet = std::bitset<kMaxDims>;
using Int32List = absl::Span<const int32_t>;

// A parameter type that accepts `{0, 2}`, a container or std::nullopt. It does not own the values.
class OptionalInt32List : public std::optional<Int32List> {
 public:
  using optional::optional;
  OptionalInt32List(std::initializer_list<int32_t> values) : optional(Int32List(values)) {}
};

// Maps a dimension in [-ndim, ndim) to [0, ndim). A 0-d tensor counts as having one dimension.
Maybe<int> WrapDim(int64_t dim, int ndim);

// Wraps each of `dims` and returns them as a set. Fails if a dimension appears twice. std::nullopt
// and an empty list both mean all dimensions.
Maybe<DimSet> WrapDims(OptionalInt32List dims, int ndim);

}  // namespace oneflow

#endif  // ONEFLOW_CORE_COMMON_DIMS_H_
