// The SBP rules that the YAML names: `sbp: along(dim)` calls Along(plan, dim). A rule sees the
// whole tensors, and may rewrite the arguments for this rank's piece. Where they look wrong it
// leaves the plan as it is, so that the functor raises the same error on every rank.
#ifndef FUNCTIONAL_GLOBAL_RULES_H_
#define FUNCTIONAL_GLOBAL_RULES_H_

#include "functional/global/plan.h"

namespace oneflow::global::rules {

// Each result element comes from the elements that broadcast to it.
void Elementwise(Plan& plan);
// The same, and linear in `a` and `b` together, so that partial sums stay partial.
void Additive(Plan& plan, const Operand& a, const Operand& b);
// Elementwise, and linear in its one input.
void Linear(Plan& plan);
// Elementwise, where an integer divisor may be 0.
void Dividing(Plan& plan);

// The tensors have as many dimensions, and the op treats the slices along any but `dims` apart.
void Along(Plan& plan, OptionalInt32List dims);
void Along(Plan& plan, std::optional<int32_t> dim);
// The same, where an index may be out of range.
void Indexing(Plan& plan, std::optional<int32_t> dim);
void IndexSelect(Plan& plan, const Tensor& input, int32_t dim, const Tensor& index);
void Matmul(Plan& plan, const Tensor& left, const Tensor& right);
void Random(Plan& plan);

// Ops that only move elements. They keep a partial sum, and a split that they leave whole.
void Slicing(Plan& plan, int32_t dim);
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
void Subscript(Plan& plan, const TensorIndex& index);
void Assignment(Plan& plan, const TensorIndex& index, const Operand& value);

}  // namespace oneflow::global::rules

#endif  // FUNCTIONAL_GLOBAL_RULES_H_
