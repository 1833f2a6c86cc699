// The gradient formulas of yaml/global.yaml.
#ifndef FUNCTIONAL_OPS_GLOBAL_GRAD_H_
#define FUNCTIONAL_OPS_GLOBAL_GRAD_H_

#include "functional/types/signature_types.h"
#include "oneflow/core/global/tensor_spec.h"

namespace oneflow::functional {

Maybe<Tensor> ToLocalGrad(const Tensor& grad, const TensorSpec& input, std::optional<Sbp> grad_sbp);

}  // namespace oneflow::functional

#endif  // FUNCTIONAL_OPS_GLOBAL_GRAD_H_
