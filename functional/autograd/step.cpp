#include "functional/autograd/step.h"

#include <algorithm>

#include "functional/autograd/formula_helpers.h"
#include "functional/autograd/history.h"
#include "oneflow/core/autograd/mode.h"

namespace oneflow::autograd {

bool Step::Needs(Slot slot) const {
  return std::any_of(needs_.begin() + slot.begin, needs_.begin() + slot.end, std::identity());
}

bool Step::NeedsAny(absl::Span<const Slot> slots) const {
  return std::ranges::any_of(slots, [this](Slot slot) { return Needs(slot); });
}

bool Step::CanFuse() const {
  const auto is_complex = [](const Node::Output& output) { return IsComplex(output.spec.dtype); };
  return !IsRecording() && std::ranges::none_of(node_->outputs, is_complex) &&
         std::ranges::none_of(node_->edges, [&](const Edge& edge) {
           return edge && is_complex(edge.node->outputs[edge.output]);
         });
}

void Step::WidenGradIfBroadcast(Slot slot) {
  const Edge& edge = node_->edges[slot.begin];
  widens_grad_ = edge.node->outputs[edge.output].spec.shape != node_->outputs[0].spec.shape;
}

Maybe<Tensor> Step::Grad(int output) const {
  if (grads_[output].has_value())
    return widens_grad_ ? functional::Widened(*grads_[output]) : *grads_[output];
  return functional::ZerosOf(node_->outputs[output].spec);
}

Maybe<TensorTuple> Step::Grads() const {
  TensorTuple grads;
  for (int output = 0; output < std::ssize(grads_); ++output) grads.push_back(JUST(Grad(output)));
  return grads;
}

void Step::Give(Slot slot, TensorTuple grads) {
  const auto count = std::min<int64_t>(std::ssize(grads), slot.end - slot.begin);
  std::move(grads.begin(), grads.begin() + count, results_.begin() + slot.begin);
}

Tensor Step::Restore(int index) const {
  const Saved& saved = node_->saved[index];
  if (!IsRecording()) return saved.alias;
  Tensor tensor = saved.alias.Alias();
  SetEdge(tensor,
          saved.own_output != Saved::kNoOutput ? Edge{node_, saved.own_output} : saved.edge);
  return tensor;
}

}  // namespace oneflow::autograd
