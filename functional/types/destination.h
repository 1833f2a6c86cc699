// Destination, which lets one functor implement both an op and its in-place variant.

#ifndef FUNCTIONAL_TYPES_DESTINATION_H_
#define FUNCTIONAL_TYPES_DESTINATION_H_

#include "oneflow/core/tensor/tensor.h"

namespace oneflow {

// Says where a functor writes its result: to a new tensor, or, for an in-place op such as `add_`,
// to an existing one. The generated entry point has already checked that the target is writable.
class Destination {
 public:
  Destination() = default;
  explicit Destination(const Tensor& target) : target_(&target) {}

  // Returns null if the result goes to a new tensor.
  const Tensor* target() const { return target_; }

 private:
  const Tensor* target_ = nullptr;
};

}  // namespace oneflow

#endif  // FUNCTIONAL_TYPES_DESTINATION_H_
