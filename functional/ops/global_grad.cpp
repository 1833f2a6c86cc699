#include "functional/ops/global_grad.h"

#include "functional/comparison.yaml.h"
#include "functional/global.yaml.h"
#include "functional/global/metadata_exchange.h"
#include "oneflow/core/global/state.h"

namespace oneflow::functional {
namespace {

Maybe<void> CheckAlike(const Tensor& own, const Tensor& first) {
  CHECK_OR_RETURN(JUST(AllClose(own, first, 0, 0, /*equal_nan=*/true)))
      << "the ranks hold copies of one tensor, but have given them different gradients; if those "
         "are to be added up, call to_local(grad_sbp=flow.sbp.partial_sum)";
  return Ok();
}

}  // namespace

Maybe<Tensor> ToLocalGrad(const Tensor& grad, const TensorSpec& input,
                          std::optional<Sbp> grad_sbp) {
  const auto& [placement, sbp] = *input.layout;
  if (sbp.is_split()) return ToGlobal(grad, placement, sbp);
  if (grad_sbp == Sbp::PartialSum()) return ToGlobal(grad, placement, grad_sbp);
  Tensor first = JUST(ToGlobal(grad, placement, Sbp::Broadcast(), std::nullopt, /*check_meta=*/true,
                               /*copy=*/true));
  JUST(global::ShareOutcome(
      JUST(comm::Group::World()), {},
      placement.has_this_rank() ? CheckAlike(grad.Alias(), first.global().piece) : Ok()));
  return first;
}

}  // namespace oneflow::functional
