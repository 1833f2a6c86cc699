#include "functional/arithmetic.yaml.h"

#include <cmath>

#include "functional/bitwise.yaml.h"
#include "functional/common/checks.h"
#include "functional/common/elementwise.h"
#include "functional/common/type_promotion.h"
#include "functional/inspect.yaml.h"
#include "functional/reduce.yaml.h"
#include "functional/selection.yaml.h"
#include "oneflow/core/device/kernel_checks.h"
#include "oneflow/user/kernels/elementwise/divisor.h"
#include "oneflow/user/kernels/elementwise/numbers.h"
#include "oneflow/user/kernels/iteration/positions.h"

namespace oneflow::functional::impl {
namespace {

namespace map = kernels::map;

bool Is(const Scalar& number, double value) {
  const auto [real, imag] = number.As<Complex<double>>();
  return real == value && imag == 0;
}

// Returns whether a floating-point dtype is known to hold each value of an operand exactly.
Maybe<bool> HoldsExactly(DType dtype, const Operand& operand) {
  if (!IsIntegerOrBool(operand.dtype()) || SizeOf(operand.dtype()) <= 2) return true;
  const auto holds = [limit = dtype == DType::kFloat32 ? 0x1p24 : 0x1p53](const Scalar& number) {
    return std::fabs(number.As<double>()) < limit;
  };
  if (operand.number() != nullptr) return holds(*operand.number());
  // Asking a GPU would take longer than the slower kernel.
  if (operand.tensor()->numel() == 0 || operand.tensor()->device().is_cuda()) return false;
  const auto [least, most] = JUST(functional::ReduceMinAndMax(*operand.tensor()));
  return holds(JUST(functional::Item(least))) && holds(JUST(functional::Item(most)));
}

// Beyond int64, an exponent's parity is all that still changes the power of a real number.
Maybe<Operand> WithinInt64(const Operand& exponent) {
  if (exponent.dtype() != DType::kUInt64) return exponent;
  return JUST(functional::Minimum(
      exponent,
      JUST(functional::BitwiseOr(JUST(functional::BitwiseAnd(exponent, 1)), INT64_MAX - 1))));
}

// input + alpha * other
Maybe<Tensor> AddScaled(const Operand& input, const Operand& other, const Scalar& alpha,
                        Destination destination) {
  const DType dtype = ResultDType({&input, &other});
  JUST(CheckFactor(alpha, dtype, "alpha"));
  const Operand factor = dtype == DType::kBool ? Scalar(alpha.As<int64_t>() != 0) : alpha;
  return Map(map::kAddScaled, MapTypes::Exact({&input, &other, &factor}), {&input, &other, &factor},
             destination);
}

Scalar Negated(const Scalar& number) {
  if (number.category() <= DTypeCategory::kInteger && !number.IsBeyondInt64())
    return kernels::ops::Negated(number.As<int64_t>());
  if (number.category() <= DTypeCategory::kFloat) return -number.As<double>();
  return kernels::ops::Negated(number.As<Complex<double>>());
}

// For the divisions that round. With integers, a divisor of 0 is an error.
Maybe<Tensor> Divide(const kernels::MapOp& op, const Operand& input, const Operand& other,
                     Destination destination) {
  const MapTypes types = MapTypes::Exact({&input, &other});
  // No wider integer could take a negative number, as it does for the other dtypes.
  if (types.compute == DType::kUInt64) JUST(MapTypes::Fitting({&input, &other}));
  const auto divide = [&](FaultSink gate) {
    return Map(op, types, {&input, &other}, destination, gate);
  };
  const bool is_empty = input.tensor() != nullptr && input.tensor()->numel() == 0;
  if (!IsIntegerOrBool(types.common) || is_empty) return JUST(divide({}));

  if (other.tensor() == nullptr || other.tensor()->device().is_cpu()) {
    const Scalar divisor =
        other.tensor() == nullptr
            ? *other.number()
            : JUST(functional::Item(JUST(functional::ReduceAll(*other.tensor()))));
    CHECK_OR_RETURN(!Is(divisor, 0))
        << Error(ErrorKind::kDivisionByZero) << "integer division by zero"
        << (other.tensor() != nullptr ? About(*other.tensor()) : About(divisor));
    return JUST(divide({}));
  }
  const Tensor all_nonzero = JUST(functional::ReduceAll(*other.tensor()));
  std::optional<Tensor> output;
  const auto launch = [&](FaultSink sink) -> Maybe<void> {
    JUST(kernels::ForEachPosition(all_nonzero.device(), 1,
                                  kernels::CheckDivisors{all_nonzero.data<uint8_t>()}, sink));
    output = JUST(divide(destination.target() != nullptr ? sink : FaultSink()));
    return Ok();
  };
  Maybe<void> checked = RunChecked(all_nonzero.device(), launch);
  // The kernel does not know which argument held the zero.
  if (!checked.IsOk() && checked.error().kind() == ErrorKind::kDivisionByZero)
    checked = std::move(checked).error() << About(*other.tensor());
  JUST(std::move(checked));
  return *output;
}

}  // namespace

Maybe<Tensor> Add(const Operand& input, const Operand& other, Scalar alpha,
                  Destination destination) {
  if (!alpha.IsTheInteger(1)) return JUST(AddScaled(input, other, alpha, destination));
  return JUST(Map(map::kAdd, MapTypes::Exact({&input, &other}), {&input, &other}, destination));
}

Maybe<Tensor> Sub(const Operand& input, const Operand& other, Scalar alpha,
                  Destination destination) {
  CHECK_OR_RETURN(input.dtype() != DType::kBool && other.dtype() != DType::kBool)
      << Error::NotImplementedError() << About(DType::kBool)
      << "bools cannot be subtracted; use ^ or ~, or convert them first";
  if (!alpha.IsTheInteger(1)) {
    JUST(CheckFactor(alpha, ResultDType({&input, &other}), "alpha"));
    return JUST(AddScaled(input, other, Negated(alpha), destination));
  }
  return JUST(Map(map::kSub, MapTypes::Exact({&input, &other}), {&input, &other}, destination));
}

Maybe<Tensor> Mul(const Operand& input, const Operand& other, Destination destination) {
  return JUST(Map(map::kMul, MapTypes::Exact({&input, &other}), {&input, &other}, destination));
}

Maybe<Tensor> Div(const Operand& input, const Operand& other,
                  std::optional<std::string_view> rounding_mode, Destination destination) {
  if (!rounding_mode.has_value())
    return JUST(
        Map(map::kDiv, MapTypes::Floating({&input, &other}), {&input, &other}, destination));
  CHECK_OR_RETURN(rounding_mode == "trunc" || rounding_mode == "floor")
      << Named("rounding_mode") << " must be None, 'trunc' or 'floor', but got '" << *rounding_mode
      << "'";
  return JUST(Divide(rounding_mode == "floor" ? map::kFloorDivide : map::kTruncDivide, input, other,
                     destination));
}

Maybe<Tensor> FloorDivide(const Operand& input, const Operand& other, Destination destination) {
  return JUST(Divide(map::kFloorDivide, input, other, destination));
}

Maybe<Tensor> Remainder(const Operand& input, const Operand& other, Destination destination) {
  return JUST(Divide(map::kRemainder, input, other, destination));
}

Maybe<Tensor> Fmod(const Operand& input, const Operand& other, Destination destination) {
  return JUST(Divide(map::kFmod, input, other, destination));
}

Maybe<Tensor> Pow(const Operand& input, const Operand& exponent, Destination destination) {
  const MapTypes types = MapTypes::Exact({&input, &exponent});
  if (const Scalar* const power = exponent.number()) {
    CHECK_OR_RETURN(!IsIntegerOrBool(types.common) || power->As<double>() >= 0)
        << "Integers to negative integer powers are not allowed, but got " << Given(*power);
    if (Is(*power, 2)) return JUST(Map(map::kMul, types, {&input, &input}, destination));
    if (IsFloat(types.common)) {
      const Operand one = 1;
      if (Is(*power, 0)) return JUST(Map(map::kOne, types, {&input}, destination));
      if (Is(*power, 1)) return JUST(Map(map::kMul, types, {&input, &one}, destination));
      if (Is(*power, -1)) return JUST(Map(map::kDiv, types, {&one, &input}, destination));
      if (Is(*power, 3)) return JUST(Map(map::kCube, types, {&input}, destination));
      if (Is(*power, 0.5)) return JUST(Map(map::kSqrt, types, {&input}, destination));
      if (Is(*power, -0.5)) return JUST(Map(map::kRsqrt, types, {&input}, destination));
    }
  }
  if (!IsIntegerOrBool(types.common) && !JUST(HoldsExactly(RealDType(types.compute), exponent))) {
    const Operand power = JUST(WithinInt64(exponent));
    return JUST(Map(map::kPowInteger, {types.common, PromoteTypes(types.common, DType::kFloat64)},
                    {&input, &power}, destination));
  }
  return JUST(Map(map::kPow, types, {&input, &exponent}, destination));
}

}  // namespace oneflow::functional::impl
