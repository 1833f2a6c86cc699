#include <array>
#include <limits>

#include "functional/autograd/formula_helpers.h"
#include "functional/common/checks.h"
#include "functional/common/elementwise.h"
#include "functional/common/type_promotion.h"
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

DType ResultDTypeOf(const Operand& input, const Operand& other) {
  return ResultDType({&input, &other});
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

Maybe<Tensor> NextAfter(const Tensor& input, const Tensor& other, Destination destination) {
  const DType dtype = destination.target() != nullptr ? input.dtype() : ResultDTypeOf(input, other);
  CHECK_OR_RETURN(IsFloat(dtype) && !IsComplex(other.dtype()))
      << Error::NotImplementedError() << Named("input") << " and " << Named("other")
      << " must be floating-point, but got " << input.dtype() << " and " << other.dtype();
  const Operand from = JUST(functional::ToDType(input, dtype));
  const Operand toward = JUST(functional::ToDType(other, dtype));
  const Operand is_bfloat16 = dtype == DType::kBFloat16;
  if (SizeOf(dtype) == 2)
    return JUST(Map(kernels::map::kNextHalfAfter, MapTypes::Of(dtype),
                    {&from, &toward, &is_bfloat16}, destination));
  return JUST(Map(kernels::map::kNextAfter, MapTypes::Of(dtype), {&from, &toward}, destination));
}

Maybe<Tensor> Ldexp(const Tensor& input, const Tensor& other, Destination destination) {
  if (!IsComplex(input.dtype()) && !IsComplex(other.dtype()))
    return JUST(MapFloating(kernels::map::kLdexp, input, other, destination));
  const Operand x = input;
  const Operand factor = JUST(functional::Exp2(JUST(InDoubles(other))));
  return JUST(Map(kernels::map::kMul, {ResultDTypeOf(input, other), DType::kComplex128},
                  {&x, &factor}, destination));
}

Maybe<std::array<Tensor, 2>> Frexp(const Tensor& input) {
  JUST(CheckFloat(input.dtype()));
  const auto part = [x = Operand(input)](DType dtype, const Operand& is_exponent) {
    return Map(kernels::map::kFrexp, {dtype, kernels::ComputeDTypeOf(x.dtype())},
               {&x, &is_exponent});
  };
  const Tensor mantissa = JUST(part(input.dtype(), false));
  const Tensor exponent = JUST(part(DType::kInt32, true));
  return std::array{mantissa, exponent};
}

Maybe<Tensor> Heaviside(const Tensor& input, const Tensor& values, Destination destination) {
  JUST(CheckOrdered(input.dtype()));
  JUST(CheckSameDType(input, values, "values"));
  const Operand is_zero = JUST(functional::Equal(input, 0));
  const Operand at_zero = values;
  const Operand step = JUST(functional::Greater(input, 0));
  return JUST(Map(kernels::map::kWhere, MapTypes::Of(input.dtype()), {&is_zero, &at_zero, &step},
                  destination));
}

Maybe<Tensor> FloatPower(const Operand& input, const Operand& exponent) {
  const DType dtype = PromoteTypes(ResultDType({&input, &exponent}), DType::kFloat64);
  const auto wide = [dtype](const Operand& operand) -> Maybe<Operand> {
    if (operand.tensor() == nullptr) return operand;
    return JUST(functional::ToDType(*operand.tensor(), dtype));
  };
  CHECK_OR_RETURN(input.tensor() != nullptr || exponent.tensor() != nullptr)
      << Error::TypeError() << Named("input") << " or " << Named("exponent") << " must be a tensor";
  const Operand base = JUST(wide(input));
  return JUST(functional::Pow(base, JUST(wide(exponent))));
}

}  // namespace oneflow::functional::impl
