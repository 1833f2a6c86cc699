#ifndef FUNCTIONAL_TYPES_DESTINATION_H_
#define FUNCTIONAL_TYPES_DESTINATION_H_

#include "oneflow/core/tensor/tensor.h"

namespace oneflow {

// Where a functor puts its result: in a new tensor, or for `add_` and its kin in an existing one,
// which the entry has found writable.
class Destination {
 public:
  Destination() = default;
  explicit Destination(const Tensor& target) : target_(&target) {}

  // Null for a new tensor.
  const Tensor* target() const { return target_; }

 private:
  const Tensor* target_ = nullptr;
};

}  // namespace oneflow

#endif  // FUNCTIONAL_TYPES_DESTINATION_H_
