#include "functional/autograd/recording.h"

#include <algorithm>

#include "functional/convert.yaml.h"

namespace oneflow::autograd {

Recording::~Recording() {
  if (!node_->outputs.empty() || writes_.empty() || !writes_[0].IsMade() ||
      !IsDifferentiable(writes_[0].target().dtype()))
    return;
  node_->AssignSequenceNumber();
  writes_[0].Commit(node_);
}

Maybe<void> Recording::WillWrite(const Tensor& target) {
  writes_.push_back(JUST(Write::To(target)));
  return Ok();
}

Maybe<Slot> Recording::AddEdges(int begin) {
  const Slot slot{begin, static_cast<int>(inputs_.size())};
  for (int i = slot.begin; i < slot.end; ++i) node_->edges.push_back(JUST(EdgeOf(*inputs_[i])));
  return slot;
}

bool Recording::Needs(Slot slot) const {
  return std::any_of(node_->edges.begin() + slot.begin, node_->edges.begin() + slot.end,
                     [](const Edge& edge) { return edge.node != nullptr; });
}

Maybe<void> Recording::Save(const char* name, Tensor& tensor) {
  static const Tensor& placeholder =
      *new Tensor(Tensor::Empty({0}, DType::kBool, Device::Cpu()).value());
  Edge edge = JUST(EdgeOf(tensor));
  Saved saved{tensor.Alias(), tensor.storage().version(), name, std::move(edge)};
  if (saved.edge.node == node_) saved.own_output = std::exchange(saved.edge, {}).output;
  const auto overwrites = [&](const Write& write) {
    return write.target().SharesStorageWith(tensor);
  };
  if (saves_copies_ || std::any_of(writes_.begin(), writes_.end(), overwrites)) {
    saved.alias = JUST(functional::Clone(saved.alias));
    saved.version = saved.alias.storage().version();
  }
  node_->saved.push_back(std::move(saved));
  tensor = placeholder;
  return Ok();
}

void Recording::Attach(const Tensor& result, ViewKind kind, bool is_differentiable) {
  if (node_->outputs.empty()) node_->AssignSequenceNumber();
  is_differentiable &= IsDifferentiable(result.dtype());
  const auto write = std::find_if(writes_.begin(), writes_.end(), [&](const Write& each) {
    return each.target().IsSameAs(result);
  });
  if (is_differentiable && write != writes_.end()) {
    write->Commit(node_);
    writes_.erase(write);
    return;
  }
  const Edge edge{node_, static_cast<int>(node_->outputs.size())};
  node_->outputs.push_back({TensorSpec::Of(result)});
  if (!is_differentiable) return;
  const Tensor* viewed = nullptr;
  for (size_t i = 0; i < inputs_.size(); ++i) {
    if (result.IsSameAs(*inputs_[i])) return;
    if (node_->edges[i] && result.SharesStorageWith(*inputs_[i])) viewed = inputs_[i];
  }
  // If the functor made the result as a view of a temporary, that base has no history.
  result.DropBase();
  if (viewed != nullptr) {
    result.view_kind() = kind;
    result.MarkViewOf(*viewed);
  }
  SetEdge(result, edge);
}

}  // namespace oneflow::autograd
