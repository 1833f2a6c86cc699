#include "functional/assign.yaml.h"
#include "functional/operands.h"
#include "oneflow/user/kernels/copy/copy.h"
#include "oneflow/user/kernels/generate/generate.h"

namespace oneflow::functional::impl {

Maybe<Tensor> CopyInPlace(const Tensor& input, const Operand& src, bool /*non_blocking*/) {
  if (src.number() != nullptr) return JUST(functional::FillInPlace(input, *src.number()));
  const Tensor& source = *src.tensor();
  JUST(CheckBroadcastsTo(source.shape(), input.shape()));
  if (source.dtype() == input.dtype() && AreSameElements(source, input)) return input;
  JUST(kernels::Copy(JUST(ApartFrom(input, source)), input));
  return input;
}

Maybe<Tensor> FillInPlace(const Tensor& input, Scalar value) {
  JUST(value.CheckFits(input.dtype()));
  JUST(kernels::Fill(value, input));
  return input;
}

Maybe<Tensor> ZeroInPlace(const Tensor& input) {
  JUST(kernels::Fill(0, input));
  return input;
}

}  // namespace oneflow::functional::impl
