#include "functional/ops/distances_grad.h"

#include <algorithm>

#include "functional/autograd/formula_helpers.h"
#include "functional/functional.h"
#include "functional/ops/reduce_grad.h"
#include "oneflow/core/common/dims.h"
#include "oneflow/core/common/integer_math.h"

namespace oneflow::functional {
namespace {

// For narrower floats. The result has been rounded and may have overflowed, so it is computed
// again, for a part of the rows at a time.
Maybe<OptionalTensors> CDistGradsInDoubles(const Tensor& grad, const Tensor& x1, const Tensor& x2,
                                           double p) {
  const Tensor b = JUST(InDoubles(x2));
  const int64_t rows = x1.shape()[x1.ndim() - 2];
  // Each part makes its own passes over `b`, so it is not much smaller than that.
  const int64_t row_size = std::max(grad.numel(), x1.numel()) / rows;
  const int64_t batch = grad.is_global() || grad.device().is_cuda()
                            ? rows
                            : CeilDiv(std::max(kDifferencesAtOnce, b.numel()), row_size);
  TensorTuple of_x1;
  std::optional<Tensor> of_x2;
  for (int64_t start = 0; start < rows; start += batch) {
    const auto part = [&](const Tensor& matrices) -> Maybe<Tensor> {
      return InDoubles(JUST(Narrow(matrices, -2, start, std::min(batch, rows - start))));
    };
    const Tensor a = JUST(part(x1));
    const OptionalTensors grads = JUST(CDistGrads(JUST(part(grad)), a, b, JUST(CDist(a, b, p)), p));
    of_x1.push_back(JUST(ToDType(JUST(SumToSize(*grads[0], a.shape())), x1.dtype())));
    of_x2 = of_x2.has_value() ? JUST(Add(*of_x2, *grads[1])) : *grads[1];
  }
  const Tensor joined = JUST(Cat(of_x1, -2));
  return OptionalTensors{joined, of_x2};
}

}  // namespace

Maybe<Shrinking> Shrinking::Of(const Tensor& input, double p, int dim, double maxnorm) {
  PerDim<int32_t> others;
  for (int other = 0; other < input.ndim(); ++other) {
    if (other != dim) others.push_back(other);
  }
  const Tensor norms =
      JUST(VectorNorm(input, p, Int32List(others), /*keepdim=*/true, WidestLike(input.dtype())));
  const Tensor is_shrunk = JUST(Greater(norms, maxnorm));
  const Tensor scale = JUST(Where(is_shrunk, JUST(Div(maxnorm, JUST(Add(norms, kMargin)))), 1));
  return Shrinking{others, norms, is_shrunk, scale};
}

Maybe<Tensor> RenormGrad(const Tensor& grad, const Tensor& input, double p, int32_t dim,
                         double maxnorm) {
  if (input.numel() == 0) return grad;
  const Tensor x = JUST(InDoubles(input));
  const Shrinking by = JUST(Shrinking::Of(x, p, JUST(WrapDim(dim, input.ndim())), maxnorm));
  const Tensor of_scale = JUST(ReduceSum(JUST(RealPart(JUST(Mul(grad, JUST(Conj(x)))))),
                                         Int32List(by.dims), /*keepdim=*/true));
  const Tensor of_norms = JUST(
      Where(by.is_shrunk,
            JUST(Mul(JUST(Div(of_scale, JUST(Add(by.norms, Shrinking::kMargin)))), by.scale)), 0));
  return Sub(JUST(Mul(grad, by.scale)),
             JUST(NormGrad(of_norms, x, by.norms, p, Int32List(by.dims), /*keepdim=*/true)));
}

Maybe<OptionalTensors> CDistGrads(const Tensor& grad, const Tensor& x1, const Tensor& x2,
                                  const Tensor& result, double p) {
  if (result.numel() == 0 || x1.numel() == 0) {
    const Tensor of_x1 = JUST(ZerosLike(x1));
    const Tensor of_x2 = JUST(ZerosLike(x2));
    return OptionalTensors{of_x1, of_x2};
  }
  if (x1.dtype() != DType::kFloat64) return CDistGradsInDoubles(grad, x1, x2, p);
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
