// The fused kernels of layers and losses, which work on the rows of a tensor. They compute in
// float64 where it matters, and round once. See iteration/rows.h for the rules on the tensors.
#ifndef ONEFLOW_USER_KERNELS_LAYERS_LAYERS_H_
#define ONEFLOW_USER_KERNELS_LAYERS_LAYERS_H_

#include <optional>

#include "oneflow/user/kernels/iteration/rows.h"

namespace oneflow::kernels {

// Inputs: {x}, or {x, weight, bias}. Outputs: {y}.
Maybe<void> LayerNorm(const RowCall& call, double eps);
// Inputs: {x, grad, weight}. Outputs: {the gradient of x}. Column sums: none, or the gradients of
// {weight, bias}.
Maybe<void> LayerNormBackward(const RowCall& call, double eps);

// Inputs: {result, grad}. Outputs: {the gradient of the input}.
Maybe<void> SoftmaxBackward(const RowCall& call);

// Writes the cross entropy of each row to `losses`, which is contiguous float64.
// Inputs: {scores, class weights}, followed by the probabilities unless there are `labels`. Those
// are contiguous int64, and a label out of range gives its row a loss of 0.
// Outputs: none, or {the gradient of each row's loss}, in float32 or float64.
Maybe<void> CrossEntropy(const RowCall& call, const std::optional<Tensor>& labels, double smoothing,
                         const Tensor& losses);

}  // namespace oneflow::kernels

#endif  // ONEFLOW_USER_KERNELS_LAYERS_LAYERS_H_
