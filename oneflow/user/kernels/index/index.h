// Reading and writing the elements that tensors of indices name.
#ifndef ONEFLOW_USER_KERNELS_INDEX_INDEX_H_
#define ONEFLOW_USER_KERNELS_INDEX_INDEX_H_

#include <vector>

#include "oneflow/core/common/maybe.h"
#include "oneflow/core/tensor/tensor.h"

namespace oneflow::kernels {

// The coordinate along one dimension of a tensor, for each selected element.
struct Lookup {
  Tensor index;  // int64, on that tensor's device. It broadcasts to the selection's shape.
  int dim;
  int label;  // What an error calls the dimension.
};

// Some elements of a tensor, arranged in a shape. Every indexing op is one of these.
struct Selection {
  static constexpr int kNone = -1;

  Shape shape;
  // The tensor's dimension that each one of `shape` runs along, and is no longer than; or kNone.
  PerDim<int> dims;
  // For the tensor's other dimensions. There is at least one.
  std::vector<Lookup> lookups;
  bool wraps = false;  // Whether a negative index counts from the end.
  // The indices are known to be in range, so a GPU need not be waited for.
  bool is_trusted = false;
};

// In both, a bad index is an IndexError: the first in row-major order, and then by dimension.

// A new, contiguous tensor of the selected elements.
Maybe<Tensor> Take(const Tensor& source, const Selection& selection);

enum class PutMode {
  kAssign,  // Of the writes to one element, the last in row-major order stays.
  kAdd,     // They are added as 64-bit numbers, in a fixed order, and rounded once.
};

// `values` has the target's dtype and device, and broadcasts to the selection's shape. Neither it
// nor an index shares memory with the target. After a bad index, nothing has been written.
Maybe<void> Put(const Tensor& target, const Selection& selection, const Tensor& values,
                PutMode mode);

}  // namespace oneflow::kernels

#endif  // ONEFLOW_USER_KERNELS_INDEX_INDEX_H_
