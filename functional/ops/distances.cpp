#include "functional/autograd/formula_helpers.h"
#include "functional/common/checks.h"
#include "functional/common/elementwise.h"
#include "functional/common/type_promotion.h"
#include "functional/functional.h"
#include "oneflow/core/common/dims.h"

namespace oneflow::functional::impl {

Maybe<Tensor> Dist(const Tensor& input, const Tensor& other, double p) {
  const Operand a = input;
  const Operand b = other;
  const DType dtype = ResultDType({&a, &b});
  JUST(CheckFloatOrComplex(dtype));
  const Tensor gaps =
      JUST(functional::Sub(JUST(Widened(JUST(functional::ToDType(input, dtype)))), other));
  return JUST(functional::ToDType(JUST(functional::VectorNorm(gaps, p)), RealDType(dtype)));
}

Maybe<Tensor> Renorm(const Tensor& input, double p, int32_t dim, double maxnorm,
                     Destination destination) {
  JUST(CheckRank(input, "input", 2));
  JUST(CheckFloatOrComplex(input.dtype()));
  CHECK_GT_OR_RETURN(p, 0) << Named("p") << " must be positive, but got " << p;
  CHECK_GE_OR_RETURN(maxnorm, 0) << Named("maxnorm") << " must not be negative, but got "
                                 << maxnorm;
  const int d = JUST(WrapDim(dim, input.ndim()));
  if (input.numel() == 0) return JUST(Unchanged(input, destination));
  PerDim<int32_t> others;
  for (int other = 0; other < input.ndim(); ++other) {
    if (other != d) others.push_back(other);
  }
  const Tensor values = JUST(InDoubles(JUST(KeptFromWrite(input, destination))));
  const Tensor norms = JUST(functional::VectorNorm(values, p, Int32List(others), /*keepdim=*/true));
  // PyTorch adds this to each norm that it divides by.
  constexpr double kMargin = 1e-7;
  const Tensor shrink = JUST(functional::Div(maxnorm, JUST(functional::Add(norms, kMargin))));
  const Tensor scale =
      JUST(functional::Where(JUST(functional::Greater(norms, maxnorm)), shrink, 1));
  return JUST(Delivered(
      JUST(functional::ToDType(JUST(functional::Mul(values, scale)), input.dtype())), destination));
}

}  // namespace oneflow::functional::impl
