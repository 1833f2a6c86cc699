// Bounds the temporaries of a composite reduction, by running it on a few lines at a time.
#ifndef FUNCTIONAL_COMMON_LINE_BATCHES_H_
#define FUNCTIONAL_COMMON_LINE_BATCHES_H_

#include "absl/functional/function_ref.h"
#include "oneflow/core/common/maybe.h"
#include "oneflow/core/tensor/tensor.h"

namespace oneflow::functional {

// A batch has at most this many elements, unless one line is longer.
inline constexpr int64_t kBatchElements = 1 << 17;

// Returns `reduce(input)`, where `reduce` treats each line along `dim` on its own and keeps the
// other dimensions. A tensor that is global, on a GPU or requires a gradient is not divided.
Maybe<Tensor> InBatchesOfLines(const Tensor& input, int dim,
                               absl::FunctionRef<Maybe<Tensor>(const Tensor&)> reduce);

}  // namespace oneflow::functional

#endif  // FUNCTIONAL_COMMON_LINE_BATCHES_H_
