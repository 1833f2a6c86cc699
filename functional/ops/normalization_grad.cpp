#include "functional/ops/normalization_grad.h"

#include "functional/autograd/formula_helpers.h"
#include "functional/common/channel_passes.h"
#include "functional/functional.h"

namespace oneflow::functional {

// The engine sums the last two over the samples.
Maybe<OptionalTensors> ChannelNormGrads(const Tensor& grad, const Tensor& mean_grad,
                                        const Tensor& variance_grad, const Tensor& input,
                                        const Tensor& weight, const Tensor& mean,
                                        const Tensor& variance, bool pools_batch, double eps,
                                        std::array<bool, 3> needs, bool is_fused) {
  const auto [total, along] = JUST(CenteredSums(input, grad, mean, pools_batch, is_fused));
  const Tensor gain = JUST(Rsqrt(JUST(Add(variance, eps))));
  const Tensor weight_grad = JUST(Mul(along, gain));
  OptionalTensors grads = {std::nullopt, weight_grad, total};
  if (!needs[0]) return grads;
  // The gradient reaches the input directly, through the mean, and through the variance.
  const Tensor direct = JUST(Mul(gain, weight));
  const auto weighted = [&](const Tensor& sums) -> Maybe<Tensor> {
    return ReduceSum(JUST(Mul(sums, direct)), {2}, /*keepdim=*/true);
  };
  const double count = StatisticSize(input, pools_batch);
  const Tensor shift = JUST(Div(JUST(Sub(mean_grad, JUST(weighted(total)))), count));
  const Tensor spread = JUST(Mul(JUST(Mul(JUST(weighted(along)), gain)), gain));
  const Tensor scale = JUST(Div(JUST(Sub(JUST(Mul(variance_grad, 2)), spread)), count));
  const TensorTuple coefficients = {mean, scale, shift, direct};
  grads[0] = JUST(CenteredAffine(input, grad, coefficients, is_fused));
  return grads;
}

Maybe<OptionalTensors> ChannelAffineGrads(const Tensor& grad, const Tensor& input,
                                          const Tensor& center, const Tensor& scale,
                                          std::array<bool, 4> needs, bool is_fused) {
  OptionalTensors grads(4);
  if (needs[0]) {
    const Tensor zeros = JUST(ZerosLike(scale));
    grads[0] = JUST(ChannelAffine(grad, zeros, scale, zeros));
  }
  if (!needs[1] && !needs[2] && !needs[3]) return grads;
  const auto [total, along] =
      JUST(CenteredSums(input, grad, JUST(InDoubles(center)), /*pools_batch=*/true, is_fused));
  grads[1] = JUST(Neg(JUST(Mul(total, scale))));
  grads[2] = along;
  grads[3] = total;
  return grads;
}

}  // namespace oneflow::functional
