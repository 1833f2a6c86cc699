#ifndef FUNCTIONAL_TYPES_OPERAND_H_
#define FUNCTIONAL_TYPES_OPERAND_H_

#include <concepts>
#include <utility>
#include <variant>

#include "oneflow/core/common/scalar.h"
#include "oneflow/core/tensor/tensor.h"

namespace oneflow {

// A tensor or a number. A number has no device, and takes the dtype of the tensors beside it.
class Operand {
 public:
  Operand(Tensor tensor) : value_(std::move(tensor)) {}
  template <std::convertible_to<Scalar> Number>
  Operand(Number number) : value_(Scalar(number)) {}

  // Exactly one of the two is null.
  const Tensor* tensor() const { return std::get_if<Tensor>(&value_); }
  Tensor* tensor() { return std::get_if<Tensor>(&value_); }
  const Scalar* number() const { return std::get_if<Scalar>(&value_); }

  DType dtype() const {
    return tensor() != nullptr ? tensor()->dtype() : number()->default_dtype();
  }

 private:
  std::variant<Tensor, Scalar> value_;
};

}  // namespace oneflow

#endif  // FUNCTIONAL_TYPES_OPERAND_H_
