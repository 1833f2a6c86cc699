#include "functional/bitwise.yaml.h"

#include <algorithm>
#include "functional/common/elementwise.h"

namespace oneflow::functional::impl {

namespace map = kernels::map;

namespace {

Maybe<MapTypes> BitTypes(const Operand& input, const Operand& other) {
  const MapTypes types = MapTypes::Exact({&input, &other});
  CHECK_OR_RETURN(IsIntegerOrBool(types.common) ||
                  !IsIntegerOrBool(std::max(input.dtype(), other.dtype())))
      << Error::NotImplementedError() << "no integer dtype holds both the " << input.dtype()
      << " of " << Named("input") << " and the " << other.dtype() << " of " << Named("other");
  return types;
}

}  // namespace

#define OF_DEFINE_BINARY(Name, op, types)                                                   \
  Maybe<Tensor> Name(const Operand& input, const Operand& other, Destination destination) { \
    return JUST(Map(map::op, types, {&input, &other}, destination));                        \
  }
OF_DEFINE_BINARY(BitwiseAnd, kAnd, JUST(BitTypes(input, other)))
OF_DEFINE_BINARY(BitwiseOr, kOr, JUST(BitTypes(input, other)))
OF_DEFINE_BINARY(BitwiseXor, kXor, JUST(BitTypes(input, other)))
OF_DEFINE_BINARY(ShiftLeft, kShiftLeft, JUST(BitTypes(input, other)))
OF_DEFINE_BINARY(ShiftRight, kShiftRight, JUST(BitTypes(input, other)))
OF_DEFINE_BINARY(LogicalAnd, kAnd, MapTypes::Of(DType::kBool))
OF_DEFINE_BINARY(LogicalOr, kOr, MapTypes::Of(DType::kBool))
OF_DEFINE_BINARY(LogicalXor, kXor, MapTypes::Of(DType::kBool))
#undef OF_DEFINE_BINARY

Maybe<Tensor> BitwiseNot(const Tensor& input, Destination destination) {
  const Operand x = input;
  return JUST(Map(map::kNot, MapTypes::Of(x.dtype()), {&x}, destination));
}

Maybe<Tensor> LogicalNot(const Tensor& input, Destination destination) {
  const Operand x = input;
  return JUST(Map(map::kNot, MapTypes::Of(DType::kBool), {&x}, destination));
}

}  // namespace oneflow::functional::impl
