// The gradient of cdist.
#ifndef FUNCTIONAL_OPS_DISTANCES_GRAD_H_
#define FUNCTIONAL_OPS_DISTANCES_GRAD_H_

#include "functional/types/signature_types.h"

namespace oneflow::functional {

// The differences between rows are formed about this many elements at a time.
inline constexpr int64_t kDifferencesAtOnce = 1 << 18;

// The gradients of {x1, x2}. Two equal rows give each other none.
Maybe<OptionalTensors> CDistGrads(const Tensor& grad, const Tensor& x1, const Tensor& x2,
                                  const Tensor& result, double p);

}  // namespace oneflow::functional

#endif  // FUNCTIONAL_OPS_DISTANCES_GRAD_H_
