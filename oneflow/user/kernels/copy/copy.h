#ifndef ONEFLOW_USER_KERNELS_COPY_COPY_H_
#define ONEFLOW_USER_KERNELS_COPY_COPY_H_

#include "oneflow/core/common/maybe.h"
#include "oneflow/core/tensor/tensor.h"
#include "oneflow/user/kernels/iteration/blocks.h"

namespace oneflow::kernels {

// Writes `source`, broadcast and converted as ElementCast does, to `target`. They may be on
// different devices, and must not overlap. With `non_blocking`, a copy between a GPU and pinned
// memory is only queued.
Maybe<void> Copy(const Tensor& source, const Tensor& target, bool non_blocking = false);

// The same for one block in host memory.
void CopyBlock(const Block& source, const Block& target, int64_t rows, int64_t columns);

// The same for dense runs.
using CastRun = void (*)(const void* source, void* target, int64_t count);
CastRun FindCastRun(DType from, DType to);

namespace detail {

Maybe<void> CopyOnCuda(const Tensor& source, const Tensor& target);

}  // namespace detail
}  // namespace oneflow::kernels

#endif  // ONEFLOW_USER_KERNELS_COPY_COPY_H_
