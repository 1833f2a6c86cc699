// The gradient formulas of reductions, softmax and the scans.

#ifndef FUNCTIONAL_OPS_REDUCE_GRAD_H_
#define FUNCTIONAL_OPS_REDUCE_GRAD_H_

#include "functional/types/signature_types.h"
#include "oneflow/core/global/tensor_spec.h"

namespace oneflow::functional {

// Returns how many elements each result of a reduction has.
Maybe<double> CountAlong(const Shape& shape, OptionalInt32List dim);

// Restores the reduced dimensions, with size 1, to a reduction's result or its gradient.
Maybe<Tensor> Unreduced(const Tensor& reduced, int ndim, OptionalInt32List dim, bool keepdim);

Maybe<Tensor> SumGrad(const Tensor& grad, const Shape& shape, OptionalInt32List dim, bool keepdim);
Maybe<Tensor> MeanGrad(const Tensor& grad, const Shape& shape, OptionalInt32List dim, bool keepdim);
Maybe<Tensor> NanMeanGrad(const Tensor& grad, const Tensor& input, OptionalInt32List dim,
                          bool keepdim);
// It uses no division, so it is correct for inputs with zeros and for products that underflow.
Maybe<Tensor> ProdGrad(const Tensor& grad, const Tensor& input, OptionalInt32List dim,
                       bool keepdim);

// Elements that tie for the extremum share the gradient evenly.
Maybe<Tensor> ExtremumGrad(const Tensor& grad, const Tensor& input, const Tensor& result,
                           OptionalInt32List dim, bool keepdim);
// The same for a reduction that ignores NaNs. Those get no gradient.
Maybe<Tensor> NanExtremumGrad(const Tensor& grad, const Tensor& input, const Tensor& result,
                              OptionalInt32List dim, bool keepdim);
// The same for a 0-d result that is one of the elements, which may be a NaN.
Maybe<Tensor> TiedElementsGrad(const Tensor& grad, const Tensor& input, const Tensor& result);
// The whole gradient goes to the elements that `indices` selects.
Maybe<Tensor> PickedGrad(const Tensor& grad, const Shape& shape, const Tensor& indices,
                         OptionalInt32List dim, bool keepdim);

Maybe<Tensor> VarGrad(const Tensor& grad, const Tensor& input, OptionalInt32List dim,
                      std::optional<double> correction, bool keepdim);
// The gradients of std and norm are 0 where the result is 0.
Maybe<Tensor> StdGrad(const Tensor& grad, const Tensor& input, const Tensor& result,
                      OptionalInt32List dim, std::optional<double> correction, bool keepdim);
// With `is_root`, it is the gradient of nanstd.
Maybe<Tensor> NanVarGrad(const Tensor& grad, const Tensor& input, OptionalInt32List dim,
                         std::optional<double> correction, bool keepdim, bool is_root);
Maybe<Tensor> NormGrad(const Tensor& grad, const Tensor& input, const Tensor& result, double order,
                       OptionalInt32List dim, bool keepdim);

// If the maximum is infinite, the elements that equal it share the gradient.
Maybe<Tensor> LogSumExpGrad(const Tensor& grad, const Tensor& input, OptionalInt32List dim,
                            bool keepdim);
Maybe<Tensor> SoftmaxGrad(const Tensor& grad, const Tensor& result, Int32List dim);
Maybe<Tensor> LogSoftmaxGrad(const Tensor& grad, const Tensor& result, Int32List dim);

Maybe<Tensor> CumProdGrad(const Tensor& grad, const Tensor& input, int32_t dim);
Maybe<Tensor> LogCumSumExpGrad(const Tensor& grad, const Tensor& input, int32_t dim);

}  // namespace oneflow::functional

#endif  // FUNCTIONAL_OPS_REDUCE_GRAD_H_
