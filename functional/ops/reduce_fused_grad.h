// The fused forms of the gradients in reduce_grad.h, for real tensors. They make few passes and no
// wide copies, but cannot be differentiated. Each falls back on its formula where it does not
// apply.
#ifndef FUNCTIONAL_OPS_REDUCE_FUSED_GRAD_H_
#define FUNCTIONAL_OPS_REDUCE_FUSED_GRAD_H_

#include "functional/types/signature_types.h"

namespace oneflow::functional {

Maybe<Tensor> FusedProdGrad(const Tensor& grad, const Tensor& input, OptionalInt32List dim,
                            bool keepdim);
// `mean_grad` is the gradient of the mean, for var_mean and std_mean.
Maybe<Tensor> FusedVarGrad(const Tensor& grad, const Tensor& input, OptionalInt32List dim,
                           std::optional<double> correction, bool keepdim,
                           const std::optional<Tensor>& mean_grad = std::nullopt);
Maybe<Tensor> FusedStdGrad(const Tensor& grad, const Tensor& input, const Tensor& result,
                           OptionalInt32List dim, std::optional<double> correction, bool keepdim,
                           const std::optional<Tensor>& mean_grad = std::nullopt);
Maybe<Tensor> FusedNormGrad(const Tensor& grad, const Tensor& input, const Tensor& result,
                            double order, OptionalInt32List dim, bool keepdim);
Maybe<Tensor> FusedLogSumExpGrad(const Tensor& grad, const Tensor& input, OptionalInt32List dim,
                                 bool keepdim);
Maybe<Tensor> FusedSoftmaxGrad(const Tensor& grad, const Tensor& result, Int32List dim);
Maybe<Tensor> FusedLogSoftmaxGrad(const Tensor& grad, const Tensor& result, Int32List dim);
Maybe<Tensor> FusedCumProdGrad(const Tensor& grad, const Tensor& input, int32_t dim);

}  // namespace oneflow::functional

#endif  // FUNCTIONAL_OPS_REDUCE_FUSED_GRAD_H_
