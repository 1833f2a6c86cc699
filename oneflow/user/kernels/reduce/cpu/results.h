// The last step of a CPU reduction: converting the final states to outputs, or exchanging them
// among the ranks.
#ifndef ONEFLOW_USER_KERNELS_REDUCE_CPU_RESULTS_H_
#define ONEFLOW_USER_KERNELS_REDUCE_CPU_RESULTS_H_

#include "oneflow/user/kernels/reduce/cpu/leaf_kernels.h"

namespace oneflow::kernels {

// Finishes `count` states, and stores the results in the output elements first, first + step, ...
void StoreResults(const LeafKernels& kernels, const ReduceParameters& parameters, States states,
                  int64_t count, const std::array<ReduceOutput, 2>& outputs, int64_t first,
                  int64_t step);

// Like StoreResults, but stores only the results that `places` steps over. Its strides are {states,
// elements of output}. `buffer` must hold `count` results.
void ScatterResults(const LeafKernels& kernels, const ReduceParameters& parameters, States states,
                    int64_t count, const std::array<ReduceOutput, 2>& outputs, int64_t first,
                    const Axes<2>& places, std::byte* buffer);

// Writes the same states unfinished, to `target`, an array of structs for sending to other ranks.
void PackStates(const LeafKernels& kernels, States states, std::byte* target, int64_t first,
                const Axes<2>& places);

// Merges the states that ReducedPiece::exchange returned, in shard order, and stores the results.
Maybe<void> MergePieces(const LeafKernels& kernels, const ReduceParameters& parameters,
                        const Tensor& packed, const std::array<ReduceOutput, 2>& outputs);

}  // namespace oneflow::kernels

#endif  // ONEFLOW_USER_KERNELS_REDUCE_CPU_RESULTS_H_
