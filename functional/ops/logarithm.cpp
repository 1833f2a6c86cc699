#include <numbers>

#include "functional/common/elementwise.h"
#include "functional/functional.h"

namespace oneflow::functional::impl {
namespace {

// `rate` is the natural logarithm of the base.
Maybe<Tensor> LogOfSum(const Operand& input, const Operand& other, const Operand& rate) {
  return Map(kernels::map::kLogAddExp, MapTypes::Floating({&input, &other}),
             {&input, &other, &rate});
}

}  // namespace

Maybe<Tensor> LogAddExp(const Tensor& input, const Tensor& other) {
  return JUST(LogOfSum(input, other, 1));
}

Maybe<Tensor> LogAddExp2(const Tensor& input, const Tensor& other) {
  return JUST(LogOfSum(input, other, std::numbers::ln2));
}

Maybe<Tensor> XLogY(const Operand& input, const Operand& other, Destination destination) {
  return JUST(MapFloating(kernels::map::kXLogY, input, other, destination));
}

}  // namespace oneflow::functional::impl
