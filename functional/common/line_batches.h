// Bounds the temporaries of a composite op, by running it on a few lines at a time.
#ifndef FUNCTIONAL_COMMON_LINE_BATCHES_H_
#define FUNCTIONAL_COMMON_LINE_BATCHES_H_

#include "absl/functional/function_ref.h"
#include "functional/types/signature_types.h"

namespace oneflow::functional {

// A batch has at most this many elements, unless one line is longer.
inline constexpr int64_t kBatchElements = 1 << 17;

// As `dim`, it says that each element is treated on its own.
inline constexpr int kNoDim = -1;

// Returns `compute(inputs)`, where `compute` treats each line along `dim` on its own and keeps the
// other dimensions. The inputs have one number of dimensions, and broadcast together except along
// `dim`. They are not divided if they are global, on a GPU or recorded by autograd.
Maybe<TensorTuple> InBatches(const TensorTuple& inputs, int dim,
                             absl::FunctionRef<Maybe<TensorTuple>(TensorSpan)> compute,
                             int64_t batch_elements = kBatchElements);

// The same for one input and one result.
Maybe<Tensor> InBatchesOfLines(const Tensor& input, int dim,
                               absl::FunctionRef<Maybe<Tensor>(const Tensor&)> reduce,
                               int64_t batch_elements = kBatchElements);

}  // namespace oneflow::functional

#endif  // FUNCTIONAL_COMMON_LINE_BATCHES_H_
