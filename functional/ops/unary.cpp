#include <cmath>

#include "functional/common/elementwise.h"
#include "functional/unary.yaml.h"
#include "oneflow/user/kernels/elementwise/ops/arithmetic.h"
#include "oneflow/user/kernels/elementwise/ops/rounding.h"
#include "oneflow/user/kernels/elementwise/ops/selection.h"
#include "oneflow/user/kernels/elementwise/ops/transcendental.h"

namespace oneflow::functional::impl {
namespace {

namespace map = kernels::map;

Maybe<Tensor> KeepingDType(const kernels::MapOp& op, const Operand& input,
                           Destination destination) {
  return Map(op, MapTypes::Of(input.dtype()), {&input}, destination);
}

Maybe<Tensor> GivingFloats(const kernels::MapOp& op, const Operand& input,
                           Destination destination) {
  return Map(op, MapTypes::Floating({&input}), {&input}, destination);
}

Maybe<Tensor> ToWhole(const kernels::MapOp& op, const Tensor& input, Destination destination) {
  return IsIntegerOrBool(input.dtype()) ? Unchanged(input, destination)
                                        : KeepingDType(op, input, destination);
}

}  // namespace

#define OF_DEFINE_UNARY(Name, Rule)                                  \
  Maybe<Tensor> Name(const Tensor& input, Destination destination) { \
    return JUST(Rule(map::k##Name, input, destination));             \
  }
OF_DEFINE_UNARY(Sign, KeepingDType)
OF_DEFINE_UNARY(Sqrt, GivingFloats)
OF_DEFINE_UNARY(Rsqrt, GivingFloats)
OF_DEFINE_UNARY(Exp, GivingFloats)
OF_DEFINE_UNARY(Expm1, GivingFloats)
OF_DEFINE_UNARY(Log, GivingFloats)
OF_DEFINE_UNARY(Log1p, GivingFloats)
OF_DEFINE_UNARY(Sin, GivingFloats)
OF_DEFINE_UNARY(Cos, GivingFloats)
OF_DEFINE_UNARY(Tanh, GivingFloats)
OF_DEFINE_UNARY(Erf, GivingFloats)
OF_DEFINE_UNARY(Sigmoid, GivingFloats)
OF_DEFINE_UNARY(Floor, ToWhole)
OF_DEFINE_UNARY(Ceil, ToWhole)
OF_DEFINE_UNARY(Trunc, ToWhole)
#undef OF_DEFINE_UNARY

Maybe<Tensor> Neg(const Tensor& input, Destination destination) {
  CHECK_OR_RETURN(input.dtype() != DType::kBool)
      << Error::NotImplementedError() << "bools cannot be negated; use ~ to invert a mask";
  return JUST(KeepingDType(map::kNeg, input, destination));
}

Maybe<Tensor> Abs(const Tensor& input, Destination destination) {
  CHECK_OR_RETURN(destination.target() == nullptr || !IsComplex(input.dtype()))
      << "the size of a complex number is real, so it cannot be taken in place";
  return JUST(KeepingDType(map::kAbs, input, destination));
}

Maybe<Tensor> Square(const Tensor& input, Destination destination) {
  const Operand x = input;
  return JUST(Map(map::kMul,
                  MapTypes::Of(input.dtype() == DType::kBool ? DType::kInt64 : input.dtype()),
                  {&x, &x}, destination));
}

Maybe<Tensor> Reciprocal(const Tensor& input, Destination destination) {
  const Operand one = 1;
  const Operand x = input;
  return JUST(Map(map::kDiv, MapTypes::Floating({&x}), {&one, &x}, destination));
}

Maybe<Tensor> Relu(const Tensor& input, Destination destination) {
  const Operand zero = 0;
  const Operand x = input;
  return JUST(Map(map::kMaximum, MapTypes::Of(input.dtype()), {&x, &zero}, destination));
}

Maybe<Tensor> Round(const Tensor& input, int64_t decimals, Destination destination) {
  if (decimals == 0) return JUST(ToWhole(map::kRound, input, destination));
  CHECK_OR_RETURN(-308 <= decimals && decimals <= 308)
      << Error::ValueError() << "decimals must be in [-308, 308], but got " << decimals;
  const Operand x = input;
  const Operand up = std::pow(10.0, std::max<int64_t>(decimals, 0));
  const Operand down = std::pow(10.0, std::max<int64_t>(-decimals, 0));
  const MapTypes types =
      IsFloat(x.dtype()) ? MapTypes::Exact({&x, &up, &down}) : MapTypes::Of(x.dtype());
  return JUST(Map(map::kRoundScaled, types, {&x, &up, &down}, destination));
}

Maybe<Tensor> Conj(const Tensor& input) {
  if (!IsComplex(input.dtype())) return input;
  return JUST(KeepingDType(map::kConj, input, {}));
}

}  // namespace oneflow::functional::impl
