// Measures the calling thread's stack, so that deep recursion can fail before it overflows.
#ifndef ONEFLOW_CORE_COMMON_STACK_H_
#define ONEFLOW_CORE_COMMON_STACK_H_

#include <cstdint>

namespace oneflow {

// Returns whether at least `size` bytes, or three quarters of a stack that is small, are still
// free. If the stack's bounds are unknown, it returns true.
bool HasStackLeft(int64_t size);

}  // namespace oneflow

#endif  // ONEFLOW_CORE_COMMON_STACK_H_
