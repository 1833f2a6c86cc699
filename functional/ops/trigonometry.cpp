#include "functional/common/elementwise.h"
#include "functional/functional.h"

namespace oneflow::functional::impl {

Maybe<Tensor> Atan2(const Tensor& input, const Tensor& other, Destination destination) {
  return JUST(MapFloating(kernels::map::kAtan2, input, other, destination));
}

Maybe<Tensor> Hypot(const Tensor& input, const Tensor& other, Destination destination) {
  return JUST(MapFloating(kernels::map::kHypot, input, other, destination));
}

Maybe<Tensor> Angle(const Tensor& input) {
  if (!IsComplex(input.dtype())) return JUST(UnaryToFloat(kernels::map::kAngle, input, {}));
  return JUST(
      functional::Atan2(JUST(functional::ImaginaryPart(input)), JUST(functional::RealPart(input))));
}

}  // namespace oneflow::functional::impl
