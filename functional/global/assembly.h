// Builds global tensors from local ones. Every rank of the world must make these calls.
#ifndef FUNCTIONAL_GLOBAL_ASSEMBLY_H_
#define FUNCTIONAL_GLOBAL_ASSEMBLY_H_

#include <optional>

#include "oneflow/core/global/state.h"

namespace oneflow::global {

struct Assembly {
  Tensor tensor;
  bool any_wants_grad;
  // Set if the local tensors were split unevenly and had to be rebalanced. It is where this rank's
  // original tensor starts along the split dimension.
  std::optional<int64_t> uneven_start;
};

// Uses each member's `local` as its shard. The tensors of ranks outside the placement are ignored.
Maybe<Assembly> Assemble(const Tensor& local, const Layout& layout, bool copy, bool wants_grad);

// Distributes the first member's tensor according to `layout`. The other members must pass a tensor
// of the same shape and dtype. If any rank passes an error, the call fails on all ranks.
// `given` stands for what the user passed on this rank: if that differs among the members, each
// rank gets a warning.
Maybe<Tensor> DistributeFromFirst(const Maybe<Tensor>& whole, const Layout& layout,
                                  Fingerprint given);

}  // namespace oneflow::global

#endif  // FUNCTIONAL_GLOBAL_ASSEMBLY_H_
