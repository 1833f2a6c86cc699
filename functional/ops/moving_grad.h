// The gradient of moving_reduce.
#ifndef FUNCTIONAL_OPS_MOVING_GRAD_H_
#define FUNCTIONAL_OPS_MOVING_GRAD_H_

#include "functional/types/signature_types.h"

namespace oneflow::functional {

// A NaN element gets no gradient, and a window that has too few elements gives none.
Maybe<Tensor> MovingGrad(const Tensor& grad, const Tensor& input, int64_t window,
                         std::string_view op, int32_t dim, std::optional<int64_t> min_count,
                         bool center, double correction);

}  // namespace oneflow::functional

#endif  // FUNCTIONAL_OPS_MOVING_GRAD_H_
