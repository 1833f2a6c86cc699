#ifndef ONEFLOW_CORE_GLOBAL_STATE_H_
#define ONEFLOW_CORE_GLOBAL_STATE_H_

#include <cstdint>
#include <memory>

#include "oneflow/core/global/layout.h"
#include "oneflow/core/tensor/tensor.h"

namespace oneflow::global {

// A view that cuts across the pieces of `source` is a view of this gathered copy. The copy is
// gathered again after a write to the source, and a write to it is passed back.
struct Mirror {
  Tensor source;
  Tensor whole;
  uint64_t version;  // Of the source's storage, when the two were equal.
};

// What makes a tensor global.
struct State {
  Layout layout;
  Tensor piece;  // This rank's. Outside the placement, it is an empty vector.
  // Whether the piece is known to be row-major on every rank. A short piece may be so by chance,
  // and the ranks must agree on which ops copy.
  bool is_row_major = true;
  std::shared_ptr<Mirror> mirror = nullptr;
};

// Requires that the piece fits `shape`.
Tensor MakeTensor(Shape shape, State state);

}  // namespace oneflow::global

#endif  // ONEFLOW_CORE_GLOBAL_STATE_H_
