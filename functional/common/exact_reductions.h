// The reductions that flow.exact_reductions() replaces. Each input must have a floating-point
// dtype, unless its comment says otherwise, and may be global. `dims` comes from WrapDims.

#ifndef FUNCTIONAL_COMMON_EXACT_REDUCTIONS_H_
#define FUNCTIONAL_COMMON_EXACT_REDUCTIONS_H_

#include "functional/types/signature_types.h"
#include "oneflow/user/kernels/reduce/exact/mode.h"
#include "oneflow/user/kernels/reduce/reduce.h"

namespace oneflow::functional {

// These return the exact value, rounded once. The elements, of any dtype, are first converted to
// `dtype`. `kind` is Reduction::kSum or kNanSum.
Maybe<Tensor> ExactSum(kernels::Reduction kind, const Tensor& input, DimSet dims, bool keepdim,
                       DType dtype);
Maybe<Tensor> ExactMean(kernels::Reduction kind, const Tensor& input, DimSet dims, bool keepdim,
                        DType dtype);

// These use only exact sums and correctly rounded elementwise ops, so their results do not depend
// on the order of the elements or on the device. They require that the input is not empty. `kind`
// is Reduction::kVariance or kDeviation, and `order` is 1 or 2.
Maybe<Tensor> ReproducibleVariance(kernels::Reduction kind, const Tensor& input, DimSet dims,
                                   bool keepdim, double correction);
Maybe<Tensor> ReproducibleNorm(double order, const Tensor& input, DimSet dims, bool keepdim,
                               DType dtype);

}  // namespace oneflow::functional

#endif  // FUNCTIONAL_COMMON_EXACT_REDUCTIONS_H_
