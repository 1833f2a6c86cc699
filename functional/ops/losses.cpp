#include "functional/autograd/formula_helpers.h"
#include "functional/common/checks.h"
#include "functional/functional.h"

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

// The logarithm of each class's share, with the options of cross_entropy.
struct Classes {
  int64_t count() const { return logs.shape()[dim]; }

  Maybe<Tensor> WeightedLogs() const {
    if (!weight.has_value()) return logs;
    Shape shape(logs.ndim() - dim, 1);
    shape[0] = count();
    return functional::Mul(logs, JUST(functional::Reshape(*weight, shape)));
  }

  Maybe<Tensor> AgainstProbabilities(const Tensor& target, std::string_view reduction) const {
    const Tensor smoothed = smoothing == 0
                                ? target
                                : JUST(functional::Add(smoothing / static_cast<double>(count()),
                                                       target, 1 - smoothing));
    return Reduced(JUST(functional::Neg(JUST(functional::ReduceSum(
                       JUST(functional::Mul(JUST(WeightedLogs()), smoothed)), {dim})))),
                   reduction);
  }

  Maybe<Tensor> AgainstLabels(const Tensor& target, int64_t ignore_index,
                              std::string_view reduction) const {
    const Tensor counts = JUST(functional::NotEqual(target, ignore_index));
    const Tensor labels = JUST(functional::Where(counts, JUST(functional::ToInt64(target)), 0));
    const Tensor weighted = JUST(WeightedLogs());
    const Tensor picked =
        JUST_MSG(functional::Gather(weighted, dim, JUST(functional::Unsqueeze(labels, dim))),
                 Named("target") << " must hold labels of " << count() << " classes");
    Tensor terms = JUST(functional::Squeeze(picked, {dim}));
    if (smoothing > 0)
      terms = JUST(functional::Add(JUST(functional::Mul(terms, 1 - smoothing)),
                                   JUST(functional::ReduceMean(weighted, {dim})), smoothing));
    terms = JUST(functional::Where(counts, terms, 0));
    if (reduction != "mean") return functional::Neg(JUST(Reduced(terms, reduction)));
    const Tensor weights =
        weight.has_value()
            ? JUST(functional::Where(
                  counts, JUST(functional::GetItem(JUST(Widened(*weight)), {labels})), 0))
            : counts;
    return functional::Div(JUST(functional::ReduceSum(terms)),
                           JUST(functional::Neg(JUST(functional::ReduceSum(weights)))));
  }

  Tensor logs;
  int32_t dim;
  const std::optional<Tensor>& weight;
  double smoothing;
};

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
  Shape shape = input.shape();
  if (has_labels) shape.erase(shape.begin() + dim);
  CHECK_OR_RETURN(target.shape() == shape)
      << Error::ValueError() << "for an input of shape " << ToString(input.shape()) << ", a "
      << Named("target") << " of " << (has_labels ? "labels" : "probabilities")
      << " must have shape " << ToString(shape) << ", but got " << ToString(target.shape());

  const Classes classes{JUST(functional::LogSoftmax(JUST(Widened(input)), {dim})), dim, weight,
                        label_smoothing};
  const Tensor loss = JUST(has_labels ? classes.AgainstLabels(target, ignore_index, reduction)
                                      : classes.AgainstProbabilities(target, reduction));
  return JUST(functional::ToDType(
      loss, has_labels ? input.dtype() : PromoteTypes(input.dtype(), target.dtype())));
}

Maybe<Tensor> MseLoss(const Tensor& input, const Tensor& target, std::string_view reduction) {
  JUST(CheckReduction(reduction));
  // [n, 1] against [n] would silently compare every pair.
  CHECK_OR_RETURN(CheckBroadcastsTo(target.shape(), input.shape()).IsOk())
      << Error::ValueError() << Named("target") << " must have the input's shape, "
      << ToString(input.shape()) << ", but got " << ToString(target.shape());
  const DType dtype = PromoteTypes(input.dtype(), target.dtype());
  JUST_MSG(CheckFloat(dtype), About(IsComplex(target.dtype()) ? target : input));
  const Tensor errors = JUST(functional::Sub(JUST(Widened(input)), target));
  return JUST(
      functional::ToDType(JUST(Reduced(JUST(functional::Square(errors)), reduction)), dtype));
}

}  // namespace oneflow::functional::impl
