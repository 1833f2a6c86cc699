// Lets a kernel that compares int64 numbers serve uint64 too.
#ifndef FUNCTIONAL_COMMON_ORDERING_H_
#define FUNCTIONAL_COMMON_ORDERING_H_

#include <limits>

#include "functional/bitwise.yaml.h"
#include "functional/convert.yaml.h"
#include "functional/view.yaml.h"

namespace oneflow::functional {

// Maps uint64 to int64 numbers that have the same order, and returns any other dtype unchanged.
inline Maybe<Tensor> InSignedOrder(const Tensor& input) {
  if (input.dtype() != DType::kUInt64) return input;
  return BitwiseXor(JUST(ViewAsDType(input, DType::kInt64)), std::numeric_limits<int64_t>::min());
}

// Undoes InSignedOrder, and converts to `dtype`, which is the original one.
inline Maybe<Tensor> FromSignedOrder(const Tensor& values, DType dtype) {
  if (dtype != DType::kUInt64) return ToDType(values, dtype);
  return ToDType(JUST(BitwiseXor(values, std::numeric_limits<int64_t>::min())), dtype);
}

}  // namespace oneflow::functional

#endif  // FUNCTIONAL_COMMON_ORDERING_H_
