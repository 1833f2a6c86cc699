#include "functional/autograd/recording.h"
#include "functional/convert.yaml.h"
#include "functional/global.yaml.h"
#include "functional/global/assembly.h"
#include "functional/global/fingerprints.h"
#include "functional/global/metadata_exchange.h"
#include "functional/global/redistribute.h"
#include "functional/reduce.yaml.h"
#include "functional/view.yaml.h"
#include "oneflow/core/autograd/mode.h"

namespace oneflow::functional::impl {
namespace {

using autograd::Recording;
using autograd::Step;

Maybe<Layout> LayoutOf(const Tensor& input) {
  CHECK_OR_RETURN(input.is_global()) << "expected a global tensor, but got a local one, " << input
                                     << About(input) << "; make it global with to_global()";
  return input.global().layout;
}

// `start` is where the local tensor began in a split that was not even.
Maybe<Tensor> AssemblyGrad(const Tensor& grad, Sbp sbp, std::optional<int64_t> start,
                           const Shape& shape) {
  if (sbp.is_split() && !start.has_value())
    return functional::ToLocal(JUST(functional::ToGlobal(grad, std::nullopt, sbp)));
  const Tensor whole =
      JUST(functional::ToLocal(JUST(functional::ToGlobal(grad, std::nullopt, Sbp::Broadcast())),
                               /*copy=*/false, sbp.is_broadcast() ? sbp : Sbp::PartialSum()));
  if (!start.has_value() || !grad.global().layout.placement.has_this_rank()) return whole;
  return functional::Narrow(whole, sbp.dim(), *start, shape[sbp.dim()]);
}

Maybe<Tensor> LocalToGlobal(const Tensor& input, const Layout& layout, std::optional<Sbp> grad_sbp,
                            bool copy) {
  const bool wants_grad = autograd::IsRecording() && autograd::RequiresGrad(input);
  // A write to a tensor that has a history would go unrecorded.
  copy |= wants_grad && layout.sbp.is_broadcast() && !autograd::IsLeaf(input);
  const global::Assembly assembly = JUST(global::Assemble(input.Alias(), layout, copy, wants_grad));
  if (grad_sbp.has_value())
    JUST_MSG((Layout{layout.placement, *grad_sbp}).CheckFits(assembly.tensor.shape()),
             AboutParameter("grad_sbp"));
  if (!assembly.any_wants_grad || !autograd::IsRecording()) return assembly.tensor;

  // Every rank records it, since the gradient takes them all.
  Recording recording("to_global");
  const autograd::Slot slot = JUST(recording.Watch(input));
  recording.Attach(assembly.tensor, ViewKind::kOpaque);
  recording.Finish([layout, grad_sbp, slot, start = assembly.uneven_start,
                    shape = input.shape()](Step& step) -> Maybe<void> {
    const Tensor grad = JUST(functional::ToGlobal(JUST(step.Grad()), std::nullopt, grad_sbp));
    const Tensor own = JUST(AssemblyGrad(grad, layout.sbp, start, shape));
    // Outside the placement it is 0, but the pass must go on to what the other ranks reach.
    step.Give(slot, layout.placement.has_this_rank()
                        ? own
                        : JUST(functional::Expand(JUST(functional::ReduceSum(own)), shape)));
    return Ok();
  });
  return assembly.tensor;
}

Maybe<Tensor> GlobalToGlobal(const Tensor& input, const Layout& layout, std::optional<Sbp> grad_sbp,
                             bool copy) {
  JUST_MSG(layout.CheckFits(input.shape()), AboutParameter("sbp"));
  if (grad_sbp.has_value())
    JUST_MSG((Layout{layout.placement, *grad_sbp}).CheckFits(input.shape()),
             AboutParameter("grad_sbp"));
  const Layout before = input.global().layout;
  if (layout == before && !copy) return input;
  Tensor output = JUST(global::Redistribute(input, layout));
  if (!autograd::IsRecording() || !autograd::RequiresGrad(input)) return output;

  Recording recording("to_global");
  const autograd::Slot slot = JUST(recording.Watch(input));
  recording.Attach(output, ViewKind::kOpaque);
  recording.Finish([before, grad_sbp, slot](Step& step) -> Maybe<void> {
    const Tensor grad = JUST(functional::ToGlobal(JUST(step.Grad()), std::nullopt, grad_sbp));
    // Each term of a sum needs all of the gradient.
    step.Give(slot,
              JUST(functional::ToGlobal(grad, before.placement,
                                        before.sbp.is_partial() ? Sbp::Broadcast() : before.sbp)));
    return Ok();
  });
  return output;
}

}  // namespace

Maybe<Tensor> ToGlobal(const Tensor& input, std::optional<Placement> placement,
                       std::optional<Sbp> sbp, std::optional<Sbp> grad_sbp, bool /*check_meta*/,
                       bool copy) {
  if (input.is_global()) {
    const Layout& before = input.global().layout;
    return JUST(GlobalToGlobal(
        input, {placement.value_or(before.placement), sbp.value_or(before.sbp)}, grad_sbp, copy));
  }
  CHECK_OR_RETURN(placement.has_value() && sbp.has_value())
      << "a local tensor needs both a " << Named("placement") << " and an " << Named("sbp")
      << " to become global";
  return JUST(LocalToGlobal(input, {*placement, *sbp}, grad_sbp, copy));
}

Maybe<Tensor> ToLocal(const Tensor& input, bool copy, std::optional<Sbp> grad_sbp) {
  const Sbp sbp = JUST(LayoutOf(input)).sbp;
  CHECK_OR_RETURN(grad_sbp.value_or(sbp) == sbp || (!sbp.is_split() && !grad_sbp->is_split()))
      << "the gradients of pieces that are " << sbp << " cannot make up one that is " << *grad_sbp
      << Named("grad_sbp", "");
  const Tensor piece = JUST(global::PieceOf(input));
  if (copy) return JUST(functional::Clone(piece));
  if (input.global().mirror == nullptr) return piece.Alias();
  // A write to this would not reach the tensor that it is a view of.
  const Tensor own = JUST(functional::Clone(piece));
  return JUST(Tensor::Borrow({own.data(), own.dtype(), own.device(), own.shape(), own.strides(),
                              Access::kReadOnly, std::make_shared<Tensor>(own)}));
}

Maybe<bool> IsGlobal(const Tensor& input) { return input.is_global(); }
Maybe<bool> IsLocal(const Tensor& input) { return !input.is_global(); }
Maybe<Placement> PlacementOf(const Tensor& input) { return JUST(LayoutOf(input)).placement; }
Maybe<std::vector<Sbp>> SbpOf(const Tensor& input) {
  return std::vector{JUST(LayoutOf(input)).sbp};
}
Maybe<Tensor> Whole(const Tensor& input) { return JUST(global::Whole(input)).Alias(); }

Maybe<void> CompareLineage(const Tensor& input) {
  const comm::Group group = JUST(LayoutOf(input)).placement.group();
  if (group.index() < 0) return Ok();
  return global::ShareOutcome(group, {global::ReadOf(input, "to_local")}, Ok());
}

Maybe<Sbp> SplitSbp(int64_t dim) {
  CHECK_OR_RETURN(0 <= dim && dim < kMaxDims)
      << Named("dim") << " must be in [0, " << kMaxDims - 1 << "], but got " << dim;
  return Sbp::Split(static_cast<int>(dim));
}

}  // namespace oneflow::functional::impl
