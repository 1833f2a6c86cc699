#include "functional/ops/layers_grad.h"

#include <numbers>
#include <numeric>

#include "functional/autograd/formula_helpers.h"
#include "functional/common/fused_map.h"
#include "functional/functional.h"
#include "functional/global/rules.h"
#include "oneflow/user/kernels/elementwise/ops/activations.h"
#include "oneflow/user/kernels/layers/layers.h"
#include "oneflow/user/kernels/reduce/exact/mode.h"

namespace oneflow::functional {
namespace {

PerDim<int32_t> LastDims(int count) {
  PerDim<int32_t> dims(count);
  std::iota(dims.begin(), dims.end(), -count);
  return dims;
}

}  // namespace

// Both forms are x * P(x), whose slope is P(x) + x * P'(x).
Maybe<Tensor> GeluGrad(const Tensor& grad, const Tensor& input, std::string_view approximate) {
  const Tensor x = JUST(Clamp(JUST(InDoubles(input)), -kernels::ops::kMaxTailDistance,
                              kernels::ops::kMaxTailDistance));
  const Tensor square = JUST(Square(x));
  const auto slope = [&]() -> Maybe<Tensor> {
    if (approximate == "none") {
      const Tensor twice_share = JUST(Erfc(JUST(Mul(x, -1 / std::numbers::sqrt2))));
      const Tensor bell = JUST(Exp(JUST(Mul(square, -0.5))));
      return Add(JUST(Mul(twice_share, 0.5)), JUST(Mul(x, bell)),
                 std::numbers::inv_sqrtpi / std::numbers::sqrt2);
    }
    using kernels::ops::kGeluCubic, kernels::ops::kGeluLinear;
    const Tensor log_odds = JUST(Mul(x, JUST(Add(kGeluLinear, square, kGeluCubic))));
    const Tensor steepness = JUST(Mul(x, JUST(Add(kGeluLinear, square, 3 * kGeluCubic))));
    return Mul(JUST(Sigmoid(log_odds)),
               JUST(Add(JUST(Mul(steepness, JUST(Sigmoid(JUST(Neg(log_odds)))))), 1)));
  };
  return Mul(grad, JUST(slope()));
}

Maybe<Tensor> FusedGeluGrad(const Tensor& grad, const Tensor& input, std::string_view approximate) {
  return approximate == "none" ? OF_FUSED_MAP(GeluGrad, grad, input)
                               : OF_FUSED_MAP(GeluTanhGrad, grad, input);
}

bool IsSplitWithinRows(const Tensor& tensor, int ndim) {
  return tensor.is_global() && tensor.global().layout.sbp.is_split() &&
         tensor.global().layout.sbp.dim() >= tensor.ndim() - ndim;
}

Maybe<std::array<Tensor, 2>> Standardized(const Tensor& input, int ndim, double eps, bool centers) {
  const PerDim<int32_t> dims = LastDims(ndim);
  Tensor distances = JUST(InDoubles(input));
  // The second pass takes out the error that rounding the mean has left.
  for (int pass = 0; centers && pass < 2; ++pass)
    distances = JUST(Sub(distances, JUST(ReduceMean(distances, dims, /*keepdim=*/true))));
  const Tensor gain = JUST(
      Rsqrt(JUST(Add(JUST(ReduceMean(JUST(Square(distances)), dims, /*keepdim=*/true)), eps))));
  const Tensor standardized = JUST(Mul(distances, gain));
  return std::array{standardized, gain};
}

double RmsEpsilon(std::optional<double> eps, DType dtype) {
  return eps.value_or(dtype == DType::kFloat64 ? 0x1p-52 : 0x1p-23);
}

namespace {

// The engine sums the last two over the rows.
Maybe<OptionalTensors> RowNormGrads(const Tensor& grad, const Tensor& input,
                                    Int64List normalized_shape, const std::optional<Tensor>& weight,
                                    double eps, std::array<bool, 3> needs, bool centers) {
  const auto ndim = static_cast<int>(normalized_shape.size());
  const auto [standardized, gain] = JUST(Standardized(input, ndim, eps, centers));
  const Tensor wide = JUST(InDoubles(grad));
  OptionalTensors grads = {std::nullopt, std::nullopt, wide};
  if (needs[1]) grads[1] = JUST(Mul(wide, standardized));
  if (!needs[0]) return grads;
  const auto mean = [dims = LastDims(ndim)](const Tensor& rows) {
    return ReduceMean(rows, dims, /*keepdim=*/true);
  };
  const Tensor weighted = weight.has_value() ? JUST(Mul(wide, *weight)) : wide;
  const Tensor along = JUST(Mul(standardized, JUST(mean(JUST(Mul(weighted, standardized))))));
  const Tensor centered = centers ? JUST(Sub(weighted, JUST(mean(weighted)))) : weighted;
  grads[0] = JUST(Mul(JUST(Sub(centered, along)), gain));
  return grads;
}

Maybe<OptionalTensors> FusedRowNormGrads(const Tensor& grad, const Tensor& input,
                                         Int64List normalized_shape,
                                         const std::optional<Tensor>& weight, double eps,
                                         std::array<bool, 3> needs, bool centers) {
  const auto ndim = static_cast<int>(normalized_shape.size());
  if (IsSplitWithinRows(input, ndim) || JUST(kernels::SumsExactly(input.dtype())))
    return RowNormGrads(grad, input, normalized_shape, weight, eps, needs, centers);
  const bool has_sums = needs[1] || needs[2];
  const Tensor factors = weight.has_value() ? *weight : JUST(NewOnes(input, {}));
  const auto rule = [ndim](global::Plan& plan) { global::rules::Rowwise(plan, ndim); };
  const TensorTuple grads = JUST(global::RunWithRule(
      centers ? "layer_norm" : "rms_norm", global::FingerprintOf("grad", ndim, eps, has_sums),
      {input, grad, factors}, rule, [&](const TensorTuple& pieces) -> Maybe<TensorTuple> {
        kernels::RowCall call{.inputs = pieces, .ndim = ndim};
        call.outputs.push_back(JUST(NewEmpty(pieces[0], pieces[0].shape())));
        while (has_sums && call.column_sums.size() < 2)
          call.column_sums.push_back(JUST(NewEmpty(pieces[0], normalized_shape, DType::kFloat64)));
        JUST(kernels::LayerNormBackward(call, eps, centers));
        call.outputs.insert(call.outputs.end(), call.column_sums.begin(), call.column_sums.end());
        return call.outputs;
      }));
  return OptionalTensors(grads.begin(), grads.end());
}

}  // namespace

Maybe<OptionalTensors> LayerNormGrads(const Tensor& grad, const Tensor& input,
                                      Int64List normalized_shape,
                                      const std::optional<Tensor>& weight, double eps,
                                      std::array<bool, 3> needs) {
  return RowNormGrads(grad, input, normalized_shape, weight, eps, needs, /*centers=*/true);
}

Maybe<OptionalTensors> FusedLayerNormGrads(const Tensor& grad, const Tensor& input,
                                           Int64List normalized_shape,
                                           const std::optional<Tensor>& weight, double eps,
                                           std::array<bool, 3> needs) {
  return FusedRowNormGrads(grad, input, normalized_shape, weight, eps, needs, /*centers=*/true);
}

Maybe<OptionalTensors> RmsNormGrads(const Tensor& grad, const Tensor& input,
                                    Int64List normalized_shape, const std::optional<Tensor>& weight,
                                    std::optional<double> eps, std::array<bool, 2> needs,
                                    bool is_fused) {
  return (is_fused ? FusedRowNormGrads : RowNormGrads)(
      grad, input, normalized_shape, weight, RmsEpsilon(eps, input.dtype()),
      {needs[0], needs[1], false}, /*centers=*/false);
}

}  // namespace oneflow::functional
