#ifndef ONEFLOW_CORE_COMMON_SCALAR_H_
#define ONEFLOW_CORE_COMMON_SCALAR_H_

#include <concepts>
#include <cstdint>
#include <iosfwd>
#include <variant>

#include "oneflow/core/common/dtype.h"
#include "oneflow/core/common/maybe.h"

namespace oneflow {

// One number, as Python has them: a bool, an integer, a float or a complex number.
class Scalar {
 public:
  Scalar(bool value) : value_(Bool{value}) {}
  template <std::integral T>
    requires(std::signed_integral<T> || sizeof(T) < sizeof(int64_t))
  Scalar(T value) : value_(static_cast<int64_t>(value)) {}
  Scalar(double value) : value_(value) {}
  Scalar(Complex<double> value) : value_(value) {}

  // Reads the element at `address`, which is in host memory.
  static Scalar Load(const void* address, DType dtype);

  DTypeCategory category() const { return static_cast<DTypeCategory>(value_.index()); }

  // The dtype of a tensor made from it: bool, int64, float32 or complex64.
  DType default_dtype() const;

  // Converts as ElementCast does.
  template <typename T>
  T As() const {
    return std::visit([](auto value) { return ElementCast<T>(value); }, value_);
  }

  // Writes it as an element of `dtype` to `address`, which is in host memory.
  void Store(void* address, DType dtype) const;

  bool IsTheInteger(int64_t value) const {
    const int64_t* const integer = std::get_if<int64_t>(&value_);
    return integer != nullptr && *integer == value;
  }

  // Whether `dtype` would lose no more than precision: the value is in its range, and has no
  // imaginary part unless it has one.
  bool Fits(DType dtype) const;
  Maybe<void> CheckFits(DType dtype) const;

 private:
  std::variant<Bool, int64_t, double, Complex<double>> value_;
};

std::ostream& operator<<(std::ostream& out, const Scalar& scalar);

}  // namespace oneflow

#endif  // ONEFLOW_CORE_COMMON_SCALAR_H_
