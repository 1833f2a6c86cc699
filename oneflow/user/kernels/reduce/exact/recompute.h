// The second pass of an exact sum or mean. It computes again, with long accumulators, the few
// results that the first pass (reducers/exact_sum-inl.h) left undecided.

#ifndef ONEFLOW_USER_KERNELS_REDUCE_EXACT_RECOMPUTE_H_
#define ONEFLOW_USER_KERNELS_REDUCE_EXACT_RECOMPUTE_H_

#include "absl/functional/function_ref.h"
#include "oneflow/user/kernels/reduce/reduce.h"

namespace oneflow::kernels {

inline bool IsExact(Reduction reduction) {
  return reduction == Reduction::kExactSum || reduction == Reduction::kExactNanSum;
}

// Describes an input that is one rank's shard of a tensor split along a reduced dimension.
struct OtherShards {
  int64_t whole_count;  // The number of elements that all ranks together reduce into each result.
  // Returns the elementwise sum, over all the ranks, of an int64 tensor.
  absl::FunctionRef<Maybe<Tensor>(const Tensor& words)> add_across_ranks;
};

// Replaces the undecided results in the call's output. With `others`, every rank must call it with
// the same whole output. On a GPU it waits for the first pass, to learn if there are any.
Maybe<void> RecomputeUndecided(const ReduceCall& call, const OtherShards* others = nullptr);

}  // namespace oneflow::kernels

#endif  // ONEFLOW_USER_KERNELS_REDUCE_EXACT_RECOMPUTE_H_
