#include "functional/ops/distances_grad.h"

#include <algorithm>

#include "functional/autograd/formula_helpers.h"
#include "functional/functional.h"
#include "functional/ops/reduce_grad.h"

namespace oneflow::functional {

Maybe<OptionalTensors> CDistGrads(const Tensor& grad, const Tensor& x1, const Tensor& x2,
                                  const Tensor& result, double p) {
  if (result.numel() == 0 || x1.numel() == 0) {
    const Tensor of_x1 = JUST(ZerosLike(x1));
    const Tensor of_x2 = JUST(ZerosLike(x2));
    return OptionalTensors{of_x1, of_x2};
  }
  if (x1.dtype() != DType::kFloat64) {
    // The result has been rounded, and may have overflowed.
    const Tensor a = JUST(InDoubles(x1));
    const Tensor b = JUST(InDoubles(x2));
    return CDistGrads(JUST(InDoubles(grad)), a, b, JUST(CDist(a, b, p)), p);
  }
  if (p == 2) {
    // About their center, the products keep the differences between close rows.
    const Tensor center = JUST(ReduceMean(JUST(Detach(x2)), {-2}, /*keepdim=*/true));
    const Tensor a = JUST(Sub(x1, center));
    const Tensor b = JUST(Sub(x2, center));
    const Tensor pulls = JUST(DivOrZero(grad, result));
    const auto of = [](const Tensor& own, const Tensor& weights,
                       const Tensor& others) -> Maybe<Tensor> {
      return Sub(JUST(Mul(own, JUST(ReduceSum(weights, {-1}, /*keepdim=*/true)))),
                 JUST(MatMul(weights, others)));
    };
    const Tensor of_x1 = JUST(of(a, pulls, b));
    const Tensor of_x2 = JUST(of(b, JUST(TransposeMatrices(pulls)), a));
    return OptionalTensors{of_x1, of_x2};
  }
  const int64_t rows = x1.shape()[x1.ndim() - 2];
  const int64_t batch =
      std::max<int64_t>(1, kDifferencesAtOnce / (result.numel() / rows) / x1.shape().back());
  const Tensor others = JUST(Unsqueeze(x2, -3));
  TensorTuple of_x1;
  Tensor of_x2 = JUST(NewZeros(others, {}));
  for (int64_t start = 0; start < rows; start += batch) {
    const auto part = [&](const Tensor& matrices) {
      return Narrow(matrices, -2, start, std::min(batch, rows - start));
    };
    const Tensor gaps = JUST(Sub(JUST(Unsqueeze(JUST(part(x1)), -2)), others));
    const Tensor terms =
        JUST(NormGrad(JUST(part(grad)), gaps, JUST(part(result)), p, {-1}, /*keepdim=*/false));
    of_x1.push_back(JUST(ReduceSum(terms, {-2})));
    of_x2 = JUST(Sub(of_x2, JUST(ReduceSum(terms, {-3}))));
  }
  return OptionalTensors{JUST(Cat(of_x1, -2)), of_x2};
}

}  // namespace oneflow::functional
