#include "functional/ops/losses_grad.h"

#include "functional/autograd/formula_helpers.h"
#include "functional/functional.h"

namespace oneflow::functional {

Maybe<Tensor> ClassTargets(const Tensor& target, int64_t classes,
                           const std::optional<Tensor>& weight, double smoothing) {
  const bool has_labels = !IsFloat(target.dtype());
  Tensor targets = JUST(
      ToFloat64(has_labels ? JUST(Equal(target, JUST(Positions({classes}, target)))) : target));
  if (smoothing > 0)
    targets = JUST(Add(smoothing / static_cast<double>(classes), targets, 1 - smoothing));
  if (weight.has_value()) targets = JUST(Mul(targets, *weight));
  return has_labels ? Where(JUST(GreaterEqual(target, 0)), targets, 0) : targets;
}

Maybe<Tensor> RowLossGrad(const Tensor& grad, const Tensor& slopes) {
  return Mul(slopes, JUST(ToDType(grad, slopes.dtype())));
}

// The slopes are the softmax times the row's total target, less the targets.
Maybe<Tensor> SlopesGrad(const Tensor& grad, const Tensor& slopes, const Tensor& target,
                         const std::optional<Tensor>& weight, double smoothing) {
  const Tensor targets = JUST(ClassTargets(target, slopes.shape().back(), weight, smoothing));
  const Tensor shares = JUST(Add(slopes, targets));
  const Tensor mean =
      JUST(DivOrZero(JUST(ReduceSum(JUST(Mul(grad, shares)), {-1}, /*keepdim=*/true)),
                     JUST(ReduceSum(targets, {-1}, /*keepdim=*/true))));
  return Mul(shares, JUST(Sub(grad, mean)));
}

}  // namespace oneflow::functional
