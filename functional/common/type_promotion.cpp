#include "functional/common/type_promotion.h"

#include "functional/convert.yaml.h"

namespace oneflow::functional {

Maybe<void> CheckOrdered(DType dtype) {
  CHECK_OR_RETURN(!IsComplex(dtype))
      << Error::NotImplementedError()
      << "complex numbers have no order: expected a real dtype, but got " << Given(dtype);
  return Ok();
}

Maybe<void> CheckFloat(DType dtype) {
  CHECK_OR_RETURN(IsFloat(dtype)) << Error::NotImplementedError()
                                  << "expected a floating-point dtype, but got " << Given(dtype);
  return Ok();
}

DType ResultDType(Operands operands) {
  // Any dtype is of a higher category than bool, so bool stands for "none" too.
  std::array<DType, 3> by_rank = {DType::kBool, DType::kBool, DType::kBool};
  for (const Operand* const operand : operands) {
    DType& dtype = by_rank[operand->tensor() == nullptr     ? 2
                           : operand->tensor()->ndim() == 0 ? 1
                                                            : 0];
    dtype = PromoteTypes(dtype, operand->dtype());
  }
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

Maybe<void> CheckSameDevice(const Tensor& input, const Tensor& other, std::string_view name) {
  CHECK_OR_RETURN(input.device() == other.device())
      << "Expected all tensors to be on the same device, but " << name << " is on "
      << Given(other.device()) << " and not on " << input.device();
  return Ok();
}

Maybe<void> CheckSameDType(const Tensor& input, const Tensor& other, std::string_view name) {
  CHECK_OR_RETURN(input.dtype() == other.dtype())
      << name << " must have the input's dtype, " << input.dtype() << ", but got "
      << Given(other.dtype());
  return Ok();
}

Maybe<void> CheckMask(const Tensor& mask, std::string_view name) {
  CHECK_OR_RETURN(mask.dtype() == DType::kBool)
      << name << " must be a bool tensor, but got " << mask.dtype();
  return Ok();
}

Maybe<void> CheckBroadcastsTo(const Shape& shape, const Shape& target) {
  const auto fits = [](int64_t size, int64_t wanted) { return size == 1 || size == wanted; };
  CHECK_OR_RETURN(shape.size() <= target.size() &&
                  std::equal(shape.rbegin(), shape.rend(), target.rbegin(), fits))
      << "shape " << Given(ToString(shape)) << " cannot be broadcast to the shape that is written, "
      << ToString(target);
  return Ok();
}

Maybe<Tensor> ApartFrom(const Tensor& target, const Tensor& source) {
  if (!source.MayShareMemoryWith(target)) return source;
  return functional::Clone(source);
}

bool AreSameElements(const Tensor& a, const Tensor& b) {
  return a.data() == b.data() && a.device() == b.device() &&
         SizeOf(a.dtype()) == SizeOf(b.dtype()) && a.shape() == b.shape() &&
         a.strides() == b.strides();
}

}  // namespace oneflow::functional
