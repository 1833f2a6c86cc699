// Take (gather) and Put (scatter), the two kernels behind every op that indexes with tensors.
#ifndef ONEFLOW_USER_KERNELS_INDEX_INDEX_H_
#define ONEFLOW_USER_KERNELS_INDEX_INDEX_H_

#include <vector>

#include "oneflow/core/common/maybe.h"
#include "oneflow/core/tensor/tensor.h"

namespace oneflow::kernels {

// An index tensor, which gives each selected element's coordinate along dimension `dim`.
struct Lookup {
  Tensor index;  // int64, on the indexed tensor's device. It broadcasts to the selection's shape.
  int dim;
  int label;  // The dimension number to show in error messages.
};

// Describes which elements of a tensor are selected, and the shape that they are arranged in.
struct Selection {
  static constexpr int kNone = -1;

  Shape shape;
  // For each dimension of `shape`, the tensor dimension that it steps through, which must be at
  // least as long; or kNone if only the indices vary along it.
  PerDim<int> dims;
  // The indices for the tensor's remaining dimensions. There must be at least one.
  std::vector<Lookup> lookups;
  bool wraps = false;  // Whether a negative index counts from the end.
  // Whether the indices are known to be in range, which avoids synchronizing with a GPU.
  bool is_trusted = false;
  // Whether a failed Put's target is thrown away, so that it may write before it has checked all.
  bool is_target_new = false;
};

// Take and Put return an IndexError for an out-of-range index. They report the first one in
// row-major order, and at that position the one for the lowest dimension.

// Returns a new, contiguous tensor of the selected elements.
Maybe<Tensor> Take(const Tensor& source, const Selection& selection);

enum class PutMode {
  kAssign,  // If an element is written several times, the last write in row-major order wins.
  kAdd,     // Values are accumulated in 64 bits, in a fixed order, and rounded once.
};

// Writes `values` to the selected elements. `values` must have the target's dtype and device, and
// broadcast to the selection's shape. Neither it nor an index may overlap the target. If an index
// is out of range, nothing is written, unless the target is new.
Maybe<void> Put(const Tensor& target, const Selection& selection, const Tensor& values,
                PutMode mode);

enum class Combination { kProduct, kMax, kMin };

// Like Put on the CPU, but combines each value with its element. The target is float32 or float64,
// and the values are of that dtype, or for a product of float32. A NaN wins a maximum or a minimum.
// A product is taken in float64. Returns false if one has overflowed or underflowed on the way.
Maybe<bool> CombineOnCpu(const Tensor& target, const Selection& selection, const Tensor& values,
                         Combination combination);

}  // namespace oneflow::kernels

#endif  // ONEFLOW_USER_KERNELS_INDEX_INDEX_H_
