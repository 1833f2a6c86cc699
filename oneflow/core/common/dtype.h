// The DType enum, its mapping to C++ element types, and type promotion.
// This header is public: see docs/reference/cpp-api.md.

#ifndef ONEFLOW_CORE_COMMON_DTYPE_H_
#define ONEFLOW_CORE_COMMON_DTYPE_H_

#include <cstdint>
#include <iosfwd>
#include <string_view>

#include "oneflow/core/common/element.h"

namespace oneflow {

// Calls X(enumerator, element type, name) for each dtype, ordered by category and then by size.
#define OF_FOR_EACH_DTYPE(X)                 \
  X(kBool, Bool, "bool")                     \
  X(kUInt8, uint8_t, "uint8")                \
  X(kInt8, int8_t, "int8")                   \
  X(kUInt16, uint16_t, "uint16")             \
  X(kInt16, int16_t, "int16")                \
  X(kUInt32, uint32_t, "uint32")             \
  X(kInt32, int32_t, "int32")                \
  X(kUInt64, uint64_t, "uint64")             \
  X(kInt64, int64_t, "int64")                \
  X(kFloat16, Float16, "float16")            \
  X(kBFloat16, BFloat16, "bfloat16")         \
  X(kFloat32, float, "float32")              \
  X(kFloat64, double, "float64")             \
  X(kComplex64, Complex<float>, "complex64") \
  X(kComplex128, Complex<double>, "complex128")

enum class DType : uint8_t {
#define OF_ENUMERATOR(enumerator, Element, name) enumerator,
  OF_FOR_EACH_DTYPE(OF_ENUMERATOR)
#undef OF_ENUMERATOR
};

inline constexpr DType kAllDTypes[] = {
#define OF_ENUMERATOR(enumerator, Element, name) DType::enumerator,
    OF_FOR_EACH_DTYPE(OF_ENUMERATOR)
#undef OF_ENUMERATOR
};

// The value that DefaultFloat() starts with.
inline constexpr DType kDefaultFloat = DType::kFloat32;

// The dtypes of Python's floats and complex numbers, and of results that nothing else decides.
DType DefaultFloat();
DType DefaultComplex();
// Applies to the whole process. Requires a floating-point dtype.
void SetDefaultFloat(DType dtype);

namespace detail {
template <typename T>
struct DTypeOf;
#define OF_SPECIALIZE(enumerator, Element, name)       \
  template <>                                          \
  struct DTypeOf<Element> {                            \
    static constexpr DType kValue = DType::enumerator; \
  };
OF_FOR_EACH_DTYPE(OF_SPECIALIZE)
#undef OF_SPECIALIZE
}  // namespace detail

template <typename T>
inline constexpr DType kDTypeOf = detail::DTypeOf<T>::kValue;

// Calls `visitor.operator()<T>()` with the element type of `dtype`.
template <typename Visitor>
constexpr decltype(auto) VisitDType(DType dtype, const Visitor& visitor) {
  switch (dtype) {
#define OF_CASE(enumerator, Element, name) \
  case DType::enumerator: return visitor.template operator()<Element>();
    OF_FOR_EACH_DTYPE(OF_CASE)
#undef OF_CASE
  }
  __builtin_unreachable();
}

namespace detail {
#define OF_SIZE(enumerator, Element, name) sizeof(Element),
#define OF_ALIGNMENT(enumerator, Element, name) alignof(Element),
inline constexpr int64_t kSizes[] = {OF_FOR_EACH_DTYPE(OF_SIZE)};
inline constexpr int64_t kAlignments[] = {OF_FOR_EACH_DTYPE(OF_ALIGNMENT)};
#undef OF_SIZE
#undef OF_ALIGNMENT
}  // namespace detail

constexpr int64_t SizeOf(DType dtype) { return detail::kSizes[static_cast<int>(dtype)]; }
constexpr int64_t AlignOf(DType dtype) { return detail::kAlignments[static_cast<int>(dtype)]; }

// Listed in promotion order, from lowest to highest.
enum class DTypeCategory : uint8_t { kBool, kInteger, kFloat, kComplex };

constexpr DTypeCategory CategoryOf(DType dtype) {
  if (dtype == DType::kBool) return DTypeCategory::kBool;
  if (dtype <= DType::kInt64) return DTypeCategory::kInteger;
  return dtype <= DType::kFloat64 ? DTypeCategory::kFloat : DTypeCategory::kComplex;
}

constexpr bool IsIntegerOrBool(DType dtype) { return CategoryOf(dtype) <= DTypeCategory::kInteger; }
constexpr bool IsUnsigned(DType dtype) {
  return dtype == DType::kUInt8 || dtype == DType::kUInt16 || dtype == DType::kUInt32 ||
         dtype == DType::kUInt64;
}
constexpr bool IsFloat(DType dtype) { return CategoryOf(dtype) == DTypeCategory::kFloat; }
constexpr bool IsComplex(DType dtype) { return CategoryOf(dtype) == DTypeCategory::kComplex; }

// Returns the dtype of a complex dtype's real part. Any other dtype is returned unchanged.
constexpr DType RealDType(DType dtype) {
  if (!IsComplex(dtype)) return dtype;
  return dtype == DType::kComplex64 ? DType::kFloat32 : DType::kFloat64;
}

// Returns the widest dtype of the same category. Bool counts as an integer.
constexpr DType WidestLike(DType dtype) {
  return IsComplex(dtype) ? DType::kComplex128 : IsFloat(dtype) ? DType::kFloat64 : DType::kInt64;
}

// Returns the common dtype of `a` and `b`, as torch.promote_types does. A signed and an unsigned
// integer give the narrowest dtype that holds both, or as in NumPy float64 if there is none.
DType PromoteTypes(DType a, DType b);

std::string_view Name(DType dtype);
std::ostream& operator<<(std::ostream& out, DType dtype);

}  // namespace oneflow

#endif  // ONEFLOW_CORE_COMMON_DTYPE_H_
