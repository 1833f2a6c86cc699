// Operand, the type of an op argument that may be a tensor or a scalar.

#ifndef FUNCTIONAL_TYPES_OPERAND_H_
#define FUNCTIONAL_TYPES_OPERAND_H_

#include <concepts>
#include <utility>
#include <variant>

#include "oneflow/core/common/scalar.h"
#include "oneflow/core/tensor/tensor.h"

namespace oneflow {

// A scalar operand has no device, and in type promotion it defers to the tensor operands.
class Operand {
 public:
  Operand(Tensor tensor) : value_(std::move(tensor)) {}
  template <std::convertible_to<Scalar> Number>
  Operand(Number number) : value_(Scalar(number)) {}

  // Exactly one of tensor() and number() is null.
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
