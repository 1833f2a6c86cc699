#ifndef ONEFLOW_USER_KERNELS_REDUCE_REDUCE_H_
#define ONEFLOW_USER_KERNELS_REDUCE_REDUCE_H_

#include <array>
#include <cstdint>

#include "oneflow/core/common/dims.h"
#include "oneflow/core/common/maybe.h"
#include "oneflow/core/tensor/tensor.h"

namespace oneflow::kernels {

// Each names a reducer in reducers/. Some have two results.
enum class Reduction : uint8_t {
  kSum,
  kMax,
  kMin,
  kArgMax,  // The value, and its row-major position among the reduced dimensions.
  kArgMin,
};

struct ReduceCall {
  Reduction reduction;
  const Tensor& input;
  DimSet dims;
  // Where each result goes, converted to that tensor's dtype; null if it is not wanted. They are
  // contiguous, on the input's device, with an element for each index of the kept dimensions.
  std::array<const Tensor*, 2> outputs;
  // Each element is converted to this first.
  DType read_as = input.dtype();
};

// The bits of the result depend only on the shape, strides, dtypes, kind of device and SIMD target.
Maybe<void> Reduce(const ReduceCall& call);

}  // namespace oneflow::kernels

#endif  // ONEFLOW_USER_KERNELS_REDUCE_REDUCE_H_
