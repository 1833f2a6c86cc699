#include "functional/gradients/support.h"

#include "functional/arithmetic.yaml.h"
#include "functional/comparison.yaml.h"
#include "functional/convert.yaml.h"
#include "functional/create.yaml.h"
#include "functional/global.yaml.h"
#include "functional/global/notes.h"
#include "functional/global/pieces.h"
#include "functional/unary.yaml.h"
#include "functional/view.yaml.h"

namespace oneflow::functional {
namespace {

Maybe<void> CheckAlike(const Tensor& own, const Tensor& first) {
  CHECK_OR_RETURN(JUST(AllClose(own, first, 0, 0, /*equal_nan=*/true)))
      << "the ranks hold copies of one tensor, but have given them different gradients; if those "
         "are "
         "to be added up, call to_local(grad_sbp=flow.sbp.partial_sum)";
  return Ok();
}

}  // namespace

std::vector<TensorSpec> SpecOf(TensorSpan tensors) {
  std::vector<TensorSpec> specs;
  for (const Tensor& tensor : tensors) specs.push_back(TensorSpec::Of(tensor));
  return specs;
}

Maybe<Tensor> ZerosOf(TensorSpec spec) {
  if (!spec.layout.has_value()) return Zeros(spec.shape, spec.dtype, spec.device);
  return Zeros(spec.shape, spec.dtype, std::nullopt, spec.layout->placement,
               spec.layout->sbp.is_split() ? spec.layout->sbp : Sbp::Broadcast());
}

Maybe<Tensor> Positions(const Shape& shape, const Tensor& model) {
  const Tensor positions = JUST(Reshape(
      JUST(ArangeFromZero(JUST(CountElements(shape)), DType::kInt64, model.device())), shape));
  return model.is_global() ? global::Replicated(positions, model.global().layout.placement)
                           : positions;
}

Maybe<Tensor> Widened(const Tensor& input) {
  return ToDType(input, PromoteTypes(input.dtype(), DType::kFloat32));
}

Maybe<Operand> Conj(const Operand& value) {
  if (value.tensor() != nullptr) return JUST(Conj(*value.tensor()));
  if (value.number()->category() != DTypeCategory::kComplex) return value;
  const auto [real, imag] = value.number()->As<Complex<double>>();
  return Complex<double>{real, -imag};
}

Maybe<Tensor> Scaled(const Tensor& grad, const Scalar& factor) {
  return factor.IsTheInteger(1) ? grad : Mul(grad, JUST(Conj(factor)));
}

Maybe<Tensor> ToLocalGrad(const Tensor& grad, const TensorSpec& input,
                          std::optional<Sbp> grad_sbp) {
  const auto& [placement, sbp] = *input.layout;
  if (sbp.is_split()) return ToGlobal(grad, placement, sbp);
  if (grad_sbp == Sbp::PartialSum()) return ToGlobal(grad, placement, grad_sbp);
  Tensor first = JUST(ToGlobal(grad, placement, Sbp::Broadcast(), std::nullopt, /*check_meta=*/true,
                               /*copy=*/true));
  JUST(global::ShareOutcome(
      JUST(comm::Group::World()), 0,
      placement.has_this_rank() ? CheckAlike(grad.Alias(), first.global().piece) : Ok()));
  return first;
}

}  // namespace oneflow::functional
