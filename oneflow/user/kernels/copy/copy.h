// Copies between tensors, with broadcasting, dtype conversion and transfers between devices.

#ifndef ONEFLOW_USER_KERNELS_COPY_COPY_H_
#define ONEFLOW_USER_KERNELS_COPY_COPY_H_

#include "oneflow/core/common/maybe.h"
#include "oneflow/core/tensor/tensor.h"
#include "oneflow/user/kernels/iteration/blocks.h"

namespace oneflow::kernels {

// Copies `source` to `target`, broadcasting it and converting as ElementCast does. The two may be
// on different devices, and must not overlap. With `non_blocking`, a copy between a GPU and pinned
// memory is asynchronous.
Maybe<void> Copy(const Tensor& source, const Tensor& target, bool non_blocking = false);

// Copies one two-dimensional block in host memory, converting the dtype if necessary.
void CopyBlock(const Block& source, const Block& target, int64_t rows, int64_t columns);

// Copies `count` blocks. Each is `source_step` bytes after the one before, and `target_step` bytes
// in the target.
void CopyBlocks(Block source, int64_t source_step, Block target, int64_t target_step, int64_t count,
                int64_t rows, int64_t columns);

// A function that converts `count` contiguous elements in host memory to another dtype.
using CastRun = void (*)(const void* source, void* target, int64_t count);
CastRun FindCastRun(DType from, DType to);

namespace detail {

Maybe<void> CopyOnCuda(const Tensor& source, const Tensor& target);

}  // namespace detail
}  // namespace oneflow::kernels

#endif  // ONEFLOW_USER_KERNELS_COPY_COPY_H_
