// Global tensors from local ones. Every rank of the world makes these calls.
#ifndef FUNCTIONAL_GLOBAL_ASSEMBLY_H_
#define FUNCTIONAL_GLOBAL_ASSEMBLY_H_

#include <optional>

#include "oneflow/core/global/state.h"

namespace oneflow::global {

struct Assembly {
  Tensor tensor;
  bool any_wants_grad;
  // Where this rank's tensor begins, if a split was not even and has been made so.
  std::optional<int64_t> uneven_start;
};

// Each member's tensor is its piece. The other ranks' are ignored.
Maybe<Assembly> Assemble(const Tensor& local, const Layout& layout, bool copy, bool wants_grad);

// The first member's tensor is the whole. The others must have one of the same shape and dtype.
// If any rank has an error instead, all fail.
Maybe<Tensor> HandOut(const Maybe<Tensor>& whole, const Layout& layout);

}  // namespace oneflow::global

#endif  // FUNCTIONAL_GLOBAL_ASSEMBLY_H_
