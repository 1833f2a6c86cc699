// The unary ops that need a check or an operand of their own. The generator writes the functors of
// the others, whose entries have the key `unary`.
#include <cmath>

#include "functional/common/elementwise.h"
#include "functional/unary.yaml.h"

namespace oneflow::functional::impl {

namespace map = kernels::map;

Maybe<Tensor> Neg(const Tensor& input, Destination destination) {
  CHECK_OR_RETURN(input.dtype() != DType::kBool)
      << Error::NotImplementedError() << "bools cannot be negated; use ~ to invert a mask"
      << About(input);
  return JUST(UnaryKeepDType(map::kNeg, input, destination));
}

Maybe<Tensor> Abs(const Tensor& input, Destination destination) {
  CHECK_OR_RETURN(destination.target() == nullptr || !IsComplex(input.dtype()))
      << "the size of a complex number is real, so it cannot be taken in place" << About(input);
  return JUST(UnaryKeepDType(map::kAbs, input, destination));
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
  if (decimals == 0) return JUST(UnaryRounding(map::kRound, input, destination));
  CHECK_OR_RETURN(-308 <= decimals && decimals <= 308)
      << Error::ValueError() << Named("decimals") << " must be in [-308, 308], but got "
      << decimals;
  const Operand x = input;
  const Operand up = std::pow(10.0, std::max<int64_t>(decimals, 0));
  const Operand down = std::pow(10.0, std::max<int64_t>(-decimals, 0));
  const MapTypes types =
      IsFloat(x.dtype()) ? MapTypes::Exact({&x, &up, &down}) : MapTypes::Of(x.dtype());
  return JUST(Map(map::kRoundScaled, types, {&x, &up, &down}, destination));
}

Maybe<Tensor> Conj(const Tensor& input) {
  if (!IsComplex(input.dtype())) return input;
  return JUST(UnaryKeepDType(map::kConj, input, {}));
}

Maybe<Tensor> Positive(const Tensor& input) {
  CHECK_OR_RETURN(input.dtype() != DType::kBool)
      << Error::NotImplementedError() << "bools have no sign" << About(input);
  return input;
}

}  // namespace oneflow::functional::impl
