// The state that a global tensor has in addition to a local one: its layout and this rank's shard.

#ifndef ONEFLOW_CORE_GLOBAL_STATE_H_
#define ONEFLOW_CORE_GLOBAL_STATE_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "oneflow/core/global/layout.h"
#include "oneflow/core/global/lineage.h"
#include "oneflow/core/tensor/tensor.h"

namespace oneflow::global {

// Some of the slices along a tensor's split dimension, in ascending order: `count` of them, `step`
// apart, or those that are `listed`.
struct SliceSet {
  int64_t start = 0;
  int64_t step = 1;
  int64_t count = 0;
  std::vector<int64_t> listed = {};
};

// A gathered copy of `source`, or of some of its slices, which backs the views that cannot be taken
// shard by shard. The copy is gathered again after a write to the source, and a write to the copy
// is propagated back.
struct Mirror {
  Tensor source;
  Tensor whole;
  uint64_t version;  // The version of the source's storage when the two were last equal.
  std::optional<SliceSet> slices;
};

// What a tensor and its views share, besides their memory.
struct Contents {
  // The step that made the tensor, or that last wrote to it.
  Lineage lineage;
  // For a partial sum of a 16-bit dtype, this rank's term before it was rounded. The ranks add
  // these instead. It is out of date unless the storage still has `wide_version`.
  std::optional<Tensor> wide_term = std::nullopt;
  uint64_t wide_version = 0;
};

struct State {
  Layout layout;
  Tensor piece;  // This rank's shard. On a rank outside the placement, an empty 1-d tensor.
  // Whether the shard is known to be contiguous on every rank. The local strides cannot tell, since
  // a short shard may be contiguous by chance, and all ranks must agree on which ops copy.
  bool is_row_major = true;
  std::shared_ptr<Mirror> mirror = nullptr;
  std::shared_ptr<Contents> contents = std::make_shared<Contents>();
  Lineage view = {};  // For a view, the step that made it.
};

// Creates a global tensor. Requires that the shard's shape is consistent with `shape`.
Tensor MakeTensor(Shape shape, State state);
// The same, for a tensor that is not a view, and was made by the step `lineage`.
Tensor MakeTensor(Shape shape, const Layout& layout, Tensor piece, const Lineage& lineage);

}  // namespace oneflow::global

#endif  // ONEFLOW_CORE_GLOBAL_STATE_H_
