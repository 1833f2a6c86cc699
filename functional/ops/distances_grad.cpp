#include "functional/ops/distances_grad.h"

#include <algorithm>
#include <limits>

#include "functional/autograd/formula_helpers.h"
#include "functional/common/matrices.h"
#include "functional/functional.h"
#include "functional/ops/reduce_grad.h"
#include "oneflow/core/common/dims.h"
#include "oneflow/core/common/integer_math.h"

namespace oneflow::functional {
namespace {

// Whether the distances have float32's whole precision, which they lose at the ends of its range.
Maybe<bool> AreNormalFloats(const Tensor& distances) {
  if (distances.dtype() != DType::kFloat32 || !distances.device().is_cpu()) return false;
  const Tensor values = JUST(Detach(distances));
  return JUST(HasFiniteSum(values)) &&
         JUST(
             IsAllTrue(JUST(LogicalOr(JUST(GreaterEqual(values, std::numeric_limits<float>::min())),
                                      JUST(Equal(values, 0))))));
}

// Whether no distance is so much longer than another that one center for all the rows would cost a
// float32 gradient any digits.
Maybe<bool> CanShareACenter(const Tensor& distances) {
  if (distances.dtype() != DType::kFloat32 || !distances.device().is_cpu()) return false;
  const auto [least, most] = JUST(ReduceMinAndMax(JUST(Detach(distances))));
  return IsAllTrue(JUST(Less(JUST(Mul(most, 0x1p-20)), least)));
}

// Returns how many rows of `x1` to compute on at a time, in float64. Each part makes its own passes
// over `x2`, so it is not much smaller than that.
int64_t RowsAtOnce(const Tensor& grad, const Tensor& x1, const Tensor& x2) {
  const int64_t rows = RowCount(x1);
  if (grad.is_global() || grad.device().is_cuda() || x1.dtype() == DType::kFloat64) return rows;
  return CeilDiv(std::max(kDifferencesAtOnce, x2.numel()),
                 std::max(grad.numel(), x1.numel()) / rows);
}

Maybe<Tensor> RowsInDoubles(const Tensor& matrices, int64_t start, int64_t most) {
  return InDoubles(JUST(Narrow(matrices, -2, start, std::min(most, RowCount(matrices) - start))));
}

Maybe<Tensor> AddedTo(const std::optional<Tensor>& total, const Tensor& term) {
  return total.has_value() ? Add(*total, term) : term;
}

// About their center, the products keep the differences between close rows.
Maybe<OptionalTensors> EuclideanGrads(const Tensor& grad, const Tensor& x1, const Tensor& x2,
                                      const Tensor& result) {
  const bool is_precise = x1.dtype() == DType::kFloat64 || JUST(AreNormalFloats(result));
  const Tensor center = JUST(ReduceMean(JUST(Detach(x2)), {-2}, /*keepdim=*/true, DType::kFloat64));
  const Tensor b = JUST(Sub(x2, center));
  const int64_t batch = RowsAtOnce(grad, x1, x2);
  TensorTuple of_x1;
  std::optional<Tensor> pulled;
  std::optional<Tensor> column_totals;
  for (int64_t start = 0; start < RowCount(x1); start += batch) {
    const Tensor rows = JUST(Narrow(x1, -2, start, std::min(batch, RowCount(x1) - start)));
    const Tensor distances = JUST(is_precise ? RowsInDoubles(result, start, batch)
                                             : CDist(JUST(InDoubles(rows)), JUST(InDoubles(x2))));
    const Tensor pulls =
        JUST(DivOrZero(JUST(Neg(JUST(RowsInDoubles(grad, start, batch)))), distances));
    const Tensor a = JUST(Sub(rows, center));
    const Tensor own = JUST(AddCMulInPlace(
        JUST(MatMul(pulls, b)), a, JUST(Neg(JUST(ReduceSum(pulls, {-1}, /*keepdim=*/true))))));
    of_x1.push_back(JUST(ToDType(JUST(SumToSize(own, rows.shape())), x1.dtype())));
    const Tensor turned = JUST(TransposeMatrices(pulls));
    pulled = JUST(AddedTo(pulled, JUST(MatMul(turned, a))));
    column_totals = JUST(AddedTo(column_totals, JUST(ReduceSum(turned, {-1}, /*keepdim=*/true))));
  }
  const Tensor joined = JUST(Cat(of_x1, -2));
  const Tensor of_x2 = JUST(AddCMul(*pulled, b, JUST(Neg(*column_totals))));
  return OptionalTensors{joined, of_x2};
}

// For narrower floats. The result has been rounded and may have overflowed, so it is computed
// again.
Maybe<OptionalTensors> CDistGradsInDoubles(const Tensor& grad, const Tensor& x1, const Tensor& x2,
                                           double p) {
  const Tensor b = JUST(InDoubles(x2));
  const int64_t batch = RowsAtOnce(grad, x1, x2);
  TensorTuple of_x1;
  std::optional<Tensor> of_x2;
  for (int64_t start = 0; start < RowCount(x1); start += batch) {
    const Tensor a = JUST(RowsInDoubles(x1, start, batch));
    const OptionalTensors grads =
        JUST(CDistGrads(JUST(RowsInDoubles(grad, start, batch)), a, b, JUST(CDist(a, b, p)), p));
    of_x1.push_back(JUST(ToDType(JUST(SumToSize(*grads[0], a.shape())), x1.dtype())));
    of_x2 = JUST(AddedTo(of_x2, *grads[1]));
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
  if (p == 2 && x1.ndim() == 2 && x2.ndim() > 2 && JUST(CanShareACenter(result))) {
    // The matrices of `x2` are then just more rows.
    const auto side_by_side = [](const Tensor& matrices) -> Maybe<Tensor> {
      return Flatten(JUST(MoveDim(matrices, {-2}, {0})), 1);
    };
    OptionalTensors grads = JUST(CDistGrads(JUST(side_by_side(grad)), x1, JUST(Flatten(x2, 0, -2)),
                                            JUST(side_by_side(result)), p));
    grads[1] = JUST(Reshape(*grads[1], x2.shape()));
    return grads;
  }
  if (p == 2) return EuclideanGrads(grad, x1, x2, result);
  if (x1.dtype() != DType::kFloat64) return CDistGradsInDoubles(grad, x1, x2, p);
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
