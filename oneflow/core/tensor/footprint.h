// The bytes that a tensor's elements occupy. Unlike the tensor, it does not keep them alive.
#ifndef ONEFLOW_CORE_TENSOR_FOOTPRINT_H_
#define ONEFLOW_CORE_TENSOR_FOOTPRINT_H_

#include <cstdint>

#include "oneflow/core/tensor/tensor.h"

namespace oneflow {

class Footprint {
 public:
  // Requires a tensor that is not empty. That of a global tensor is the whole storage of its shard.
  explicit Footprint(const Tensor& tensor);

  // The lowest address, and the distance from there to the end of the highest element.
  uintptr_t begin() const { return begin_; }
  uintptr_t size() const { return size_; }

  // It is false only if no byte is in both. It tells interleaved slices of one array apart, such as
  // two columns of a matrix.
  bool MayOverlap(const Footprint& other) const;

 private:
  struct Dim {
    uintptr_t stride;  // In bytes, and positive.
    uintptr_t reach;   // From the first element along it to the last.
  };

  // The length of a range that starts at begin() and holds every address, modulo `period`.
  uintptr_t WidthModulo(uintptr_t period) const;

  Device device_;
  uintptr_t begin_;
  uintptr_t size_;
  PerDim<Dim> dims_;
};

}  // namespace oneflow

#endif  // ONEFLOW_CORE_TENSOR_FOOTPRINT_H_
