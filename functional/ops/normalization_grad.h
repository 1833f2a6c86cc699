// The gradients of batch_norm and its kin. With `is_fused`, autograd does not record them.
#ifndef FUNCTIONAL_OPS_NORMALIZATION_GRAD_H_
#define FUNCTIONAL_OPS_NORMALIZATION_GRAD_H_

#include "functional/types/signature_types.h"

namespace oneflow::functional {

// The gradients of {input, weight, bias}, from those of {output, mean, variance}.
Maybe<OptionalTensors> ChannelNormGrads(const Tensor& grad, const Tensor& mean_grad,
                                        const Tensor& variance_grad, const Tensor& input,
                                        const Tensor& weight, const Tensor& mean,
                                        const Tensor& variance, bool pools_batch, double eps,
                                        std::array<bool, 3> needs, bool is_fused);

// The gradients of {input, center, scale, shift}.
Maybe<OptionalTensors> ChannelAffineGrads(const Tensor& grad, const Tensor& input,
                                          const Tensor& center, const Tensor& scale,
                                          std::array<bool, 4> needs, bool is_fused);

}  // namespace oneflow::functional

#endif  // FUNCTIONAL_OPS_NORMALIZATION_GRAD_H_
