// Kernels that fill a tensor without reading an input: constants, ranges and random numbers.

#ifndef ONEFLOW_USER_KERNELS_GENERATE_GENERATE_H_
#define ONEFLOW_USER_KERNELS_GENERATE_GENERATE_H_

#include <cstdint>
#include <variant>

#include "oneflow/core/common/maybe.h"
#include "oneflow/core/common/scalar.h"
#include "oneflow/core/tensor/tensor.h"
#include "oneflow/user/kernels/generate/sequences.h"

namespace oneflow::kernels {

// Writes the first terms of `sequence` to `output` in memory order. Requires a dense output.
Maybe<void> Generate(const Sequence& sequence, const Tensor& output);

// Writes `value` to every element of `output`, whatever its strides.
Maybe<void> Fill(const Scalar& value, const Tensor& output);

namespace detail {

Maybe<void> GenerateOnCuda(const Sequence& sequence, const Tensor& output);

// Calls `visitor(sequence, data)` with the sequence's concrete type and a typed output pointer.
template <typename Visitor>
Maybe<void> VisitSequence(const Sequence& sequence, const Tensor& output, const Visitor& visitor) {
  const auto visit = [&]<typename S>(const S& typed) {
    return VisitDType(output.dtype(), [&]<typename T>() -> Maybe<void> {
      if constexpr (Makes<S, T>) {
        return visitor(typed, output.data<T>());
      } else {
        RETURN_ERROR() << Error::NotImplementedError()
                       << "this distribution needs a floating-point dtype, but got "
                       << output.dtype();
      }
    });
  };
  return std::visit(visit, sequence);
}

}  // namespace detail
}  // namespace oneflow::kernels

#endif  // ONEFLOW_USER_KERNELS_GENERATE_GENERATE_H_
