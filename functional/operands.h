// Rules for the dtypes and devices of an op's inputs.

#ifndef FUNCTIONAL_OPERANDS_H_
#define FUNCTIONAL_OPERANDS_H_

#include "functional/signature_types.h"

namespace oneflow::functional {

// Fails for complex dtypes.
Maybe<void> CheckOrdered(DType dtype);

// PyTorch's promotion: a 0-d tensor decides against one with dimensions only by a higher category.
DType ResultDType(const Tensor& a, const Tensor& b);

// The device of both. A 0-d CPU tensor goes with any other.
Maybe<Device> CommonDevice(const Tensor& a, const Tensor& b);

}  // namespace oneflow::functional

#endif  // FUNCTIONAL_OPERANDS_H_
