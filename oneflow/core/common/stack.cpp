#include "oneflow/core/common/stack.h"

#include <pthread.h>

#include <algorithm>
#include <cstddef>

namespace oneflow {
namespace {

struct StackBounds {
  // For the main thread this reads a file, so the result is worth keeping.
  static StackBounds OfThisThread() {
    StackBounds bounds;
    pthread_attr_t attributes;
    if (pthread_getattr_np(pthread_self(), &attributes) != 0) return bounds;
    pthread_attr_getstack(&attributes, &bounds.lowest, &bounds.size);
    pthread_attr_destroy(&attributes);
    return bounds;
  }

  void* lowest = nullptr;
  size_t size = 0;
};

}  // namespace

bool HasStackLeft(int64_t size) {
  thread_local const StackBounds bounds = StackBounds::OfThisThread();
  const uintptr_t left = reinterpret_cast<uintptr_t>(__builtin_frame_address(0)) -
                         reinterpret_cast<uintptr_t>(bounds.lowest);
  return left >= std::min<size_t>(size, bounds.size / 4 * 3);
}

}  // namespace oneflow
