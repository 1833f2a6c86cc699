#include "functional/assign.yaml.h"
#include "functional/common/checks.h"
#include "functional/common/memory_overlap.h"
#include "functional/inspect.yaml.h"
#include "oneflow/user/kernels/copy/copy.h"
#include "oneflow/user/kernels/generate/generate.h"

namespace oneflow::functional::impl {

Maybe<Tensor> CopyInPlace(const Tensor& input, const Operand& src, bool non_blocking) {
  if (src.number() != nullptr) return JUST(functional::FillInPlace(input, *src.number()));
  const Tensor& source = *src.tensor();
  JUST(CheckBroadcastsTo(source.shape(), input.shape()));
  if (source.dtype() == input.dtype() && AreSameElements(source, input)) return input;
  JUST(kernels::Copy(JUST(ApartFrom(input, source)), input, non_blocking));
  return input;
}

Maybe<Tensor> FillInPlace(const Tensor& input, Scalar value) {
  JUST(value.CheckFits(input.dtype()));
  JUST(kernels::Fill(value, input));
  return input;
}

Maybe<Tensor> FillFromTensor(const Tensor& input, const Tensor& value) {
  CHECK_EQ_OR_RETURN(value.ndim(), 0) << Error::TypeError() << Named("value")
                                      << " must be a number or a 0-d tensor, but got " << value;
  const Scalar number = JUST(functional::Item(value));
  JUST_MSG(number.CheckFits(input.dtype()), AboutParameter("value"));
  return JUST(functional::FillInPlace(input, number));
}

Maybe<Tensor> ZeroInPlace(const Tensor& input) {
  JUST(kernels::Fill(0, input));
  return input;
}

}  // namespace oneflow::functional::impl
