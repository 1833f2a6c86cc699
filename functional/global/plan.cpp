#include "functional/global/plan.h"

#include <algorithm>

#include "functional/assign.yaml.h"
#include "functional/convert.yaml.h"
#include "functional/global/exchange.h"
#include "functional/global/metadata_exchange.h"
#include "functional/global/redistribute.h"
#include "functional/global/slices.h"
#include "oneflow/core/common/catch_exceptions.h"
#include "oneflow/core/device/kernel_checks.h"

namespace oneflow::global {
namespace {

constexpr int32_t kNoInput = -1;

// Returns whether a view of a split tensor is contiguous on all ranks. A dimension of size 1 in
// this shard must have the stride that a longer shard would need, so all ranks give the same
// answer.
bool IsRowMajorEverywhere(const Tensor& piece, const Shape& whole) {
  const Strides row_major = ContiguousStrides(piece.shape());
  for (int d = 0; d < piece.ndim(); ++d) {
    if (whole[d] > 1 && piece.strides()[d] != row_major[d]) return false;
  }
  return true;
}

}  // namespace

Maybe<void> Plan::Check() {
  const Tensor& model = std::find_if(inputs_.begin(), inputs_.end(), [](const Input& input) {
                          return input.whole.is_global();
                        })->whole;
  for (const Input& input : inputs_) {
    CHECK_OR_RETURN(input.whole.is_global())
        << About(model) << AboutShape(input.whole.shape()) << op_
        << " cannot mix global and local tensors, but got " << model << " and " << input.whole
        << "; call to_global(placement, sbp) on the local one, or to_local() on the global one";
    CHECK_OR_RETURN(input.whole.global().layout.placement == model.global().layout.placement)
        << About(model) << About(input.whole) << op_ << " needs tensors of one placement, but got "
        << model.global().layout.placement << " and " << input.whole.global().layout.placement
        << "; move one with to_global(placement=...)";
  }
  if (device_ != nullptr && device_->has_value())
    *device_ = JUST(DeviceOf({group(), (*device_)->is_cuda()}));
  return Ok();
}

Plan::Input& Plan::Of(const Tensor& argument) {
  return *std::find_if(inputs_.begin(), inputs_.end(),
                       [&](const Input& input) { return input.argument == &argument; });
}

Maybe<void> Plan::GatherEverywhere() {
  for (Input& input : inputs_) *input.argument = JUST(Whole(input.whole));
  return Ok();
}

void Plan::DerivePurpose() {
  absl::InlinedVector<Lineage, 6> parents;
  for (const Input& input : inputs_) {
    const State& state = input.whole.global();
    // 1 and 1.0 differ only if the number can promote a tensor.
    arguments_.Mix(
        static_cast<uint64_t>(std::max(number_category_, CategoryOf(input.whole.dtype()))));
    if (&input == target_ && results_.overwrite_target && !state.view) {
      arguments_.Mix(
          FingerprintOf("", input.whole.shape(), input.whole.dtype(), input.sbp()).value());
      continue;
    }
    parents.push_back(state.contents->lineage);
    if (state.view) parents.push_back(state.view);
  }
  purpose_.step = Lineage::Derive(op_, arguments_, parents);
}

Maybe<TensorTuple> Plan::Execute(Functor functor) {
  DerivePurpose();
  Maybe<TensorTuple> outputs = placement().has_this_rank()
                                   ? CatchExceptions([&] { return RunOnPieces(functor); })
                                   : TensorTuple();
  if (!JUST(SpansTheWorld(placement()))) {
    // Ranks outside the placement receive the shapes of the results, or the error.
    Maybe<std::string> payload = std::string();
    if (!outputs.IsOk()) payload = outputs.error();
    if (outputs.IsOk() && group().index() == 0) payload = Describe(outputs.value());
    const std::vector<std::string> payloads = JUST(AllGatherMessages(
        JUST(comm::Group::World()), comm::Collective::kGlobalOp, purpose_, std::move(payload)));
    if (!placement().has_this_rank()) {
      if (target_ != nullptr) {
        target_->whole.storage().CountWrite();
        target_->whole.global().contents->lineage = purpose_.step;
      }
      outputs = ResultsFromDescription(payloads[group().ranks()[0]]);
    }
  }
  if (outputs.IsOk() && results_.are_random) {
    for (const Tensor& output : outputs.value()) {
      Lineage& lineage = output.global().contents->lineage;
      lineage = UniqueStep(op_, lineage);
    }
  }
  return outputs;
}

// Replaces each argument with this member's shard, in the SBP that the rule wants.
Maybe<void> Plan::TakePieces() {
  for (Input& input : inputs_) {
    if (input.whole.global().mirror != nullptr) JUST(CompareMirrors(input.whole, purpose_));
    if (input.slices.has_value() || input.slice_index != nullptr) continue;
    Tensor piece = JUST(input.settles ? SettledTerm(input.whole, purpose_)
                                      : PieceAs(input.whole, input.wanted, purpose_));
    // Wrap tells the arguments apart by identity, and the functor must not record anything.
    const auto is_same = [&](const Input& other) { return other.argument->IsSameAs(piece); };
    const bool needs_alias = !piece.is_plain() || std::ranges::any_of(inputs_, is_same);
    *input.argument = needs_alias ? piece.Alias() : std::move(piece);
  }
  for (Input& input : inputs_) {
    if (input.slice_index != nullptr) {
      const int dim = input.sbp().dim();
      input.slices = JUST(SlicesNamedBy(*input.slice_index->argument, dim, input.whole.shape()[dim],
                                        input.slice_index_wraps));
    }
    if (input.slices.has_value())
      *input.argument = JUST(GatherSlices(input.whole, *input.slices, purpose_));
  }
  return Ok();
}

Maybe<TensorTuple> Plan::RunOnPieces(Functor functor) {
  // An empty shard passes some checks that the other shards fail.
  const auto has_empty_pieces = [this](const Input& input) {
    return std::ranges::any_of(std::array{input.sbp(), input.wanted}, [&](Sbp sbp) {
      return sbp.is_split() && input.whole.shape()[sbp.dim()] < group().size();
    });
  };
  const bool compares_outcomes =
      group().size() > 1 &&
      (results_.can_fail || std::any_of(inputs_.begin(), inputs_.end(), has_empty_pieces));
  JUST(TakePieces());

  Maybe<TensorTuple> pieces = CatchExceptions([&]() -> Maybe<TensorTuple> {
    if (target_ != nullptr) {
      JUST(CheckWritable(target_->whole));
      // Writes to a copy, so that the target is unchanged unless the op succeeds on all ranks.
      if (compares_outcomes && target_->argument->SharesStorageWith(target_->whole.global().piece))
        *target_->argument = JUST(functional::Clone(*target_->argument));
    }
    Maybe<TensorTuple> made = functor();
    if (made.IsOk() && compares_outcomes) JUST(FinishDeferredChecks());
    return made;
  });
  if (compares_outcomes) {
    if (Maybe<void> agreed = ShareOutcome(group(), purpose_, pieces.IsOk() ? Ok() : pieces.error());
        !agreed.IsOk())
      return std::move(agreed).error();
  }
  if (!pieces.IsOk()) return pieces;

  if (results_.are_random) {
    for (const Tensor& piece : pieces.value()) JUST(BroadcastFromFirst(group(), piece, purpose_));
  }
  if (target_ != nullptr) JUST(WriteBack(*target_->argument));
  TensorTuple outputs = std::move(pieces).value();
  std::shared_ptr<Mirror> mirror;
  for (size_t i = 0; i < outputs.size(); ++i) outputs[i] = JUST(Wrap(outputs[i], i, mirror));
  return outputs;
}

Maybe<void> Plan::WriteBack(const Tensor& piece) {
  const Tensor& target = target_->whole;
  if (target_->slices.has_value()) {
    JUST(WriteSlices(target, *target_->slices, piece));
  } else if (!piece.SharesStorageWith(target.global().piece)) {
    const Tensor written = MakeTensor(target.shape(), {{placement(), target_->wanted}, piece});
    JUST(functional::CopyInPlace(target.global().piece.Alias(),
                                 JUST(PieceAs(written, target_->sbp(), purpose_))));
  }
  target.global().contents->lineage = purpose_.step;
  return FinishWrite(target);
}

Lineage Plan::LineageOfResult(size_t index) const {
  return index == 0 ? purpose_.step
                    : Lineage::Derive(op_, FingerprintOf("", index), {purpose_.step});
}

Sbp Plan::SbpOfResult(size_t ndim) const {
  return results_.sbp.is_split() && std::cmp_less(ndim, results_.min_split_ndim) ? Sbp::PartialSum()
                                                                                 : results_.sbp;
}

// `mirror` is the one that an earlier result has made, if any.
Maybe<Tensor> Plan::Wrap(const Tensor& piece, size_t index, std::shared_ptr<Mirror>& mirror) const {
  if (target_ != nullptr && piece.IsSameAs(*target_->argument)) return target_->whole;
  const Layout layout{{group(), piece.device().is_cuda()}, SbpOfResult(piece.ndim())};
  Shape shape = piece.shape();
  if (layout.sbp.is_split()) shape[layout.sbp.dim()] = results_.length;
  const Lineage lineage = LineageOfResult(index);
  const auto viewed = std::find_if(inputs_.begin(), inputs_.end(), [&](const Input& input) {
    return piece.SharesStorageWith(*input.argument);
  });
  if (viewed == inputs_.end())
    return MakeTensor(std::move(shape), layout,
                      piece.is_contiguous() ? piece : JUST(functional::Contiguous(piece)), lineage);
  if (results_.are_copies)
    return MakeTensor(std::move(shape), layout, JUST(RowMajorCopy(piece, piece.device())), lineage);
  if (piece.IsSameAs(*viewed->argument)) return viewed->whole;

  const State& source = viewed->whole.global();
  const bool is_gathered = !piece.SharesStorageWith(source.piece);
  if (is_gathered && mirror == nullptr)
    mirror = std::make_shared<Mirror>(viewed->whole.Alias(), *viewed->argument,
                                      viewed->whole.storage().version(), viewed->slices);
  const bool is_row_major = layout.sbp.is_split()
                                ? results_.are_row_major || IsRowMajorEverywhere(piece, shape)
                                : piece.is_contiguous();
  const bool is_unshared = piece.is_only_handle() && piece.autograd() == nullptr;
  if (is_unshared) piece.DropBase();
  Tensor view = MakeTensor(std::move(shape),
                           {layout, is_unshared ? piece : piece.Alias(), is_row_major,
                            is_gathered ? mirror : source.mirror, source.contents, lineage});
  view.MarkViewOf(viewed->whole);
  return view;
}

std::string Plan::Describe(const TensorTuple& outputs) const {
  std::string text;
  for (const Tensor& output : outputs) {
    auto input = std::find_if(inputs_.begin(), inputs_.end(),
                              [&](const Input& each) { return output.IsSameAs(each.whole); });
    const bool is_input = input != inputs_.end();
    if (!is_input)
      input = std::find_if(inputs_.begin(), inputs_.end(),
                           [&](const Input& each) { return output.SharesStorageWith(each.whole); });
    const State& state = output.global();
    text +=
        comm::Encode(
            input != inputs_.end() ? static_cast<int32_t>(input - inputs_.begin()) : kNoInput,
            static_cast<uint8_t>(is_input), static_cast<uint8_t>(state.layout.placement.is_cuda()),
            static_cast<uint8_t>(state.is_row_major), output.dtype()) +
        EncodeShape(output.shape());
  }
  return text;
}

// Builds the results on a rank outside the placement, from the output of Describe. That rank has
// made the same plan.
Maybe<TensorTuple> Plan::ResultsFromDescription(std::string_view description) const {
  TensorTuple outputs;
  for (comm::Decoder decoder(description); decoder.HasMore();) {
    const auto index = decoder.Read<int32_t>();
    const bool is_input = decoder.Read<uint8_t>() != 0;
    const Placement where(group(), decoder.Read<uint8_t>() != 0);
    const bool is_row_major = decoder.Read<uint8_t>() != 0;
    const DType dtype = JUST(DecodeDType(decoder));
    const Shape shape = JUST(DecodeShape(decoder));
    const Layout layout{where, SbpOfResult(shape.size())};
    const Lineage lineage = LineageOfResult(outputs.size());
    if (index < 0 || index >= std::ssize(inputs_)) {
      outputs.push_back(JUST(MakeWithoutShard(shape, dtype, layout, lineage)));
    } else if (const Tensor& input = inputs_[index].whole; is_input) {
      outputs.push_back(input);
    } else {
      const Tensor piece = JUST(input.global().piece.View({0}, {1}, dtype));
      outputs.push_back(MakeTensor(
          shape, {layout, piece, is_row_major, nullptr, input.global().contents, lineage}));
      outputs.back().MarkViewOf(input);
    }
  }
  return outputs;
}

Maybe<TensorTuple> RunWithRule(const char* op, Fingerprint arguments, TensorTuple tensors,
                               absl::FunctionRef<void(Plan&)> rule,
                               absl::FunctionRef<Maybe<TensorTuple>(const TensorTuple&)> functor) {
  if (!functional::AnyIsGlobal(tensors)) return functor(tensors);
  Plan plan(op);
  uint64_t others = arguments.value();
  plan.Add(others);
  plan.Add(tensors);
  if (Maybe<void> alike = plan.Check(); !alike.IsOk()) return std::move(alike).error();
  rule(plan);
  return plan.Run([&] { return functor(tensors); });
}

Error RefuseGlobal(const char* op, const Tensor& tensor) {
  return Error::RuntimeError() << About(tensor) << op
                               << " takes local tensors, but got a global one; call to_local() for "
                                  "this rank's piece, or to_global() to change its sbp";
}

}  // namespace oneflow::global
