// Runs a CPU kernel over the "lines" of a tensor: its one-dimensional slices along `dim`. Kernels
// such as softmax and cumsum get cache-sized blocks in one dtype and one layout, whatever the
// tensor's own are.
//
// In row-major order, a tensor is a stack of "slabs", one for each index of the dimensions before
// `dim`. A slab is a matrix whose columns are the lines, one for each index of the dimensions after
// `dim`. So if `dim` is the last dimension, a slab has one column, and that line is contiguous.

#ifndef ONEFLOW_USER_KERNELS_ITERATION_LINE_BLOCKS_H_
#define ONEFLOW_USER_KERNELS_ITERATION_LINE_BLOCKS_H_

#include <cstddef>
#include <cstdint>

#include "absl/functional/function_ref.h"
#include "oneflow/core/common/maybe.h"
#include "oneflow/core/tensor/tensor.h"

namespace oneflow::kernels {

// A number of slabs, and the rows and the columns of each.
struct Slabs {
  // A 0-d tensor has one line of one element.
  static Slabs Of(const Shape& shape, int dim);

  int64_t count;
  int64_t length;
  int64_t width;
};

// The part of the input and of the output that a kernel gets in one call. Each row is contiguous,
// and the slabs follow each other with the same row stride. `to` may equal `from`.
struct LineBlock {
  Slabs size;
  const std::byte* from;
  std::byte* to;
  int64_t from_stride;  // In elements, as is `to_stride`.
  int64_t to_stride;
  // Whether the block starts at the top of its lines. If not, it continues the previous call's.
  bool is_first;
  std::byte* scratch;  // Aligned to a cache line. It keeps its contents from one call to the next.
};

struct LineKernel {
  DType dtype;  // The dtype of the blocks. The tensors are converted to and from it.
  // The largest block. It may have several slabs only if it has their whole lines, and it may have
  // fewer columns than a slab only if it has one slab.
  Slabs block;
  // The slabs of a block with fewer columns than this are put side by side, as one wide slab, so
  // that their lines fill the vectors. It is padded with zeros to a multiple of this width.
  int64_t min_width;
  int64_t scratch_bytes;
  int64_t work_per_element;  // See cpu/thread_pool.h.
  absl::FunctionRef<void(const LineBlock&)> run;
};

// Returns whether reading the tensor in row-major order would jump through memory at every element.
bool IsTransposed(const Tensor& tensor);

// Requires that the input is not empty, and that the output is contiguous, has the same shape, and
// can hold the input's elements.
Maybe<void> ForEachLineBlock(const Tensor& input, int dim, const Tensor& output,
                             const LineKernel& kernel);

}  // namespace oneflow::kernels

#endif  // ONEFLOW_USER_KERNELS_ITERATION_LINE_BLOCKS_H_
