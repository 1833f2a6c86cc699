#ifndef FUNCTIONAL_OPS_REDUCE_GRAD_H_
#define FUNCTIONAL_OPS_REDUCE_GRAD_H_

#include "functional/types/signature_types.h"
#include "oneflow/core/global/tensor_spec.h"

namespace oneflow::functional {

// A reduction's result or its gradient, with the reduced dimensions back as size 1.
Maybe<Tensor> Unreduced(const Tensor& reduced, int ndim, OptionalInt32List dim, bool keepdim);

Maybe<Tensor> SumGrad(const Tensor& grad, const Shape& shape, OptionalInt32List dim, bool keepdim);
Maybe<Tensor> MeanGrad(const Tensor& grad, const Shape& shape, OptionalInt32List dim, bool keepdim);
Maybe<Tensor> NanMeanGrad(const Tensor& grad, const Tensor& input, OptionalInt32List dim,
                          bool keepdim);
// It divides by nothing, so it is right at zeros and where the product underflows.
Maybe<Tensor> ProdGrad(const Tensor& grad, const Tensor& input, OptionalInt32List dim,
                       bool keepdim);

// Ties share it evenly.
Maybe<Tensor> ExtremumGrad(const Tensor& grad, const Tensor& input, const Tensor& result,
                           OptionalInt32List dim, bool keepdim);
// It all goes to the element at each index.
Maybe<Tensor> PickedGrad(const Tensor& grad, const Shape& shape, const Tensor& indices,
                         OptionalInt32List dim, bool keepdim);

Maybe<Tensor> VarGrad(const Tensor& grad, const Tensor& input, OptionalInt32List dim,
                      std::optional<double> correction, bool keepdim);
// These two are 0 where the result is.
Maybe<Tensor> StdGrad(const Tensor& grad, const Tensor& input, const Tensor& result,
                      OptionalInt32List dim, std::optional<double> correction, bool keepdim);
Maybe<Tensor> NormGrad(const Tensor& grad, const Tensor& input, const Tensor& result, double order,
                       OptionalInt32List dim, bool keepdim);

// Where the largest element is infinite, those that equal it share the gradient.
Maybe<Tensor> LogSumExpGrad(const Tensor& grad, const Tensor& input, OptionalInt32List dim,
                            bool keepdim);
Maybe<Tensor> SoftmaxGrad(const Tensor& grad, const Tensor& result, Int32List dim);
Maybe<Tensor> LogSoftmaxGrad(const Tensor& grad, const Tensor& result, Int32List dim);

Maybe<Tensor> CumProdGrad(const Tensor& grad, const Tensor& input, int32_t dim);

}  // namespace oneflow::functional

#endif  // FUNCTIONAL_OPS_REDUCE_GRAD_H_
