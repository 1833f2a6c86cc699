// The two passes over a tensor that batch_norm, group_norm and their gradients are made of. The
// tensor is [samples, groups, channels, positions], and may be global. A coefficient is a float64
// tensor that broadcasts to [samples, groups, channels, 1].
//
// If a pass `is_fused`, it is one kernel, which autograd does not record. Otherwise it is made of
// ops.
#ifndef FUNCTIONAL_COMMON_CHANNEL_PASSES_H_
#define FUNCTIONAL_COMMON_CHANNEL_PASSES_H_

#include "functional/types/signature_types.h"

namespace oneflow::functional {

// With d = x - center, returns the sums of {d, d * d} over the positions, or of {grad, grad * d}.
// If it `pools_batch`, they are over the samples too, which must then share `center`.
Maybe<std::array<Tensor, 2>> CenteredSums(const Tensor& x, const std::optional<Tensor>& grad,
                                          const Tensor& center, bool pools_batch, bool is_fused);

// Returns (x - center) * scale + shift, plus grad * gain. `coefficients` has them in that order.
Maybe<Tensor> CenteredAffine(const Tensor& x, const std::optional<Tensor>& grad,
                             TensorSpan coefficients, bool is_fused);

// Returns the number of elements that share a mean, or 1 if there are none.
double StatisticSize(const Tensor& x, bool pools_batch);

}  // namespace oneflow::functional

#endif  // FUNCTIONAL_COMMON_CHANNEL_PASSES_H_
