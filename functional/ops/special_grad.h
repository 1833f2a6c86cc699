// The derivatives of the special functions, in float64. Where a closed form would cancel, a series
// takes its place.
#ifndef FUNCTIONAL_OPS_SPECIAL_GRAD_H_
#define FUNCTIONAL_OPS_SPECIAL_GRAD_H_

#include "functional/types/signature_types.h"

namespace oneflow::functional {

Maybe<Tensor> ErfcxSlope(const Tensor& input);
Maybe<Tensor> LogNdtrSlope(const Tensor& input);
Maybe<Tensor> SincSlope(const Tensor& input);
Maybe<Tensor> I0eSlope(const Tensor& input);
Maybe<Tensor> I1Slope(const Tensor& input);
Maybe<Tensor> I1eSlope(const Tensor& input);
Maybe<Tensor> LogitSlope(const Tensor& input, std::optional<double> eps);

Maybe<Tensor> FusedLdexpExponentGrad(const Tensor& grad, const Tensor& input, const Tensor& other);
Maybe<Tensor> FusedLogitGrad(const Tensor& grad, const Tensor& input, std::optional<double> eps);
Maybe<Tensor> MultiLogGammaGrad(const Tensor& grad, const Tensor& input, int64_t p);
Maybe<Tensor> XLog1pYFactorGrad(const Tensor& grad, const Operand& factor, const Operand& other);
Maybe<Tensor> XLog1pYOtherGrad(const Tensor& grad, const Operand& factor, const Operand& other);

}  // namespace oneflow::functional

#endif  // FUNCTIONAL_OPS_SPECIAL_GRAD_H_
