#include "oneflow/core/common/dtype.h"

#include <algorithm>
#include <ostream>

namespace oneflow {

DType PromoteTypes(DType a, DType b) {
  const auto [low, high] = std::minmax(a, b);
  if (low == DType::kUInt8 && high == DType::kInt8) return DType::kInt16;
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
