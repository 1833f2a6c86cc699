#include "functional/ops/losses_grad.h"

#include "functional/autograd/formula_helpers.h"
#include "functional/functional.h"

namespace oneflow::functional {

Maybe<Tensor> ClassTargets(const Tensor& target, int64_t classes,
                           const std::optional<Tensor>& weight, double smoothing, DType dtype) {
  const bool has_labels = !IsFloat(target.dtype());
  Tensor targets = JUST(ToDType(
      has_labels ? JUST(Equal(target, JUST(Positions({classes}, target)))) : target, dtype));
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
  const Tensor targets =
      JUST(ClassTargets(target, slopes.shape().back(), weight, smoothing, DType::kFloat64));
  const Tensor shares = JUST(Add(slopes, targets));
  const Tensor mean =
      JUST(DivOrZero(JUST(ReduceSum(JUST(Mul(grad, shares)), {-1}, /*keepdim=*/true)),
                     JUST(ReduceSum(targets, {-1}, /*keepdim=*/true))));
  return Mul(shares, JUST(Sub(grad, mean)));
}

Maybe<OptionalTensors> TargetGrads(const Tensor& grad, const std::optional<Tensor>& slopes_grad,
                                   const Tensor& scores, const Tensor& target,
                                   const std::optional<Tensor>& weight, double smoothing,
                                   std::array<bool, 2> needs) {
  const Tensor logs = JUST(LogSoftmax(JUST(Widened(scores)), {-1}));
  // The gradient of ClassTargets.
  Tensor of_targets = JUST(Mul(logs, JUST(ToDType(JUST(Neg(grad)), logs.dtype()))));
  if (slopes_grad.has_value()) {
    const Tensor mean = JUST(ReduceSum(JUST(Mul(*slopes_grad, JUST(Exp(logs)))), {-1}, true));
    of_targets = JUST(Add(of_targets, JUST(Sub(mean, *slopes_grad))));
  }
  OptionalTensors grads(2);
  if (needs[0])
    grads[0] =
        JUST(weight.has_value() ? Mul(of_targets, JUST(Mul(JUST(Widened(*weight)), 1 - smoothing)))
                                : Mul(of_targets, 1 - smoothing));
  if (needs[1]) {
    const Tensor shares =
        JUST(ClassTargets(target, scores.shape().back(), std::nullopt, smoothing, logs.dtype()));
    // A class with no share adds nothing, even if its score is masked with an infinity.
    const Tensor is_masked = JUST(LogicalAnd(JUST(Equal(shares, 0)), JUST(IsInf(logs))));
    grads[1] = JUST(Mul(JUST(Where(is_masked, 0, of_targets)), shares));
  }
  return grads;
}

}  // namespace oneflow::functional
