#include <cmath>

#include "functional/autograd/formula_helpers.h"
#include "functional/autograd/history.h"
#include "functional/common/checks.h"
#include "functional/common/index_selection.h"
#include "functional/functional.h"
#include "functional/ops/losses_grad.h"
#include "oneflow/core/autograd/mode.h"
#include "oneflow/user/kernels/layers/layers.h"

namespace oneflow::functional::impl {
namespace {

Maybe<void> CheckReduction(std::string_view reduction) {
  CHECK_OR_RETURN(reduction == "mean" || reduction == "sum" || reduction == "none")
      << Error::ValueError() << Named("reduction") << " must be 'mean', 'sum' or 'none', but got '"
      << reduction << "'";
  return Ok();
}

Maybe<Tensor> Reduced(const Tensor& losses, std::string_view reduction) {
  if (reduction == "none") return losses;
  return reduction == "sum" ? functional::ReduceSum(losses) : functional::ReduceMean(losses);
}

// Returns the loss of each row in float64. The arguments are those of RowCrossEntropy.
Maybe<Tensor> RowLosses(const Tensor& scores, const Tensor& target,
                        const std::optional<Tensor>& weight, double smoothing) {
  const bool keeps_slopes = autograd::IsRecording() && autograd::RequiresGrad(scores);
  return JUST(functional::RowCrossEntropy(scores, target, weight, smoothing, keeps_slopes))[0];
}

Maybe<Tensor> AgainstLabels(const Tensor& input, int32_t dim, const Tensor& target,
                            const std::optional<Tensor>& weight, int64_t ignore_index,
                            std::string_view reduction, double smoothing) {
  const Tensor counts = JUST(functional::NotEqual(target, ignore_index));
  const Tensor labels = JUST(functional::Where(counts, JUST(SaturatedToInt64(target)), 0));
  JUST_MSG(functional::Gather(JUST(functional::Detach(input)), dim,
                              JUST(functional::Unsqueeze(labels, dim))),
           Named("target") << " must hold labels of " << input.shape()[dim] << " classes");
  const Tensor marked =
      JUST(functional::Unsqueeze(JUST(functional::Where(counts, labels, -1)), -1));
  const Tensor losses = JUST(functional::Squeeze(
      JUST(RowLosses(JUST(functional::MoveDim(input, {dim}, {-1})), marked, weight, smoothing)),
      {-1}));
  if (reduction != "mean") return Reduced(losses, reduction);
  const Tensor weights =
      weight.has_value()
          ? JUST(functional::Where(
                counts, JUST(functional::GetItem(JUST(InDoubles(*weight)), {labels})), 0))
          : counts;
  // If no row counts, the division has an infinite gradient, which must not reach the scores.
  return functional::Div(JUST(functional::ReduceSum(JUST(functional::Where(counts, losses, 0)))),
                         JUST(functional::ReduceSum(weights)));
}

Maybe<Tensor> AgainstProbabilities(const Tensor& input, int32_t dim, const Tensor& target,
                                   const std::optional<Tensor>& weight, std::string_view reduction,
                                   double smoothing) {
  const Tensor scores = JUST(functional::MoveDim(input, {dim}, {-1}));
  const Tensor losses =
      JUST(RowLosses(scores, JUST(functional::MoveDim(target, {dim}, {-1})), weight, smoothing));
  return Reduced(JUST(functional::Squeeze(losses, {-1})), reduction);
}

}  // namespace

Maybe<Tensor> CrossEntropy(const Tensor& input, const Tensor& target,
                           const std::optional<Tensor>& weight, int64_t ignore_index,
                           std::string_view reduction, double label_smoothing) {
  JUST(CheckReduction(reduction));
  CHECK_OR_RETURN(0 <= label_smoothing && label_smoothing <= 1)
      << Named("label_smoothing") << " must be in [0, 1], but got " << label_smoothing;
  CHECK_OR_RETURN(input.ndim() > 0 && IsFloat(input.dtype()))
      << Named("input") << " must hold a floating-point score for each class, but got " << input;
  const int32_t dim = input.ndim() == 1 ? 0 : 1;
  CHECK_OR_RETURN(!weight.has_value() || weight->shape() == Shape{input.shape()[dim]})
      << Named("weight") << " must have an element for each of the " << input.shape()[dim]
      << " classes, but has shape " << ToString(weight->shape());
  CHECK_OR_RETURN(!weight.has_value() || !IsComplex(weight->dtype()))
      << Named("weight") << " must be real, but got " << weight->dtype();
  const bool has_labels = CategoryOf(target.dtype()) == DTypeCategory::kInteger;
  CHECK_OR_RETURN(has_labels || IsFloat(target.dtype()))
      << Named("target") << " must hold integer labels or probabilities, but got "
      << target.dtype();
  Shape label_shape = input.shape();
  label_shape.erase(label_shape.begin() + dim);
  CHECK_OR_RETURN(has_labels || target.shape() != label_shape)
      << Error::ValueError() << Named("target")
      << " has the shape of class labels, which must be integers, but its dtype is "
      << target.dtype() << "; convert it with long()";
  const Shape& shape = has_labels ? label_shape : input.shape();
  CHECK_OR_RETURN(target.shape() == shape)
      << Error::ValueError() << "for an input of shape " << ToString(input.shape()) << ", a "
      << Named("target") << " of " << (has_labels ? "labels" : "probabilities")
      << " must have shape " << ToString(shape) << ", but got " << ToString(target.shape());

  const Tensor loss =
      JUST(has_labels
               ? AgainstLabels(input, dim, target, weight, ignore_index, reduction, label_smoothing)
               : AgainstProbabilities(input, dim, target, weight, reduction, label_smoothing));
  return JUST(functional::ToDType(
      loss, has_labels ? input.dtype() : PromoteTypes(input.dtype(), target.dtype())));
}

Maybe<std::array<Tensor, 2>> RowCrossEntropy(const Tensor& input, const Tensor& target,
                                             const std::optional<Tensor>& weight, double smoothing,
                                             bool keeps_slopes) {
  CHECK_OR_RETURN(input.ndim() > 0 && IsFloat(input.dtype()))
      << Error(ErrorKind::kNotImplemented) << Named("input")
      << " must hold floating-point scores, but got " << input;
  const bool has_labels = target.dtype() == DType::kInt64;
  Shape per_row = input.shape();
  per_row.back() = 1;
  CHECK_OR_RETURN(has_labels ? target.shape() == per_row
                             : target.shape() == input.shape() && IsFloat(target.dtype()))
      << Named("target") << " must hold a label or probabilities for each row of " << input
      << ", but got " << target;
  CHECK_OR_RETURN(!weight.has_value() || weight->shape() == Shape{input.shape().back()})
      << Named("weight") << " must have an element for each class, but got " << *weight;
  JUST(CheckSameDevice(input, target, "target"));
  if (weight.has_value()) JUST(CheckSameDevice(input, *weight, "weight"));

  kernels::RowCall call{{input}};
  call.inputs.push_back(weight.has_value() ? *weight : JUST(functional::NewOnes(input, {})));
  if (!has_labels) call.inputs.push_back(target);
  Shape slopes_shape = input.shape();
  if (!keeps_slopes) slopes_shape.back() = 0;
  const Tensor slopes =
      JUST(functional::NewEmpty(input, slopes_shape, PromoteTypes(input.dtype(), DType::kFloat32)));
  if (keeps_slopes) call.outputs.push_back(slopes);
  const Tensor losses = JUST(functional::NewEmpty(input, per_row, DType::kFloat64));
  std::optional<Tensor> labels;
  if (has_labels) labels = JUST(functional::Contiguous(target));
  JUST(kernels::CrossEntropy(call, labels, smoothing, losses));
  return std::array{losses, slopes};
}

Maybe<Tensor> MseLoss(const Tensor& input, const Tensor& target, std::string_view reduction) {
  JUST(CheckReduction(reduction));
  // [n, 1] against [n] would silently compare every pair.
  CHECK_OR_RETURN(CheckBroadcastsTo(target.shape(), input.shape()).IsOk())
      << Error::ValueError() << Named("target") << " must have the input's shape, "
      << ToString(input.shape()) << ", but got " << ToString(target.shape());
  const DType dtype = PromoteTypes(input.dtype(), target.dtype());
  JUST_MSG(CheckFloat(dtype), About(IsComplex(target.dtype()) ? target : input));
  const Tensor wide = JUST(functional::ToDType(input, PromoteTypes(dtype, DType::kFloat32)));
  const Tensor halves = JUST(Reduced(JUST(functional::Huber(wide, target, HUGE_VAL)), reduction));
  return JUST(functional::ToDType(JUST(functional::Mul(halves, 2)), dtype));
}

}  // namespace oneflow::functional::impl
