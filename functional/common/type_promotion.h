// Determines the result dtype and the device of an op that has several operands.
#ifndef FUNCTIONAL_COMMON_TYPE_PROMOTION_H_
#define FUNCTIONAL_COMMON_TYPE_PROMOTION_H_

#include "functional/types/signature_types.h"

namespace oneflow::functional {

using Operands = absl::Span<const Operand* const>;

// PyTorch's type promotion. Tensors with dimensions have the highest priority, then 0-d tensors,
// then numbers. An operand of lower priority changes the result only if its dtype is of a higher
// category (bool < integer < float < complex).
DType ResultDType(Operands operands);

// Returns the device that all the operands are on. A scalar or a 0-d CPU tensor matches any device.
Maybe<Device> CommonDevice(Operands operands);

// Returns the dtype of a result that cannot be an integer.
inline DType FloatingDType(DType dtype) { return IsIntegerOrBool(dtype) ? DefaultFloat() : dtype; }

}  // namespace oneflow::functional

#endif  // FUNCTIONAL_COMMON_TYPE_PROMOTION_H_
