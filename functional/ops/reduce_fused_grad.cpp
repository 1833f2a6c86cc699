#include "functional/ops/reduce_fused_grad.h"

#include <cmath>

#include "functional/autograd/formula_helpers.h"
#include "functional/common/fused_map.h"
#include "functional/common/reduction_builder.h"
#include "functional/functional.h"
#include "functional/global/rules.h"
#include "functional/ops/reduce_grad.h"
#include "oneflow/user/kernels/layers/layers.h"
#include "oneflow/user/kernels/reduce/exact/mode.h"
#include "oneflow/user/kernels/scan/cumprod_backward.h"

namespace oneflow::functional {
namespace {

// A GPU has one thread for each line of cumprod's gradient. With fewer and longer lines than these,
// the formula is faster, since it is parallel along a line too.
constexpr int64_t kMinGpuLines = 1024;
constexpr int64_t kMaxSerialGpuLength = 256;

Maybe<Tensor> UnreducedInDoubles(const Tensor& reduced, const Tensor& input, OptionalInt32List dim,
                                 bool keepdim) {
  return InDoubles(JUST(Unreduced(reduced, input.ndim(), dim, keepdim)));
}

// An infinite divisor gives the gradient 0.
Maybe<Tensor> InfiniteIfZero(const Tensor& divisor) {
  return Where(JUST(Equal(divisor, 0)), HUGE_VAL, divisor);
}

// The gradient of var, or of std if its `result` is given.
Maybe<Tensor> DispersionGrad(const Tensor& grad, const Tensor& input, const Tensor* result,
                             OptionalInt32List dim, std::optional<double> correction,
                             bool keepdim) {
  // These reductions would not be the same for any number of ranks.
  if (JUST(kernels::SumsExactly(input.dtype())) || input.numel() == 0)
    return result != nullptr ? StdGrad(grad, input, *result, dim, correction, keepdim)
                             : VarGrad(grad, input, dim, correction, keepdim);
  const double count = std::max(JUST(CountAlong(input.shape(), dim)) - correction.value_or(1), 0.0);
  const Tensor factor = JUST(UnreducedInDoubles(grad, input, dim, keepdim));
  const bool is_wide = input.dtype() == DType::kFloat64;
  // float64 has no wider type for its mean, so a second pass takes out the mean's rounding error.
  const Tensor x =
      is_wide ? JUST(Sub(input, JUST(ReduceMean(input, dim, /*keepdim=*/true)))) : input;
  if (result == nullptr)
    return OF_FUSED_MAP(ScaledDeviation, x,
                        JUST(ReduceMean(x, dim, /*keepdim=*/true, DType::kFloat64)), count / 2,
                        factor);
  if (is_wide) {
    // Unlike a sum of squares, the norm stays in range.
    JUST(SubInPlace(x, JUST(ReduceMean(x, dim, /*keepdim=*/true))));
    const Tensor norm = JUST(VectorNorm(x, 2, dim, /*keepdim=*/true));
    return OF_FUSED_MAP(ScaledDeviation, x, 0, JUST(InfiniteIfZero(norm)),
                        JUST(Div(factor, std::sqrt(count))));
  }
  // A GPU's reducer of moments cannot convert as it reads.
  const Tensor read = x.device().is_cuda() ? JUST(InDoubles(x)) : x;
  const auto [deviation, mean] =
      JUST(ReductionBuilder(read, JUST(WrapDims(dim, x.ndim())), /*keepdim=*/true)
               .ReadAs(DType::kFloat64)
               .With(correction.value_or(1))
               .Both(kernels::Reduction::kDeviation, DType::kFloat64, DType::kFloat64));
  return OF_FUSED_MAP(ScaledDeviation, x, mean, JUST(InfiniteIfZero(deviation)),
                      JUST(Div(factor, count)));
}

Maybe<Tensor> PlusMeanGrad(const Tensor& total, const std::optional<Tensor>& mean_grad,
                           OptionalInt32List dim, bool keepdim) {
  if (!mean_grad.has_value()) return total;
  return AddInPlace(total, JUST(MeanGrad(JUST(Widened(*mean_grad)), total.shape(), dim, keepdim)));
}

}  // namespace

Maybe<Tensor> FusedProdGrad(const Tensor& grad, const Tensor& input, OptionalInt32List dim,
                            bool keepdim) {
  const bool has_zeros = !JUST(IsAllTrue(input));
  const Tensor is_zero = has_zeros ? JUST(Equal(input, 0)) : input;
  const Tensor factors = has_zeros ? JUST(Where(is_zero, 1, input)) : input;
  const Tensor product = JUST(ReduceProd(factors, dim, /*keepdim=*/true, DType::kFloat64));
  // If a product of narrower numbers underflows float64, so do their gradients in their own dtype.
  const double least = input.dtype() == DType::kFloat64 ? std::numeric_limits<double>::min() : 0;
  if (!JUST(IsAllTrue(JUST(
          LogicalAnd(JUST(IsFinite(product)), JUST(GreaterEqual(JUST(Abs(product)), least)))))))
    return ProdGrad(grad, input, dim, keepdim);
  Tensor result = JUST(OF_FUSED_MAP(FactorGrad, factors,
                                    JUST(UnreducedInDoubles(grad, input, dim, keepdim)), product));
  if (!has_zeros) return result;
  // A factor has a gradient only if none of the others is 0.
  const Tensor zeros =
      JUST(ToUInt8(JUST(Minimum(JUST(ReduceSum(is_zero, dim, /*keepdim=*/true)), 2))));
  return MaskedFillInPlace(result, JUST(NotEqual(zeros, is_zero)), 0);
}

Maybe<Tensor> FusedVarGrad(const Tensor& grad, const Tensor& input, OptionalInt32List dim,
                           std::optional<double> correction, bool keepdim,
                           const std::optional<Tensor>& mean_grad) {
  const Tensor x = mean_grad.has_value() ? JUST(Widened(input)) : input;
  return PlusMeanGrad(JUST(DispersionGrad(grad, x, nullptr, dim, correction, keepdim)), mean_grad,
                      dim, keepdim);
}

Maybe<Tensor> FusedStdGrad(const Tensor& grad, const Tensor& input, const Tensor& result,
                           OptionalInt32List dim, std::optional<double> correction, bool keepdim,
                           const std::optional<Tensor>& mean_grad) {
  const Tensor x = mean_grad.has_value() ? JUST(Widened(input)) : input;
  return PlusMeanGrad(JUST(DispersionGrad(grad, x, &result, dim, correction, keepdim)), mean_grad,
                      dim, keepdim);
}

Maybe<Tensor> FusedNormGrad(const Tensor& grad, const Tensor& input, const Tensor& result,
                            double order, OptionalInt32List dim, bool keepdim) {
  if (order == 0 || input.numel() == 0) return Expand(JUST(NewZeros(grad, {})), input.shape());
  if (std::isinf(order)) return NormGrad(grad, input, result, order, dim, keepdim);
  if (order == 1)
    return OF_FUSED_MAP(AbsGrad, JUST(Unreduced(grad, input.ndim(), dim, keepdim)), input);
  const Tensor factor = JUST(UnreducedInDoubles(grad, input, dim, keepdim));
  const bool is_small = order == 3 || order == 4 || order == 5;
  // A float32 norm is precise enough for a small power, unless it has overflowed or underflowed.
  const bool has_norm =
      result.dtype() == DType::kFloat64 ||
      (order != 2 && std::fabs(order - 1) <= 4 && result.dtype() == DType::kFloat32 &&
       result.device().is_cpu() && JUST(IsAllTrue(JUST(IsFinite(result)))) &&
       (is_small ||
        JUST(IsAllTrue(JUST(GreaterEqual(result, std::numeric_limits<float>::min()))))));
  const Tensor norm =
      JUST(has_norm ? UnreducedInDoubles(result, input, dim, keepdim)
                    : VectorNorm(input, order, dim, /*keepdim=*/true, DType::kFloat64));
  if (order == 2)
    return OF_FUSED_MAP(ScaledDeviation, input, 0, JUST(InfiniteIfZero(norm)), factor);
  if (is_small)
    return OF_FUSED_MAP(SmallNormGrad, input, factor, JUST(InfiniteIfZero(norm)), order);
  if (input.dtype() == DType::kFloat32 && result.dtype() == DType::kFloat32 && has_norm)
    return OF_FUSED_MAP(NarrowNormGrad, input, factor, norm, order);
  return OF_FUSED_MAP(NormGrad, input, factor, norm, order);
}

Maybe<Tensor> FusedLogSumExpGrad(const Tensor& grad, const Tensor& input, OptionalInt32List dim,
                                 bool keepdim) {
  if (input.numel() == 0) return ZerosLike(input);
  const Tensor terms = JUST(OF_FUSED_MAP(ExpBelowPeak, JUST(Widened(input)),
                                         JUST(ReduceMax(input, dim, /*keepdim=*/true))));
  const Tensor total = JUST(ReduceSum(terms, dim, /*keepdim=*/true));
  return MulInPlace(
      terms, JUST(Div(JUST(Widened(JUST(Unreduced(grad, input.ndim(), dim, keepdim)))), total)));
}

Maybe<Tensor> FusedSoftmaxGrad(const Tensor& grad, const Tensor& result, Int32List dim) {
  const DimSet dims = JUST(WrapDims(dim, result.ndim()));
  if (result.ndim() == 0 || dims != DimSet().set(result.ndim() - 1))
    return SoftmaxGrad(grad, result, dim);
  const auto rule = [](global::Plan& plan) { global::rules::Rowwise(plan, 1); };
  return JUST(global::RunWithRule(
      "softmax", {}, {result, grad}, rule, [](const TensorTuple& inputs) -> Maybe<TensorTuple> {
        TensorTuple outputs = {JUST(NewEmpty(inputs[0], inputs[0].shape()))};
        JUST(kernels::SoftmaxBackward({inputs, outputs}));
        return outputs;
      }))[0];
}

Maybe<Tensor> FusedLogSoftmaxGrad(const Tensor& grad, const Tensor& result, Int32List dim) {
  const Tensor total =
      JUST(ReduceSum(grad, dim, /*keepdim=*/true, PromoteTypes(grad.dtype(), DType::kFloat32)));
  return OF_FUSED_MAP(LogSoftmaxGrad, grad, result, total);
}

Maybe<Tensor> FusedCumProdGrad(const Tensor& grad, const Tensor& input, int32_t dim) {
  if (input.ndim() == 0 || input.numel() == 0) return grad;
  const int d = JUST(WrapDim(dim, input.ndim()));
  const int64_t length = input.shape()[d];
  if (input.device().is_cuda() && input.numel() / length < kMinGpuLines &&
      length > kMaxSerialGpuLength)
    return CumProdGrad(grad, input, dim);
  const DType dtype = PromoteTypes(PromoteTypes(grad.dtype(), input.dtype()), DType::kFloat32);
  const auto rule = [d](global::Plan& plan) { global::rules::Along(plan, std::optional(d)); };
  return JUST(global::RunWithRule(
      "cumprod", global::FingerprintOf("", d), {grad, input}, rule,
      [&](const TensorTuple& inputs) -> Maybe<TensorTuple> {
        const auto dense = [&](int k) -> Maybe<Tensor> {
          return Contiguous(JUST(ToDType(inputs[k], dtype)));
        };
        const Tensor output = JUST(NewEmpty(inputs[1], inputs[1].shape(), dtype));
        if (output.numel() > 0)
          JUST(kernels::CumProdBackward(JUST(dense(0)), JUST(dense(1)), d, output));
        return TensorTuple{output};
      }))[0];
}

}  // namespace oneflow::functional
