// The gradients of the grouped reductions, and the helpers that their functors share with them.
#ifndef FUNCTIONAL_OPS_GROUPED_GRAD_H_
#define FUNCTIONAL_OPS_GROUPED_GRAD_H_

#include "absl/functional/function_ref.h"
#include "functional/types/signature_types.h"

namespace oneflow::functional {

// The labels in this file are those of `_reduce_groups`.

// Returns the number of elements in each group. It broadcasts to the reduction's result.
Maybe<Tensor> GroupSizes(const Tensor& labels, int32_t dim, int64_t groups);
// The same for an index that is in range, counting from `start`.
Maybe<Tensor> TimesNamed(const Tensor& index, int32_t dim, int64_t length, int64_t start);
// Returns each element's own one of `results`, or 0 if it is in no group.
Maybe<Tensor> Ungrouped(const Tensor& results, const Tensor& labels, int32_t dim);

// Returns the elements at the start of each dimension, as many as `shape` says. The dimension
// `except` stays whole.
Maybe<Tensor> LeadingCorner(const Tensor& tensor, const Shape& shape, int except = -1);
// Returns `tensor` with its leading corner replaced.
Maybe<Tensor> WithLeadingCorner(const Tensor& tensor, const Tensor& corner);

Maybe<Tensor> GroupGrad(const Tensor& grad, const Tensor& input, const Tensor& labels,
                        std::string_view op, int32_t dim, double correction);
// The gradients of {input, src}.
Maybe<OptionalTensors> ScatterReduceGrads(const Tensor& grad, const Tensor& input, int32_t dim,
                                          const Tensor& index, const Tensor& src,
                                          std::string_view reduce, bool include_self);

// Returns `compute(tensors, labels)`, for the labels that put the first tensor's elements into the
// segments of `offsets`. If each line has offsets of its own, it takes a few lines at a time.
Maybe<Tensor> InBatchesOfSegments(
    TensorTuple tensors, const Tensor& offsets,
    absl::FunctionRef<Maybe<Tensor>(TensorSpan, const Tensor&)> compute);
Maybe<Tensor> SegmentGrad(const Tensor& grad, const Tensor& data, const Tensor& offsets,
                          std::string_view op);
Maybe<Tensor> FusedSegmentGrad(const Tensor& grad, const Tensor& data, const Tensor& offsets,
                               std::string_view op);

}  // namespace oneflow::functional

#endif  // FUNCTIONAL_OPS_GROUPED_GRAD_H_
