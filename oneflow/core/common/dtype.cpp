#include "oneflow/core/common/dtype.h"

#include <algorithm>
#include <atomic>
#include <bit>
#include <ostream>

namespace oneflow {

namespace {

std::atomic<DType> default_float = kDefaultFloat;

}  // namespace

DType DefaultFloat() { return default_float.load(std::memory_order_relaxed); }
DType DefaultComplex() { return PromoteTypes(DefaultFloat(), DType::kComplex64); }
void SetDefaultFloat(DType dtype) { default_float.store(dtype, std::memory_order_relaxed); }

DType PromoteTypes(DType a, DType b) {
  const auto [low, high] = std::minmax(a, b);
  if (high <= DType::kInt64 && low != DType::kBool && IsUnsigned(low) != IsUnsigned(high) &&
      (IsUnsigned(high) || SizeOf(low) == SizeOf(high))) {
    constexpr DType kWider[] = {DType::kInt16, DType::kInt32, DType::kInt64, DType::kFloat64};
    return kWider[std::countr_zero(static_cast<uint64_t>(SizeOf(high)))];
  }
  if (low == DType::kFloat16 && high == DType::kBFloat16) return DType::kFloat32;
  if (low == DType::kFloat64 && high == DType::kComplex64) return DType::kComplex128;
  return high;
}

std::string_view Name(DType dtype) {
#define OF_NAME(enumerator, Element, name) name,
  static constexpr std::string_view kNames[] = {OF_FOR_EACH_DTYPE(OF_NAME)};
#undef OF_NAME
  return kNames[static_cast<int>(dtype)];
}

std::ostream& operator<<(std::ostream& out, DType dtype) { return out << Name(dtype); }

}  // namespace oneflow
