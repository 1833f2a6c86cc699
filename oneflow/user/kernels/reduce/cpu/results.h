// What becomes of the CPU engine's states once they hold all of their input.
#ifndef ONEFLOW_USER_KERNELS_REDUCE_CPU_RESULTS_H_
#define ONEFLOW_USER_KERNELS_REDUCE_CPU_RESULTS_H_

#include "oneflow/user/kernels/reduce/cpu/leaf_kernels.h"

namespace oneflow::kernels {

// Finishes `count` states into the outputs' elements first, first + step, ...
void StoreResults(const LeafKernels& kernels, const ReduceParameters& parameters, States states,
                  int64_t count, const std::array<ReduceOutput, 2>& outputs, int64_t first,
                  int64_t step);

// Writes each state with its parts side by side, `stride` bytes from the last.
void PackStates(const LeafKernels& kernels, States states, int64_t count, std::byte* target,
                int64_t stride);

// Merges what ReducedPiece::exchange gave, in the order of the pieces, and stores the results.
Maybe<void> MergePieces(const LeafKernels& kernels, const ReduceParameters& parameters,
                        const Tensor& packed, const std::array<ReduceOutput, 2>& outputs);

}  // namespace oneflow::kernels

#endif  // ONEFLOW_USER_KERNELS_REDUCE_CPU_RESULTS_H_
