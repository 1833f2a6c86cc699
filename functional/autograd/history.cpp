#include "functional/autograd/history.h"

#include "functional/autograd/step.h"
#include "functional/autograd/view_geometry.h"
#include "oneflow/core/autograd/mode.h"

namespace oneflow::autograd {
namespace {

bool HasEdge(const Tensor& tensor) {
  return tensor.autograd() != nullptr && tensor.autograd()->requires_grad();
}

// The base, if the tensor is a view whose history must be derived from it anew.
std::optional<Tensor> ChangedBase(const Tensor& tensor) {
  std::optional<Tensor> base = tensor.base();
  if (!base.has_value() || !HasEdge(*base) || tensor.view_kind() == ViewKind::kSevered)
    return std::nullopt;
  if (HasEdge(tensor) && tensor.autograd()->generation == base->autograd()->generation)
    return std::nullopt;
  return base;
}

Edge MakeEdge(const char* op, const Tensor& output, std::initializer_list<Edge> edges,
              std::function<Maybe<void>(Step&)> backward) {
  std::shared_ptr<Node> node = Node::Make(op);
  node->edges = edges;
  node->outputs.push_back({TensorSpec::Of(output)});
  node->backward = std::move(backward);
  node->AssignSequenceNumber();
  return {std::move(node)};
}

}  // namespace

bool RequiresGrad(const Tensor& tensor) {
  return HasEdge(tensor) || (!tensor.is_plain() && ChangedBase(tensor).has_value());
}

bool SharesHistory(const Tensor& tensor) {
  return HasEdge(tensor) || HasEdge(tensor.base().value_or(tensor));
}

bool IsLeaf(const Tensor& tensor) {
  return !ChangedBase(tensor).has_value() &&
         (!HasEdge(tensor) || tensor.autograd()->edge.node->is_leaf());
}

State& StateOf(const Tensor& tensor) {
  if (tensor.autograd() == nullptr) tensor.autograd() = std::make_shared<State>();
  return *tensor.autograd();
}

Maybe<Edge> EdgeOf(const Tensor& tensor) {
  if (const std::optional<Tensor> base = ChangedBase(tensor)) {
    CHECK_OR_RETURN(tensor.view_kind() == ViewKind::kTracked)
        << "this tensor shares memory with another by way of to_global(), to_local() or a "
           "Function, "
           "and that has been modified by an inplace operation; clone() one of them first";
    const ViewGeometry geometry = JUST(ViewGeometry::Of(tensor, *base));
    SetEdge(tensor, MakeEdge("view", tensor, {base->autograd()->edge},
                             [geometry](Step& step) -> Maybe<void> {
                               step.Give({0, 1}, JUST(geometry.Embed(JUST(step.Grad()))));
                               return Ok();
                             }));
  }
  return HasEdge(tensor) ? tensor.autograd()->edge : Edge();
}

Maybe<Node::Output*> OutputOf(const Tensor& tensor, const char* action) {
  const Edge edge = JUST(EdgeOf(tensor));
  CHECK_OR_RETURN(edge) << "cannot " << action << " a tensor that does not require grad";
  return &edge.node->outputs[edge.output];
}

void SetEdge(const Tensor& tensor, Edge edge) {
  State& state = StateOf(tensor);
  const Edge old = std::exchange(state.edge, std::move(edge));
  if (old && !old.node->is_leaf() && state.edge) {
    auto& grad_owner = old.node->outputs[old.output].grad_owner;
    if (grad_owner.lock() == tensor.autograd())
      state.edge.node->outputs[state.edge.output].grad_owner = std::exchange(grad_owner, {});
  }
  state.is_frozen = false;
  const std::optional<Tensor> base = tensor.base();
  state.generation = base.has_value() ? StateOf(*base).generation : state.generation + 1;
}

Maybe<void> SetRequiresGrad(const Tensor& tensor, bool requires_grad) {
  if (requires_grad == RequiresGrad(tensor)) return Ok();
  CHECK_OR_RETURN(IsLeaf(tensor)) << "you can only change requires_grad flags of leaf variables; "
                                     "for a tensor without its history, use detach()";
  CHECK_OR_RETURN(IsDifferentiable(tensor.dtype()))
      << "only Tensors of floating point and complex dtype can require gradients, but got "
      << tensor.dtype() << ", so requires_grad must be False";
  if (StateOf(tensor).edge) {
    tensor.autograd()->is_frozen = !requires_grad;
    return Ok();
  }
  Edge leaf = MakeEdge(nullptr, tensor, {}, nullptr);
  leaf.node->outputs[0].grad_owner = tensor.autograd();
  tensor.DropBase();
  SetEdge(tensor, std::move(leaf));
  return Ok();
}

void CutFromBaseHistory(const Tensor& view, const Tensor& source) {
  if (!view.IsSameAs(source) && view.SharesStorageWith(source))
    view.view_kind() = ViewKind::kSevered;
}

Maybe<Write> Write::To(const Tensor& target) {
  const std::optional<Tensor> base = target.base();
  const Tensor root = base.value_or(target);
  CHECK_OR_RETURN(!HasEdge(root) || !root.autograd()->edge.node->is_leaf())
      << About(target) << (base.has_value() ? "a view of a" : "a")
      << " leaf Variable that requires grad is being used in an in-place operation; write to it "
         "under flow.no_grad(), or to a clone()";
  Write write(target);
  StateOf(target);
  StateOf(root);
  if (!base.has_value()) return write;
  if (target.view_kind() == ViewKind::kSevered) {
    CHECK_OR_RETURN(!HasEdge(root) &&
                    (!IsDifferentiable(target.dtype()) || target.dtype() == root.dtype()))
        << "this view was made under no_grad() or as another dtype, so an in-place operation on it "
           "cannot be recorded for its base; write to it under flow.no_grad(), or to a clone()";
  }
  CHECK_OR_RETURN(target.view_kind() != ViewKind::kOpaque)
      << "this tensor shares memory with another by way of to_global(), to_local() or a Function, "
         "so an in-place operation on it cannot be recorded; clone() it first";
  if (!IsDifferentiable(target.dtype())) return write;
  const auto backward = [geometry =
                             JUST(ViewGeometry::Of(target, root))](Step& step) -> Maybe<void> {
    const std::array<Tensor, 2> parts = JUST(geometry.Separate(JUST(step.Grad())));
    step.Give({0, 1}, parts[0]);
    step.Give({1, 2}, parts[1]);
    return Ok();
  };
  write.base_.emplace(root, MakeEdge("copy_slices", root, {}, backward));
  return write;
}

void Write::Commit(const std::shared_ptr<Node>& node) {
  const Edge edge{node, static_cast<int>(node->outputs.size())};
  node->outputs.push_back({std::move(spec_)});
  if (base_.has_value()) {
    const auto& [base, copy] = *base_;
    copy.node->edges = {HasEdge(base) ? base.autograd()->edge : Edge(), edge};
    copy.node->AssignSequenceNumber();
    SetEdge(base, copy);
    target_.view_kind() = ViewKind::kTracked;
  }
  SetEdge(target_, edge);
}

void ForbidGradient(const Tensor& target, const char* op) {
  const Tensor root = target.base().value_or(target);
  if (IsLeaf(root) || !IsRecording()) return;
  SetEdge(
      root, MakeEdge(op, root, {root.autograd()->edge}, [](Step& /*step*/) -> Maybe<void> {
        RETURN_ERROR() << Error::NotImplementedError()
                       << "a collective has written to this tensor, and has no gradient; give it "
                          "a detach().clone(), or use global tensors";
      }));
}

}  // namespace oneflow::autograd
