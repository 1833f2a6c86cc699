// The SBP rules that the YAML refers to: `sbp: along(dim)` calls Along(plan, dim). A rule sees the
// global tensors, chooses the SBP of the inputs and the results (see plan.h), and may rewrite the
// other arguments for this rank's shard. If the arguments are invalid, a rule leaves the plan
// unchanged, so that the functor raises the same error on every rank.
// This header is public: see docs/reference/cpp-api.md.
#ifndef FUNCTIONAL_GLOBAL_RULES_H_
#define FUNCTIONAL_GLOBAL_RULES_H_

#include "functional/global/plan.h"

namespace oneflow::global::rules {

// For ops in which each result element depends only on the input elements that broadcast to it.
void Elementwise(Plan& plan);
// For elementwise ops that are linear in `a` and `b` jointly, so that partial sums stay partial.
void Additive(Plan& plan, const Operand& a, const Operand& b);
// For elementwise ops that are linear in their one input, so that a partial sum stays partial.
void Linear(Plan& plan);
// Like Elementwise and Linear, for ops that write every element of their target and read none.
void Overwriting(Plan& plan);
void Zeroing(Plan& plan);
// For elementwise ops that fail on an integer divisor of 0, which may be in only one shard.
void Dividing(Plan& plan);

// For ops that work along `dims` and treat the slices along every other dimension independently, so
// that any other dimension may stay split. The tensors must have the same number of dimensions.
void Along(Plan& plan, OptionalInt32List dims);
void Along(Plan& plan, std::optional<int32_t> dim);
// Like Along, for ops that fail on an out-of-range index, which may be in only one shard.
void Indexing(Plan& plan, std::optional<int32_t> dim);
// Like Indexing, for ops whose first input is used only at the slices along `dim` that `index`
// names. If those are few, only they are moved.
void Gathering(Plan& plan, int32_t dim, const Tensor& index);
void Scattering(Plan& plan, int32_t dim, const Tensor& index);
void IndexAdd(Plan& plan, int32_t dim, const Tensor& index);
// For ops that work on rows, which are the last `ndim` dimensions of the first input. An input with
// fewer dimensions is shared by all the rows, and such a result is a sum over them.
void Rowwise(Plan& plan, int64_t ndim);
// For ops that look up each of `values` in `table`. If that is a vector, the values stay split.
void Lookup(Plan& plan, const Operand& values, const Tensor& table);

void IndexSelect(Plan& plan, const Tensor& input, int32_t dim, const Tensor& index);
void Matmul(Plan& plan, const Tensor& left, const Tensor& right);
// For ops whose results keep the first dimension of the first input, and that need all of the
// others.
void Batched(Plan& plan);
// For ops that sum over the first dimension, which all their inputs share.
void SummedOverBatch(Plan& plan);
void Random(Plan& plan);
void RandomFill(Plan& plan);

// The rules for ops that only rearrange elements. They preserve a partial sum, and preserve a split
// if the op leaves the split dimension intact.
void Slicing(Plan& plan, int32_t dim);
void Narrow(Plan& plan, int32_t dim, int64_t& start, int64_t length);
void Unbind(Plan& plan, int32_t dim);
void Contiguous(Plan& plan);
void Reshape(Plan& plan, Shape& shape);
void View(Plan& plan, Shape& shape);
void ViewAsDtype(Plan& plan, DType dtype);
void Permute(Plan& plan, Int32List dims);
void Transpose(Plan& plan, int32_t dim0, int32_t dim1);
void Reverse(Plan& plan);
void Expand(Plan& plan, Shape& size);
void Squeeze(Plan& plan, std::optional<PerDim<int32_t>>& dims);
void Unsqueeze(Plan& plan, int32_t dim);
void Diagonal(Plan& plan, int32_t dim1, int32_t dim2);
void Subscript(Plan& plan, TensorIndex& index);
void Assignment(Plan& plan, TensorIndex& index, const Operand& value);

}  // namespace oneflow::global::rules

#endif  // FUNCTIONAL_GLOBAL_RULES_H_
