#include "functional/common/checks.h"
#include "functional/common/elementwise.h"
#include "functional/common/type_promotion.h"
#include "functional/functional.h"

namespace oneflow::functional::impl {
namespace {

Maybe<Tensor> AddCombined(const kernels::MapOp& op, const Operand& input, const Operand& tensor1,
                          const Operand& tensor2, const Scalar& value, Destination destination) {
  const Operand factor = value;
  const DType dtype = ResultDType({&input, &tensor1, &tensor2});
  JUST(CheckFactor(value, dtype, "value"));
  MapTypes types = MapTypes::Exact({&input, &tensor1, &tensor2, &factor});
  if (CategoryOf(dtype) == DTypeCategory::kInteger) types.compute = DType::kInt64;
  return Map(op, types, {&input, &tensor1, &tensor2, &factor}, destination);
}

}  // namespace

Maybe<Tensor> Lerp(const Tensor& input, const Tensor& end, const Operand& weight,
                   Destination destination) {
  CHECK_OR_RETURN(!IsIntegerOrBool(input.dtype()))
      << Error::NotImplementedError() << Named("input")
      << " must be floating-point or complex, but got " << input.dtype();
  if (input.ndim() > 0 && end.ndim() > 0) JUST(CheckSameDType(input, end, "end"));
  const Operand from = input;
  const Operand to = end;
  return JUST(Map(kernels::map::kLerp, MapTypes::Exact({&from, &to, &weight}),
                  {&from, &to, &weight}, destination));
}

Maybe<Tensor> AddCMul(const Tensor& input, const Tensor& tensor1, const Tensor& tensor2,
                      Scalar value, Destination destination) {
  return JUST(AddCombined(kernels::map::kAddCMul, input, tensor1, tensor2, value, destination));
}

Maybe<Tensor> AddCDiv(const Tensor& input, const Tensor& tensor1, const Tensor& tensor2,
                      Scalar value, Destination destination) {
  CHECK_OR_RETURN(!IsIntegerOrBool(tensor1.dtype()) || !IsIntegerOrBool(tensor2.dtype()))
      << Named("tensor1") << " and " << Named("tensor2")
      << " cannot both be integers; convert one to a float";
  return JUST(AddCombined(kernels::map::kAddCDiv, input, tensor1, tensor2, value, destination));
}

Maybe<Tensor> ReverseSub(const Tensor& input, const Operand& other, Scalar alpha) {
  return JUST(functional::Sub(other, input, alpha));
}

}  // namespace oneflow::functional::impl
