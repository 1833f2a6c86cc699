// The gradients of renorm and cdist.
#ifndef FUNCTIONAL_OPS_DISTANCES_GRAD_H_
#define FUNCTIONAL_OPS_DISTANCES_GRAD_H_

#include "functional/types/signature_types.h"

namespace oneflow::functional {

// The differences between rows are formed about this many elements at a time.
inline constexpr int64_t kDifferencesAtOnce = 1 << 15;

// What renorm multiplies each slice by. The tensors are float64, and keep their dimensions.
struct Shrinking {
  // PyTorch adds this to each norm that it divides by.
  static constexpr double kMargin = 1e-7;

  static Maybe<Shrinking> Of(const Tensor& input, double p, int dim, double maxnorm);

  PerDim<int32_t> dims;  // Those of a slice.
  Tensor norms;
  Tensor is_shrunk;
  Tensor scale;
};

Maybe<Tensor> RenormGrad(const Tensor& grad, const Tensor& input, double p, int32_t dim,
                         double maxnorm);

// The gradients of {x1, x2}. Two equal rows give each other none.
Maybe<OptionalTensors> CDistGrads(const Tensor& grad, const Tensor& x1, const Tensor& x2,
                                  const Tensor& result, double p);

}  // namespace oneflow::functional

#endif  // FUNCTIONAL_OPS_DISTANCES_GRAD_H_
