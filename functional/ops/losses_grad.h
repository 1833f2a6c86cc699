// The gradients of cross_entropy. The classes are the last dimension of every tensor here.
#ifndef FUNCTIONAL_OPS_LOSSES_GRAD_H_
#define FUNCTIONAL_OPS_LOSSES_GRAD_H_

#include "functional/types/signature_types.h"

namespace oneflow::functional {

// Returns the weight of each class in each row's loss. `target` holds probabilities, or
// one label for each row, which is negative for a row that has no loss.
Maybe<Tensor> ClassTargets(const Tensor& target, int64_t classes,
                           const std::optional<Tensor>& weight, double smoothing, DType dtype);

// `slopes` is the gradient of each row's loss. SlopesGrad gives the second derivative from it.
Maybe<Tensor> RowLossGrad(const Tensor& grad, const Tensor& slopes);
Maybe<Tensor> SlopesGrad(const Tensor& grad, const Tensor& slopes, const Tensor& target,
                         const std::optional<Tensor>& weight, double smoothing);

// Returns the gradients of the target and the weight, from those of the losses and the slopes.
Maybe<OptionalTensors> TargetGrads(const Tensor& grad, const std::optional<Tensor>& slopes_grad,
                                   const Tensor& scores, const Tensor& target,
                                   const std::optional<Tensor>& weight, double smoothing,
                                   std::array<bool, 2> needs);
// The same for a loss that ignores the slopes.
Maybe<OptionalTensors> FusedTargetGrads(const Tensor& grad, const Tensor& scores,
                                        const Tensor& target, const std::optional<Tensor>& weight,
                                        double smoothing, std::array<bool, 2> needs);

}  // namespace oneflow::functional

#endif  // FUNCTIONAL_OPS_LOSSES_GRAD_H_
