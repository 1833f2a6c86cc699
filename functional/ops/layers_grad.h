// The gradients of layers, as formulas and as fused kernels.
#ifndef FUNCTIONAL_OPS_LAYERS_GRAD_H_
#define FUNCTIONAL_OPS_LAYERS_GRAD_H_

#include "functional/types/signature_types.h"

namespace oneflow::functional {

Maybe<Tensor> GeluGrad(const Tensor& grad, const Tensor& input, std::string_view approximate);
Maybe<Tensor> FusedGeluGrad(const Tensor& grad, const Tensor& input, std::string_view approximate);

// Returns whether the ranks each hold a part of every row, where the last `ndim` dimensions are a
// row.
bool IsSplitWithinRows(const Tensor& tensor, int ndim);
// Returns the rows with a mean square of 1, and the factor that did that, in float64. If it
// `centers`, their means are taken out first.
Maybe<std::array<Tensor, 2>> Standardized(const Tensor& input, int ndim, double eps, bool centers);
double RmsEpsilon(std::optional<double> eps, DType dtype);

// The gradients of {input, weight, bias}.
Maybe<OptionalTensors> LayerNormGrads(const Tensor& grad, const Tensor& input,
                                      Int64List normalized_shape,
                                      const std::optional<Tensor>& weight, double eps,
                                      std::array<bool, 3> needs);
Maybe<OptionalTensors> FusedLayerNormGrads(const Tensor& grad, const Tensor& input,
                                           Int64List normalized_shape,
                                           const std::optional<Tensor>& weight, double eps,
                                           std::array<bool, 3> needs);
// The gradients of {input, weight}.
Maybe<OptionalTensors> RmsNormGrads(const Tensor& grad, const Tensor& input,
                                    Int64List normalized_shape, const std::optional<Tensor>& weight,
                                    std::optional<double> eps, std::array<bool, 2> needs,
                                    bool is_fused);

}  // namespace oneflow::functional

#endif  // FUNCTIONAL_OPS_LAYERS_GRAD_H_
