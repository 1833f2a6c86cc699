#ifndef FUNCTIONAL_AUTOGRAD_STEP_H_
#define FUNCTIONAL_AUTOGRAD_STEP_H_

#include <optional>

#include "absl/types/span.h"
#include "functional/types/for_each_tensor.h"
#include "oneflow/core/autograd/node.h"

namespace oneflow::autograd {

// The edges of one argument, which may hold any number of tensors.
struct Slot {
  int begin = 0;
  int end = 0;
};

// An argument or a result that a gradient needs. Its tensors are in the node, from `first` on, so
// that they can be released.
template <typename T>
struct Kept {
  std::optional<T> outline;
  int first = 0;
};

// One node's turn in a backward pass.
class Step {
 public:
  using Gradients = absl::InlinedVector<std::optional<Tensor>, 2>;

  // `needs` has a flag for each edge.
  Step(const std::shared_ptr<Node>& node, Gradients grads, absl::Span<const bool> needs)
      : node_(node), grads_(std::move(grads)), needs_(needs), results_(needs.size()) {}

  bool Needs(Slot slot) const;

  // The gradient of an output, which is zeros if none has reached it.
  Maybe<Tensor> Grad(int output = 0) const;
  Maybe<TensorTuple> Grads() const;
  const Gradients& arrived() const { return grads_; }

  // The tensors have their histories only while this pass is itself recorded.
  template <typename T>
  Maybe<T> Load(const Kept<T>& kept) const {
    JUST(node_->CheckSaved());
    T value = *kept.outline;
    int next = kept.first;
    functional::ForEachTensor(value, [&](Tensor& tensor) { tensor = Restore(next++); });
    return value;
  }

  // The engine sums a gradient over what was broadcast, and converts it to its input's dtype and
  // device.
  void Give(Slot slot, Tensor grad) { results_[slot.begin] = std::move(grad); }
  void Give(Slot slot, TensorTuple grads);
  Gradients TakeResults() && { return std::move(results_); }

 private:
  Tensor Restore(int index) const;

  const std::shared_ptr<Node>& node_;
  Gradients grads_;
  absl::Span<const bool> needs_;
  Gradients results_;
};

}  // namespace oneflow::autograd

#endif  // FUNCTIONAL_AUTOGRAD_STEP_H_
