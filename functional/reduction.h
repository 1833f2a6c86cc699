// What the functors of all reductions share.

#ifndef FUNCTIONAL_REDUCTION_H_
#define FUNCTIONAL_REDUCTION_H_

#include "functional/signature_types.h"

namespace oneflow::functional {

// An uninitialised result for reducing `input` along `dims`.
Maybe<Tensor> EmptyReduced(const Tensor& input, DimSet dims, bool keepdim, DType dtype);

// For reductions that have no value for no elements.
Maybe<void> CheckNotEmptyAlong(const Shape& shape, OptionalInt32List dim, DimSet dims);

}  // namespace oneflow::functional

#endif  // FUNCTIONAL_REDUCTION_H_
