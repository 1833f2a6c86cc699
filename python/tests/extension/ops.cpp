// The functors of ops.yaml.
#include "scale_centered.h"

namespace oneflow::functional::extension::impl {

Maybe<Tensor> ScaleCentered(const Tensor& x, const Tensor& weight) {
  Tensor output = JUST(NewEmpty(x, x.shape()));
  JUST(kernels::ForEachRow(kernels::ScaleCenteredRow(), {{x, weight}, {output}}));
  return output;
}

Maybe<std::array<Tensor, 2>> FusedScaleCenteredGrads(const Tensor& grad, const Tensor& x,
                                                     const Tensor& weight) {
  const Tensor of_x = JUST(NewEmpty(x, x.shape()));
  const Tensor of_weight = JUST(NewEmpty(x, weight.shape()));
  JUST(kernels::ForEachRow(kernels::ScaleCenteredBackwardRow(),
                           {{grad, x, weight}, {of_x}, {of_weight}}));
  return std::array{of_x, of_weight};
}

Maybe<Tensor> Add(const Tensor& a, const Tensor& b) { return functional::Add(a, b, 10); }
Maybe<Tensor> Twice(const Tensor& x) { return Mul(x, 2); }
Maybe<Tensor> Log2(const Tensor& x) { return Floor(JUST(functional::Log2(x))); }
Maybe<std::array<Tensor, 2>> Bounds(const Tensor& x) { return ReduceMinAndMax(x); }

Maybe<Tensor> FindFirstPositive(const Tensor& x) {
  return Reducing(x, JUST(WrapDims(std::nullopt, x.ndim())), false)
      .ReadAs(DType::kFloat64)
      .First(kernels::ReduceFirstPositive, DType::kFloat64);
}

Maybe<Tensor> Power(const Tensor& x, double step, const std::optional<Tensor>& weight) {
  const Tensor power = JUST(Pow(x, step / 3));
  return weight.has_value() ? Mul(power, *weight) : power;
}

}  // namespace oneflow::functional::extension::impl
