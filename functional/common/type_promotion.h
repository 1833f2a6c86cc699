// Rules for the dtypes, devices and memory of an op's inputs.
#ifndef FUNCTIONAL_COMMON_TYPE_PROMOTION_H_
#define FUNCTIONAL_COMMON_TYPE_PROMOTION_H_

#include <string_view>

#include "functional/types/signature_types.h"

namespace oneflow::functional {

using Operands = absl::Span<const Operand* const>;

// Fails for complex dtypes.
Maybe<void> CheckOrdered(DType dtype);
Maybe<void> CheckFloat(DType dtype);

// PyTorch's promotion. Tensors with dimensions come first, then 0-d tensors, then numbers, and each
// decides against those before it only by a higher category.
DType ResultDType(Operands operands);

// The device of all. A number or a 0-d CPU tensor goes with any.
Maybe<Device> CommonDevice(Operands operands);

// `name` is the argument that `other` was given as.
Maybe<void> CheckSameDevice(const Tensor& input, const Tensor& other, std::string_view name);
Maybe<void> CheckSameDType(const Tensor& input, const Tensor& other, std::string_view name);

Maybe<void> CheckMask(const Tensor& mask, std::string_view name);

Maybe<void> CheckBroadcastsTo(const Shape& shape, const Shape& target);

// `source`, or a copy of it if a write to `target` could change it.
Maybe<Tensor> ApartFrom(const Tensor& target, const Tensor& source);

// Whether each element of one has the same bytes of memory as that of the other.
bool AreSameElements(const Tensor& a, const Tensor& b);

}  // namespace oneflow::functional

#endif  // FUNCTIONAL_COMMON_TYPE_PROMOTION_H_
