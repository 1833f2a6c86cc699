// The gradient of a view with arbitrary strides.
#ifndef FUNCTIONAL_OPS_STRIDED_GRAD_H_
#define FUNCTIONAL_OPS_STRIDED_GRAD_H_

#include "functional/types/signature_types.h"
#include "oneflow/core/global/tensor_spec.h"

namespace oneflow::functional {

// Returns the position in memory of each element of a layout, on the device or placement of
// `model`.
Maybe<Tensor> StridedPositions(Int64List size, Int64List stride, int64_t offset,
                               const Tensor& model);

// Elements of the input that share memory share its gradient equally.
Maybe<Tensor> RestrideGrad(const Tensor& grad, const TensorSpec& input, Int64List input_stride,
                           Int64List stride, int64_t offset);

}  // namespace oneflow::functional

#endif  // FUNCTIONAL_OPS_STRIDED_GRAD_H_
