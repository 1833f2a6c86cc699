#include "functional/autograd/formula_helpers.h"
#include "functional/common/checks.h"
#include "functional/functional.h"

namespace oneflow::functional::impl {

Maybe<Tensor> Diff(const Tensor& input, int64_t n, int32_t dim,
                   const std::optional<Tensor>& prepend, const std::optional<Tensor>& append) {
  JUST(CheckRank(input, "input", 1));
  const int d = JUST(WrapDim(dim, input.ndim()));
  CHECK_GE_OR_RETURN(n, 0) << Named("n") << " must not be negative, but got " << n;
  if (n == 0) return JUST(functional::Clone(input));
  TensorTuple parts = {input};
  if (prepend.has_value()) parts.insert(parts.begin(), *prepend);
  if (append.has_value()) parts.push_back(*append);
  Tensor values = parts.size() == 1 ? input
                                    : JUST_MSG(functional::Cat(parts, d),
                                               Named("prepend") << " and " << Named("append")
                                                                << " must fit " << Named("input"));
  const DType dtype = values.dtype();
  const int64_t length = std::max<int64_t>(values.shape()[d] - n, 0);
  if (length == 0 || values.numel() == 0)
    return JUST(functional::Clone(JUST(functional::Narrow(values, d, 0, length))));
  if (n > 1 && IsFloat(dtype)) values = JUST(Widened(values));
  while (values.shape()[d] > length) {
    const Tensor later = JUST(functional::Narrow(values, d, 1, values.shape()[d] - 1));
    const Tensor earlier = JUST(functional::Narrow(values, d, 0, values.shape()[d] - 1));
    values = JUST(dtype == DType::kBool ? functional::NotEqual(later, earlier)
                                        : functional::Sub(later, earlier));
  }
  return JUST(functional::ToDType(values, dtype));
}

Maybe<Tensor> Trace(const Tensor& input) {
  JUST(CheckRank(input, "input", 2, 2));
  return JUST(functional::ReduceSum(JUST(functional::Diagonal(input))));
}

}  // namespace oneflow::functional::impl
