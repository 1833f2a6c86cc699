// Scalar, the type of an op argument that is a single number.
// This header is public: see docs/reference/cpp-api.md.

#ifndef ONEFLOW_CORE_COMMON_SCALAR_H_
#define ONEFLOW_CORE_COMMON_SCALAR_H_

#include <concepts>
#include <cstdint>
#include <iosfwd>
#include <variant>

#include "oneflow/core/common/dtype.h"
#include "oneflow/core/common/maybe.h"

namespace oneflow {

// Holds one number of any of Python's kinds: a bool, an integer, a float or a complex number.
class Scalar {
 public:
  Scalar(bool value) : value_(Bool{value}) {}
  template <std::integral T>
    requires(std::signed_integral<T> || sizeof(T) < sizeof(int64_t))
  Scalar(T value) : value_(static_cast<int64_t>(value)) {}
  template <std::unsigned_integral T>
    requires(sizeof(T) == sizeof(uint64_t))
  explicit Scalar(T value) : value_(static_cast<int64_t>(value)) {
    if (value > INT64_MAX) value_ = uint64_t{value};
  }
  Scalar(double value) : value_(value) {}
  Scalar(Complex<double> value) : value_(value) {}

  // Reads the element at `address`, which is in host memory.
  static Scalar Load(const void* address, DType dtype);

  DTypeCategory category() const {
    return IsBeyondInt64() ? DTypeCategory::kInteger : static_cast<DTypeCategory>(value_.index());
  }
  // Returns whether this is an integer that only uint64 holds, which As<int64_t>() would wrap.
  bool IsBeyondInt64() const { return std::holds_alternative<uint64_t>(value_); }

  // Returns the dtype that a tensor made from this value gets: bool, int64 or a default dtype.
  DType default_dtype() const;

  // Converts as ElementCast does.
  template <typename T>
  T As() const {
    return std::visit([](auto value) { return ElementCast<T>(value); }, value_);
  }

  // Writes the value as an element of `dtype` to `address`, which is in host memory.
  void Store(void* address, DType dtype) const;

  bool IsTheInteger(int64_t value) const {
    const int64_t* const integer = std::get_if<int64_t>(&value_);
    return integer != nullptr && *integer == value;
  }

  // Returns whether converting to `dtype` loses at most precision: the value is in the dtype's
  // range, and its imaginary part is 0 unless the dtype is complex.
  bool Fits(DType dtype) const;
  Maybe<void> CheckFits(DType dtype) const;

 private:
  std::variant<Bool, int64_t, double, Complex<double>, uint64_t> value_;
};

std::ostream& operator<<(std::ostream& out, const Scalar& scalar);

}  // namespace oneflow

#endif  // ONEFLOW_CORE_COMMON_SCALAR_H_
