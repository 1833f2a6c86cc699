#include "functional/common/factory_options.h"

#include "functional/assign.yaml.h"
#include "functional/autograd/history.h"
#include "functional/convert.yaml.h"
#include "functional/global/assembly.h"
#include "functional/global/checked_call.h"
#include "functional/global/fingerprints.h"
#include "functional/global/metadata_exchange.h"
#include "functional/global/random_shard.h"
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

Maybe<Shape> WholeShape(const FactoryOptions& creation, const Layout& layout) {
  const Shape& shape = creation.size != nullptr ? *creation.size : creation.model->shape();
  JUST(CountElements(shape));
  JUST_MSG(layout.CheckFits(shape), AboutParameter("sbp"));
  return shape;
}

Maybe<Tensor> CreateShard(const FactoryOptions& creation, const Layout& layout, const Shape& shape,
                          absl::FunctionRef<Maybe<Tensor>()> functor) {
  const int member = layout.placement.group().index();
  const Shape own = member >= 0 ? layout.PieceShape(shape, member) : Shape{0};
  if (creation.size != nullptr) *creation.size = own;
  if (creation.model != nullptr) JUST(Reshape(*creation.model, own, *creation.device));
  return functor();
}

// Returns nullopt if the members have passed different arguments, in which case those of the first
// decide the whole tensor.
Maybe<std::optional<Tensor>> DrawShards(const FactoryOptions& creation, const Layout& layout,
                                        absl::FunctionRef<Maybe<Tensor>()> functor) {
  const comm::Group world = JUST(comm::Group::World());
  const global::Purpose purpose{
      global::Lineage::Derive("to_global",
                              global::FingerprintOf("to_global", layout.placement, layout.sbp), {}),
      &layout};
  const Maybe<Shape> shape = WholeShape(creation, layout);
  const auto describe = [&]() -> Maybe<std::string> {
    const auto [seed, call] = creation.draws_from->value_or(Generator::Default()).position();
    return comm::Encode(
        seed, call, global::FingerprintOf("", creation.arguments->value(), JUST(shape)).value());
  };
  std::vector<std::string> described =
      JUST(global::AllGatherMessages(world, comm::Collective::kToGlobal, purpose, describe()));
  const std::vector<int>& ranks = layout.placement.group().ranks();
  for (const int rank : ranks) {
    constexpr size_t kPosition = sizeof(Generator::Position);
    if (described[rank].substr(kPosition) != described[ranks[0]].substr(kPosition))
      return std::optional<Tensor>();
  }
  comm::Decoder first(described[ranks[0]]);
  const global::RandomShard drawing({first.Read<uint64_t>(), first.Read<uint64_t>()}, shape.value(),
                                    layout);
  const Maybe<Tensor> shard =
      CatchExceptions([&] { return CreateShard(creation, layout, shape.value(), functor); });
  JUST(global::ShareOutcome(world, purpose, shard.IsOk() ? Ok() : Maybe<void>(shard.error())));
  return std::optional(
      global::MakeTensor(shape.value(), layout, shard.value(), global::UniqueStep("to_global")));
}

Maybe<Tensor> CreateGlobal(const FactoryOptions& creation, const Layout& layout,
                           absl::FunctionRef<Maybe<Tensor>()> functor) {
  const Device device = JUST(global::DeviceOf(layout.placement));
  creation.device = device;
  if (creation.draws_from != nullptr && layout.sbp.is_split() && layout.placement.size() > 1) {
    if (std::optional<Tensor> drawn = JUST(DrawShards(creation, layout, functor))) return *drawn;
  }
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
  const Shape shape = JUST(WholeShape(creation, layout));
  const Tensor piece = JUST(CreateShard(creation, layout, shape, functor));
  if (layout.sbp.is_partial() && layout.placement.group().index() > 0) JUST(ZeroInPlace(piece));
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
