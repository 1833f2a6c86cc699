#include "oneflow/core/common/scalar.h"

#include <cmath>
#include <cstring>
#include <limits>
#include <ostream>
#include <utility>

namespace oneflow {
namespace {

template <typename T>
bool FitsIn(const Scalar& scalar) {
  const auto [real, imag] = scalar.As<Complex<double>>();
  if constexpr (std::same_as<T, Bool>) {
    return true;
  } else if constexpr (std::integral<T>) {
    if (scalar.IsBeyondInt64()) return std::same_as<T, uint64_t>;
    if (scalar.category() <= DTypeCategory::kInteger) return std::in_range<T>(scalar.As<int64_t>());
    return imag == 0 && std::trunc(real) >= static_cast<double>(std::numeric_limits<T>::min()) &&
           real < std::ldexp(1.0, std::numeric_limits<T>::digits);
  } else {
    const auto [stored_real, stored_imag] = ElementCast<Complex<double>>(scalar.As<T>());
    return (ComplexElement<T> || imag == 0) && std::isinf(stored_real) == std::isinf(real) &&
           std::isinf(stored_imag) == std::isinf(imag);
  }
}

}  // namespace

Scalar Scalar::Load(const void* address, DType dtype) {
  return VisitDType(dtype, [address]<typename T>() -> Scalar {
    T element;
    std::memcpy(&element, address, sizeof(T));
    if constexpr (std::same_as<T, Bool>) {
      return element.byte != 0;
    } else if constexpr (std::integral<T>) {
      return Scalar(element);
    } else if constexpr (FloatElement<T>) {
      return ElementCast<double>(element);
    } else {
      return ElementCast<Complex<double>>(element);
    }
  });
}

DType Scalar::default_dtype() const {
  switch (category()) {
    case DTypeCategory::kBool: return DType::kBool;
    case DTypeCategory::kInteger: return DType::kInt64;
    case DTypeCategory::kFloat: return DefaultFloat();
    case DTypeCategory::kComplex: break;
  }
  return DefaultComplex();
}

void Scalar::Store(void* address, DType dtype) const {
  VisitDType(dtype, [this, address]<typename T>() {
    const T element = As<T>();
    std::memcpy(address, &element, sizeof(T));
  });
}

bool Scalar::Fits(DType dtype) const {
  return VisitDType(dtype, [this]<typename T>() { return FitsIn<T>(*this); });
}

Maybe<void> Scalar::CheckFits(DType dtype) const {
  CHECK_OR_RETURN(Fits(dtype)) << "value " << Given(*this) << " cannot be converted to type "
                               << dtype << " without overflow";
  return Ok();
}

std::ostream& operator<<(std::ostream& out, const Scalar& scalar) {
  if (scalar.IsBeyondInt64()) return out << absl::StrCat(scalar.As<uint64_t>());
  switch (scalar.category()) {
    case DTypeCategory::kBool: return out << (scalar.As<int64_t>() != 0 ? "True" : "False");
    case DTypeCategory::kInteger: return out << absl::StrCat(scalar.As<int64_t>());
    case DTypeCategory::kFloat: return out << ShortestText(scalar.As<double>());
    case DTypeCategory::kComplex: break;
  }
  const auto [real, imag] = scalar.As<Complex<double>>();
  return out << "(" << ShortestText(real) << (std::signbit(imag) ? "" : "+") << ShortestText(imag)
             << "j)";
}

}  // namespace oneflow
