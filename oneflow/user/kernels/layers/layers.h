// The fused kernels of layers and losses, which work on the rows of a tensor. They compute in
// float64 where it matters, and round once. See iteration/rows.h for the rules on the tensors.
#ifndef ONEFLOW_USER_KERNELS_LAYERS_LAYERS_H_
#define ONEFLOW_USER_KERNELS_LAYERS_LAYERS_H_

#include <optional>

#include "oneflow/user/kernels/iteration/rows.h"

namespace oneflow::kernels {

// Inputs: {x}, or {x, weight, bias}. Outputs: {y}. Unless it `centers`, this is rms_norm.
Maybe<void> LayerNorm(const RowCall& call, double eps, bool centers);
// Inputs: {x, grad, weight}. Outputs: {the gradient of x}. Column sums: none, or the gradients of
// {weight, bias}.
Maybe<void> LayerNormBackward(const RowCall& call, double eps, bool centers);

// The two kernels of batch_norm and group_norm. Each coefficient and each sum is contiguous
// float64, with an element for each row or for each column.
//
// Inputs: {x}, or {x, grad}. With d = x - center, it sums {d, d * d}, or {grad, grad * d}. The sums
// are the two `row_sums`, or if there are none, the call's column sums.
Maybe<void> CenteredSums(const RowCall& call, const Tensor& center,
                         absl::Span<const Tensor> row_sums);
// Inputs: {x}, or {x, grad}. Outputs: {(x - center) * scale + shift, plus grad * gain}.
// `coefficients` has center, scale and shift, and if there is a grad, gain.
Maybe<void> CenteredAffine(const RowCall& call, absl::Span<const Tensor> coefficients,
                           bool by_column);

// The same on the CPU, for rows that are too short to be worth a call each. `x`, `grad` and
// `output` are contiguous float32 of four dimensions. The coefficients have that shape too, with
// any strides, except that their last size is 1.
Maybe<void> CenteredAffineOfShortRows(const Tensor& x, const std::optional<Tensor>& grad,
                                      absl::Span<const Tensor> coefficients, const Tensor& output);

// Inputs: {result, grad}. Outputs: {the gradient of the input}.
Maybe<void> SoftmaxBackward(const RowCall& call);

// Writes the cross entropy of each row to `losses`, which is contiguous float64.
// Inputs: {scores, class weights}, followed by the probabilities unless there are `labels`. Those
// are contiguous int64, and a label out of range gives its row a loss of 0.
// Outputs: none, or {the gradient of each row's loss}, in float32 or float64.
Maybe<void> CrossEntropy(const RowCall& call, const std::optional<Tensor>& labels, double smoothing,
                         const Tensor& losses);
// The other gradients of a cross entropy with probabilities, for dtypes up to float32. `grads` is
// like `losses`. Inputs: {scores, class weights, probabilities}. Outputs: {the gradient of the
// probabilities}. Column sums: none, or {that of the weights}.
Maybe<void> TargetBackward(const RowCall& call, const Tensor& grads, double smoothing);

}  // namespace oneflow::kernels

#endif  // ONEFLOW_USER_KERNELS_LAYERS_LAYERS_H_
