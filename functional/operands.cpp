#include "functional/operands.h"

namespace oneflow::functional {

Maybe<void> CheckOrdered(DType dtype) {
  CHECK_OR_RETURN(!IsComplex(dtype))
      << Error::NotImplementedError()
      << "complex numbers have no order: expected a real dtype, but got " << dtype;
  return Ok();
}

DType ResultDType(const Tensor& a, const Tensor& b) {
  if ((a.ndim() == 0) == (b.ndim() == 0)) return PromoteTypes(a.dtype(), b.dtype());
  const DType strong = (a.ndim() == 0 ? b : a).dtype();
  const DType weak = (a.ndim() == 0 ? a : b).dtype();
  if (CategoryOf(weak) <= CategoryOf(strong)) return strong;
  return IsFloat(strong) ? PromoteTypes(strong, DType::kComplex64) : weak;
}

Maybe<Device> CommonDevice(const Tensor& a, const Tensor& b) {
  const auto goes_anywhere = [](const Tensor& x) { return x.ndim() == 0 && x.device().is_cpu(); };
  CHECK_OR_RETURN(a.device() == b.device() || goes_anywhere(a) || goes_anywhere(b))
      << "Expected all tensors to be on the same device, but got " << a.device() << " and "
      << b.device();
  return goes_anywhere(a) ? b.device() : a.device();
}

}  // namespace oneflow::functional
