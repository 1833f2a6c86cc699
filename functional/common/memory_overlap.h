// Overlap handling for ops that write to one tensor while reading another that may alias it.
#ifndef FUNCTIONAL_COMMON_MEMORY_OVERLAP_H_
#define FUNCTIONAL_COMMON_MEMORY_OVERLAP_H_

#include "functional/types/signature_types.h"

namespace oneflow::functional {

// Returns `source`, or a copy of it if a write to `target` could change it.
Maybe<Tensor> ApartFrom(const Tensor& target, const Tensor& source);

// Whether each element of `a` occupies the same bytes as the corresponding element of `b`.
bool AreSameElements(const Tensor& a, const Tensor& b);

}  // namespace oneflow::functional

#endif  // FUNCTIONAL_COMMON_MEMORY_OVERLAP_H_
