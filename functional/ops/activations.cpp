#include "functional/activations.yaml.h"
#include "functional/common/checks.h"
#include "functional/common/fused_map.h"
#include "functional/selection.yaml.h"

namespace oneflow::functional::impl {

Maybe<Tensor> Silu(const Tensor& input) {
  JUST(CheckFloat(input.dtype()));
  return JUST(OF_FUSED_MAP(Silu, input));
}

Maybe<Tensor> Mish(const Tensor& input) {
  JUST(CheckFloat(input.dtype()));
  return JUST(OF_FUSED_MAP(Mish, input));
}

Maybe<Tensor> Softplus(const Tensor& input, double beta, double threshold) {
  JUST(CheckFloat(input.dtype()));
  return JUST(OF_FUSED_MAP(Softplus, input, beta, threshold));
}

Maybe<Tensor> Elu(const Tensor& input, double gain, double alpha) {
  JUST(CheckFloat(input.dtype()));
  return JUST(OF_FUSED_MAP(Elu, input, gain, alpha));
}

Maybe<Tensor> LeakyRelu(const Tensor& input, double negative_slope) {
  JUST(CheckFloat(input.dtype()));
  return JUST(OF_FUSED_MAP(LeakWhereNegative, input, input, negative_slope));
}

Maybe<Tensor> HardSwish(const Tensor& input) {
  JUST(CheckFloat(input.dtype()));
  return JUST(OF_FUSED_MAP(HardSwish, input));
}

Maybe<Tensor> HardTanh(const Tensor& input, Scalar min_val, Scalar max_val) {
  CHECK_OR_RETURN(!(min_val.As<double>() > max_val.As<double>()))
      << Error::ValueError() << Named("min_val") << " cannot be greater than " << Named("max_val")
      << ", but got " << min_val << " and " << max_val;
  return JUST(functional::Clamp(input, min_val, max_val));
}

Maybe<Tensor> LogisticLoss(const Tensor& input, const Tensor& target) {
  JUST(CheckFloat(input.dtype()));
  JUST(CheckOrdered(target.dtype()));
  return JUST(OF_FUSED_MAP(LogisticLoss, input, target));
}

Maybe<Tensor> Huber(const Tensor& input, const Tensor& target, double delta) {
  JUST(CheckFloat(input.dtype()));
  JUST(CheckOrdered(target.dtype()));
  CHECK_OR_RETURN(delta > 0) << Named("delta") << " must be positive, but got " << delta;
  return JUST(OF_FUSED_MAP(Huber, input, target, delta));
}

}  // namespace oneflow::functional::impl
