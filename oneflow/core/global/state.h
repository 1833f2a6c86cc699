// The state that a global tensor has in addition to a local one: its layout and this rank's shard.

#ifndef ONEFLOW_CORE_GLOBAL_STATE_H_
#define ONEFLOW_CORE_GLOBAL_STATE_H_

#include <cstdint>
#include <memory>

#include "oneflow/core/global/layout.h"
#include "oneflow/core/tensor/tensor.h"

namespace oneflow::global {

// A gathered copy of `source`, which backs the views that cannot be taken shard by shard. The copy
// is gathered again after a write to the source, and a write to the copy is propagated back.
struct Mirror {
  Tensor source;
  Tensor whole;
  uint64_t version;  // The version of the source's storage when the two were last equal.
};

struct State {
  Layout layout;
  Tensor piece;  // This rank's shard. On a rank outside the placement, an empty 1-d tensor.
  // Whether the shard is known to be contiguous on every rank. The local strides cannot tell, since
  // a short shard may be contiguous by chance, and all ranks must agree on which ops copy.
  bool is_row_major = true;
  std::shared_ptr<Mirror> mirror = nullptr;
};

// Creates a global tensor. Requires that the shard's shape is consistent with `shape`.
Tensor MakeTensor(Shape shape, State state);

}  // namespace oneflow::global

#endif  // ONEFLOW_CORE_GLOBAL_STATE_H_
