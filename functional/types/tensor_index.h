// The C++ form of the index in x[...].
#ifndef FUNCTIONAL_TYPES_TENSOR_INDEX_H_
#define FUNCTIONAL_TYPES_TENSOR_INDEX_H_

#include <cstdint>
#include <optional>
#include <variant>

#include "oneflow/core/tensor/tensor.h"

namespace oneflow {

// The equivalent of Python's slice.
struct Slice {
  std::optional<int64_t> start = std::nullopt;
  std::optional<int64_t> stop = std::nullopt;
  int64_t step = 1;
};
struct NewAxis {};
struct Ellipsis {};

// A tensor item holds integer indices or is a bool mask. A 0-d mask represents True or False.
using IndexItem = std::variant<int64_t, Slice, NewAxis, Ellipsis, Tensor>;
using TensorIndex = PerDim<IndexItem>;

}  // namespace oneflow

#endif  // FUNCTIONAL_TYPES_TENSOR_INDEX_H_
