// Reductions whose outputs have their dimensions in another order than the input's memory has.

#ifndef ONEFLOW_USER_KERNELS_REDUCE_CPU_TRANSPOSED_OUTPUTS_H_
#define ONEFLOW_USER_KERNELS_REDUCE_CPU_TRANSPOSED_OUTPUTS_H_

#include "absl/functional/function_ref.h"
#include "oneflow/user/kernels/reduce/plan.h"

namespace oneflow::kernels {

// The most memory that ReduceAndTranspose takes for its buffers.
inline constexpr int64_t kTransposingBytes = 384 << 10;

// Returns whether storing the results one by one would take a large part of the reduction's time.
bool HasCostlyTransposedOutputs(const ReducePlan& plan);

// Calls `reduce` on parts of the input. Each part writes to buffers that are in the input's order.
// Those are then transposed into the outputs, which uses whole vectors and cache lines.
Maybe<void> ReduceAndTranspose(const ReduceCall& call,
                               absl::FunctionRef<Maybe<void>(const ReduceCall&)> reduce);

}  // namespace oneflow::kernels

#endif  // ONEFLOW_USER_KERNELS_REDUCE_CPU_TRANSPOSED_OUTPUTS_H_
