#include "functional/common/factory_options.h"

#include "functional/assign.yaml.h"
#include "functional/autograd/history.h"
#include "functional/convert.yaml.h"
#include "functional/global/assembly.h"
#include "functional/global/fingerprints.h"
#include "functional/global/redistribute.h"
#include "oneflow/core/autograd/mode.h"
#include "oneflow/core/common/catch_exceptions.h"

namespace oneflow::functional {
namespace {

// None for a local result.
Maybe<std::optional<Layout>> LayoutFor(const FactoryOptions& creation) {
  std::optional<Placement> placement = creation.placement;
  std::optional<Sbp> sbp = creation.sbp;
  CHECK_OR_RETURN(!placement.has_value() || !creation.device.has_value())
      << "give either a " << Named("device") << " or a " << Named("placement") << ", but not both";
  if (creation.model != nullptr && creation.model->is_global()) {
    const Layout& model = creation.model->global().layout;
    if (!placement.has_value())
      placement.emplace(model.placement.group(),
                        creation.device.value_or(creation.model->device()).is_cuda());
    if (!sbp.has_value())
      sbp = creation.size == nullptr && model.sbp.is_split() ? model.sbp : Sbp::Broadcast();
  }
  CHECK_OR_RETURN(placement.has_value() == sbp.has_value())
      << "a global tensor needs both a " << Named("placement") << " and an " << Named("sbp");
  if (!placement.has_value()) return std::optional<Layout>();
  return std::optional(Layout{*placement, *sbp});
}

// The functor reads no element of its model.
Maybe<void> Reshape(Tensor& model, const Shape& shape, Device device) {
  model =
      JUST(JUST(Tensor::Empty({}, model.dtype(), device)).View(shape, Strides(shape.size(), 0)));
  return Ok();
}

Maybe<Tensor> CreateGlobal(const FactoryOptions& creation, const Layout& layout,
                           absl::FunctionRef<Maybe<Tensor>()> functor) {
  const Device device = JUST(global::DeviceOf(layout.placement));
  creation.device = device;
  if (!creation.is_constant) {
    if (creation.model != nullptr) JUST(Reshape(*creation.model, creation.model->shape(), device));
    global::Fingerprint given = creation.arguments.value_or(global::Fingerprint());
    const Maybe<Tensor> whole = CatchExceptions([&]() -> Maybe<Tensor> {
      Maybe<Tensor> made = functor();
      if (made.IsOk() && !creation.arguments.has_value() && layout.placement.size() > 1)
        JUST(global::MixElements(given, made.value()));
      return made;
    });
    return global::DistributeFromFirst(whole, layout, given);
  }
  const Shape shape = creation.size != nullptr ? *creation.size : creation.model->shape();
  JUST(CountElements(shape));
  JUST_MSG(layout.CheckFits(shape), AboutParameter("sbp"));
  const int member = layout.placement.group().index();
  const Shape own = member >= 0 ? layout.PieceShape(shape, member) : Shape{0};
  if (creation.size != nullptr) *creation.size = own;
  if (creation.model != nullptr) JUST(Reshape(*creation.model, own, device));
  const Tensor piece = JUST(functor());
  if (layout.sbp.is_partial() && member > 0) JUST(ZeroInPlace(piece));
  const global::Fingerprint made = global::FingerprintOf(
      "", creation.arguments->value(), shape, piece.dtype(), layout.placement, layout.sbp);
  return global::MakeTensor(shape, layout, piece, global::Lineage::Derive("full", made, {}));
}

}  // namespace

Maybe<Tensor> Create(const FactoryOptions& creation, absl::FunctionRef<Maybe<Tensor>()> functor) {
  const autograd::GradMode paused(false);
  const std::optional<Layout> layout = JUST(LayoutFor(creation));
  if (creation.pin_memory) {
    const Device device = creation.device.value_or(
        creation.model != nullptr ? creation.model->device() : Device::Cpu());
    CHECK_OR_RETURN(!layout.has_value() && device.is_cpu())
        << Named("pin_memory") << " is only for a local tensor on the CPU";
  }
  Maybe<Tensor> output = layout.has_value() ? CreateGlobal(creation, *layout, functor) : functor();
  if (output.IsOk() && creation.pin_memory)
    output = JUST_MSG(PinMemory(output.value()), "pin_memory");
  if (output.IsOk() && creation.requires_grad)
    JUST_MSG(autograd::SetRequiresGrad(output.value(), true), Named("requires_grad", ""));
  return output;
}

}  // namespace oneflow::functional
