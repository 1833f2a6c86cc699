// The gradient formulas of yaml/global.yaml.
#ifndef FUNCTIONAL_GRADIENTS_GLOBAL_H_
#define FUNCTIONAL_GRADIENTS_GLOBAL_H_

#include "functional/signature_types.h"
#include "oneflow/core/tensor/spec.h"

namespace oneflow::functional {

Maybe<Tensor> ToLocalGrad(const Tensor& grad, const TensorSpec& input, std::optional<Sbp> grad_sbp);

}  // namespace oneflow::functional

#endif  // FUNCTIONAL_GRADIENTS_GLOBAL_H_
