// Resolves x[...] by PyTorch's rules: integers, slices and None produce a view, and tensor indices
// then select elements from that view.
#ifndef FUNCTIONAL_COMMON_ADVANCED_INDEXING_H_
#define FUNCTIONAL_COMMON_ADVANCED_INDEXING_H_

#include <optional>

#include "functional/types/signature_types.h"
#include "oneflow/user/kernels/index/index.h"

namespace oneflow::functional {

struct Subscript {
  Tensor view;
  std::optional<kernels::Selection> selection;  // Empty if the index has no tensors.
};

// The first position that a slice selects, and how many it selects.
struct SliceExtent {
  int64_t start;
  int64_t count;
};

// Requires a step that is not 0.
SliceExtent ResolveSlice(const Slice& slice, int64_t size);

Maybe<Subscript> ResolveSubscript(const Tensor& input, const TensorIndex& index);

}  // namespace oneflow::functional

#endif  // FUNCTIONAL_COMMON_ADVANCED_INDEXING_H_
