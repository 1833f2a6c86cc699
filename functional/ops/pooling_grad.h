// The gradients of pooling and of resampling.
#ifndef FUNCTIONAL_OPS_POOLING_GRAD_H_
#define FUNCTIONAL_OPS_POOLING_GRAD_H_

#include "functional/types/signature_types.h"
#include "oneflow/core/global/tensor_spec.h"

namespace oneflow::functional {

Maybe<Tensor> MaxPoolGrad(const Tensor& grad, const Tensor& indices, const TensorSpec& input);
Maybe<Tensor> ResampleGrad(const Tensor& grad, Int64List input_shape, int32_t dim,
                           std::string_view filter, Int64List window, double step, double offset,
                           bool transposed);

}  // namespace oneflow::functional

#endif  // FUNCTIONAL_OPS_POOLING_GRAD_H_
