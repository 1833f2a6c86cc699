#include "functional/common/elementwise.h"
#include "functional/common/type_promotion.h"
#include "functional/functional.h"

namespace oneflow::functional::impl {
namespace {

Maybe<Tensor> MapIntegers(const kernels::MapOp& op, const Operand& input, const Operand& other,
                          Destination destination) {
  const DType dtype = ResultDType({&input, &other});
  CHECK_OR_RETURN(CategoryOf(dtype) == DTypeCategory::kInteger)
      << Error::NotImplementedError() << Named("input") << " and " << Named("other")
      << " must be integers, but got " << input.dtype() << " and " << other.dtype();
  return Map(op, {dtype, dtype == DType::kUInt64 ? dtype : DType::kInt64}, {&input, &other},
             destination);
}

}  // namespace

Maybe<Tensor> Gcd(const Tensor& input, const Tensor& other, Destination destination) {
  return JUST(MapIntegers(kernels::map::kGcd, input, other, destination));
}

Maybe<Tensor> Lcm(const Tensor& input, const Tensor& other, Destination destination) {
  return JUST(MapIntegers(kernels::map::kLcm, input, other, destination));
}

}  // namespace oneflow::functional::impl
