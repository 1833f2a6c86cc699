#include <limits>

#include "functional/common/checks.h"
#include "functional/common/elementwise.h"
#include "functional/functional.h"
#include "functional/ops/arithmetic_grad.h"

namespace oneflow::functional::impl {
namespace {

double HighestOf(DType dtype) {
  switch (dtype) {
    case DType::kFloat16: return 65504;
    case DType::kBFloat16: return 0x1.FEp127;
    case DType::kFloat32: return std::numeric_limits<float>::max();
    default: return std::numeric_limits<double>::max();
  }
}

Maybe<Tensor> PickNumber(const kernels::MapOp& for_floats, const kernels::MapOp& for_integers,
                         const Operand& input, const Operand& other) {
  const MapTypes types = JUST(MapTypes::Fitting({&input, &other}));
  JUST(CheckOrdered(types.common));
  return Map(IsFloat(types.common) ? for_floats : for_integers, types, {&input, &other});
}

}  // namespace

Maybe<Tensor> CopySign(const Tensor& input, const Operand& other, Destination destination) {
  return JUST(MapFloating(kernels::map::kCopySign, input, other, destination));
}

Maybe<Tensor> SignBit(const Tensor& input) {
  if (IsIntegerOrBool(input.dtype())) return JUST(functional::Less(input, 0));
  return JUST(UnaryKeepDType(kernels::map::kSignBit, input, {}));
}

Maybe<Tensor> Sgn(const Tensor& input) { return JUST(Direction(input)); }

Maybe<Tensor> NanToNum(const Tensor& input, std::optional<double> nan, std::optional<double> posinf,
                       std::optional<double> neginf, Destination destination) {
  if (IsIntegerOrBool(input.dtype())) return JUST(Unchanged(input, destination));
  const Operand values = input;
  const Operand for_nan = nan.value_or(0);
  const Operand highest = posinf.value_or(HighestOf(input.dtype()));
  const Operand lowest = neginf.value_or(-HighestOf(input.dtype()));
  return JUST(Map(kernels::map::kNanToNum, MapTypes::Of(input.dtype()),
                  {&values, &for_nan, &highest, &lowest}, destination));
}

Maybe<Tensor> IsPosInf(const Tensor& input) {
  JUST(CheckOrdered(input.dtype()));
  return JUST(functional::Equal(input, HUGE_VAL));
}

Maybe<Tensor> IsNegInf(const Tensor& input) {
  JUST(CheckOrdered(input.dtype()));
  return JUST(functional::Equal(input, -HUGE_VAL));
}

Maybe<Tensor> IsReal(const Tensor& input) {
  if (!IsComplex(input.dtype())) return JUST(functional::OnesLike(input, DType::kBool));
  return JUST(functional::Equal(JUST(functional::ImaginaryPart(input)), 0));
}

Maybe<Tensor> FMax(const Tensor& input, const Tensor& other) {
  return JUST(PickNumber(kernels::map::kFMax, kernels::map::kMaximum, input, other));
}

Maybe<Tensor> FMin(const Tensor& input, const Tensor& other) {
  return JUST(PickNumber(kernels::map::kFMin, kernels::map::kMinimum, input, other));
}

}  // namespace oneflow::functional::impl
