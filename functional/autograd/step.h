// Step, the interface through which a node's backward function reads its saved values and output
// gradients, and returns its input gradients.

#ifndef FUNCTIONAL_AUTOGRAD_STEP_H_
#define FUNCTIONAL_AUTOGRAD_STEP_H_

#include <array>
#include <optional>

#include "absl/types/span.h"
#include "functional/types/for_each_tensor.h"
#include "oneflow/core/autograd/node.h"

namespace oneflow::autograd {

// The range of a node's edges that belong to one argument, which may hold any number of tensors.
struct Slot {
  int begin = 0;
  int end = 0;
};

// An argument or a result that was saved for the backward pass. `outline` is the value with
// placeholders for its tensors. Those are in Node::saved, starting at `first`, so that they can be
// released after the pass.
template <typename T>
struct Kept {
  std::optional<T> outline;
  int first = 0;
};

// One execution of a node's backward function.
class Step {
 public:
  using Gradients = absl::InlinedVector<std::optional<Tensor>, 2>;

  // `needs` says, for each of the node's edges, whether its gradient is needed.
  Step(const std::shared_ptr<Node>& node, Gradients grads, absl::Span<const bool> needs)
      : node_(node), grads_(std::move(grads)), needs_(needs), results_(needs.size()) {}

  bool Needs(Slot slot) const;
  template <size_t kCount>
  std::array<bool, kCount> NeedsEach(const std::array<Slot, kCount>& slots) const {
    std::array<bool, kCount> needs{};
    for (size_t i = 0; i < kCount; ++i) needs[i] = Needs(slots[i]);
    return needs;
  }
  bool NeedsAny(absl::Span<const Slot> slots) const;

  // Returns whether a fused kernel may compute the gradients: they need no gradients of their own,
  // and no tensor is complex.
  bool CanFuse() const;

  // If the gradient of this argument will be summed over broadcast dimensions, makes Grad() return
  // at least float32 from now on, so that the terms of the sum are not rounded to 16 bits.
  void WidenGradIfBroadcast(Slot slot);

  bool HasGrad(int output) const { return grads_[output].has_value(); }

  // Returns the gradient of an output, or zeros if no gradient has reached it.
  Maybe<Tensor> Grad(int output = 0) const;
  Maybe<TensorTuple> Grads() const;
  const Gradients& arrived() const { return grads_; }

  // Returns a saved value. Its tensors have their histories only if the backward pass is itself
  // being recorded (create_graph).
  template <typename T>
  Maybe<T> Load(const Kept<T>& kept) const {
    JUST(node_->CheckSaved());
    T value = *kept.outline;
    int next = kept.first;
    functional::ForEachTensor(value, [&](Tensor& tensor) { tensor = Restore(next++); });
    return value;
  }

  // Sets the gradient of an argument. The engine sums it over broadcast dimensions, and converts it
  // to the argument's dtype and device.
  void Give(Slot slot, Tensor grad) { results_[slot.begin] = std::move(grad); }
  void Give(Slot slot, TensorTuple grads);
  // Sets those that are needed of several arguments' gradients, which are tensors or optional ones.
  template <typename Grads>
  void GiveEach(absl::Span<const Slot> slots, const Grads& grads) {
    for (size_t i = 0; i < std::min(slots.size(), grads.size()); ++i) {
      if (Needs(slots[i])) results_[slots[i].begin] = grads[i];
    }
  }
  Gradients TakeResults() && { return std::move(results_); }

 private:
  Tensor Restore(int index) const;

  const std::shared_ptr<Node>& node_;
  Gradients grads_;
  absl::Span<const bool> needs_;
  Gradients results_;
  bool widens_grad_ = false;
};

}  // namespace oneflow::autograd

#endif  // FUNCTIONAL_AUTOGRAD_STEP_H_
