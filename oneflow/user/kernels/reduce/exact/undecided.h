// The value with which the first pass of an exact sum marks a result that it could not decide.

#ifndef ONEFLOW_USER_KERNELS_REDUCE_EXACT_UNDECIDED_H_
#define ONEFLOW_USER_KERNELS_REDUCE_EXACT_UNDECIDED_H_

#include <limits>

#include "oneflow/core/common/element.h"

namespace oneflow::kernels {

// As a float of type T, these bits are a NaN that no reducer otherwise returns. As an integer they
// are the largest, so a maximum finds out whether any result is undecided.
template <FloatElement T>
inline constexpr auto kUndecidedBits = std::numeric_limits<SignedOfSize<sizeof(T)>>::max();

}  // namespace oneflow::kernels

#endif  // ONEFLOW_USER_KERNELS_REDUCE_EXACT_UNDECIDED_H_
