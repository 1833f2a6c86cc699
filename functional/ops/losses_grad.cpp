#include "functional/ops/losses_grad.h"

#include "functional/autograd/formula_helpers.h"
#include "functional/common/line_batches.h"
#include "functional/functional.h"
#include "oneflow/user/kernels/layers/layers.h"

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
  TensorTuple operands = {scores, grad, target};
  if (slopes_grad.has_value()) operands.push_back(*slopes_grad);
  const auto of_rows = [&](TensorSpan rows) -> Maybe<TensorTuple> {
    const Tensor logs = JUST(LogSoftmax(JUST(Widened(rows[0])), {-1}));
    // The gradient of ClassTargets.
    Tensor of_targets = JUST(Mul(logs, JUST(ToDType(JUST(Neg(rows[1])), logs.dtype()))));
    if (slopes_grad.has_value()) {
      const Tensor mean = JUST(ReduceSum(JUST(Mul(rows[3], JUST(Exp(logs)))), {-1}, true));
      of_targets = JUST(Add(of_targets, JUST(Sub(mean, rows[3]))));
    }
    TensorTuple found;
    if (needs[0])
      found.push_back(JUST(weight.has_value()
                               ? Mul(of_targets, JUST(Mul(JUST(Widened(*weight)), 1 - smoothing)))
                               : Mul(of_targets, 1 - smoothing)));
    if (needs[1]) {
      const Tensor shares =
          JUST(ClassTargets(rows[2], scores.shape().back(), std::nullopt, smoothing, logs.dtype()));
      // A class with no share adds nothing, even if its score is masked with an infinity.
      const Tensor is_masked = JUST(LogicalAnd(JUST(Equal(shares, 0)), JUST(IsInf(logs))));
      found.push_back(JUST(Mul(JUST(Where(is_masked, 0, of_targets)), shares)));
    }
    return found;
  };
  const TensorTuple found = JUST(InBatches(operands, scores.ndim() - 1, of_rows));
  OptionalTensors grads(2);
  if (needs[0]) grads[0] = found.front();
  if (needs[1]) grads[1] = found.back();
  return grads;
}

Maybe<OptionalTensors> FusedTargetGrads(const Tensor& grad, const Tensor& scores,
                                        const Tensor& target, const std::optional<Tensor>& weight,
                                        double smoothing, std::array<bool, 2> needs) {
  const auto is_narrow = [](const Tensor& x) {
    return IsFloat(x.dtype()) && SizeOf(x.dtype()) <= 4;
  };
  if (scores.is_global() || scores.numel() == 0 || !is_narrow(scores) || !is_narrow(target) ||
      !is_narrow(weight.value_or(scores)))
    return TargetGrads(grad, std::nullopt, scores, target, weight, smoothing, needs);
  const Tensor weights = weight.has_value() ? *weight : JUST(NewOnes(scores, {}));
  kernels::RowCall call{{scores, weights, target}};
  OptionalTensors grads(2);
  grads[0] = call.outputs.emplace_back(JUST(NewEmpty(target, target.shape())));
  if (needs[1]) grads[1] = call.column_sums.emplace_back(JUST(NewEmpty(*weight, weight->shape())));
  JUST(kernels::TargetBackward(call, JUST(Contiguous(JUST(InDoubles(grad)))), smoothing));
  return grads;
}

}  // namespace oneflow::functional
