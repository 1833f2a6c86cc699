#include "functional/common/type_promotion.h"

namespace oneflow::functional {

DType ResultDType(Operands operands) {
  // Any dtype is of a higher category than bool, so bool stands for "none" too.
  std::array<DType, 3> by_rank = {DType::kBool, DType::kBool, DType::kBool};
  for (const Operand* const operand : operands) {
    DType& dtype = by_rank[operand->tensor() == nullptr     ? 2
                           : operand->tensor()->ndim() == 0 ? 1
                                                            : 0];
    dtype = PromoteTypes(dtype, operand->dtype());
  }
  // No integer dtype holds both uint64 and a negative number, so such a 0-d tensor counts in full.
  if (by_rank[0] == DType::kUInt64 || by_rank[1] == DType::kUInt64)
    by_rank[0] = PromoteTypes(by_rank[0], by_rank[1]);
  const auto combine = [](DType strong, DType weak) {
    if (CategoryOf(weak) <= CategoryOf(strong)) return strong;
    return IsFloat(strong) ? PromoteTypes(strong, DType::kComplex64) : weak;
  };
  return combine(by_rank[0], combine(by_rank[1], by_rank[2]));
}

Maybe<Device> CommonDevice(Operands operands) {
  std::optional<Device> device;
  for (const Operand* const operand : operands) {
    const Tensor* const tensor = operand->tensor();
    if (tensor == nullptr || (tensor->ndim() == 0 && tensor->device().is_cpu())) continue;
    CHECK_OR_RETURN(device.value_or(tensor->device()) == tensor->device())
        << "Expected all tensors to be on the same device, but got " << Given(*device) << " and "
        << Given(tensor->device());
    device = tensor->device();
  }
  return device.value_or(Device::Cpu());
}

}  // namespace oneflow::functional
