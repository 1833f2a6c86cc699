// Connects tensors to the autograd graph. A tensor's "history" is its edge to the node that
// produced it, PyTorch's grad_fn. When an in-place write gives a base a new history, each of its
// tracked views derives a new one from it at the view's next use.
#ifndef FUNCTIONAL_AUTOGRAD_HISTORY_H_
#define FUNCTIONAL_AUTOGRAD_HISTORY_H_

#include <optional>

#include "functional/types/for_each_tensor.h"
#include "oneflow/core/autograd/node.h"

namespace oneflow::autograd {

inline bool IsDifferentiable(DType dtype) { return !IsIntegerOrBool(dtype); }

bool RequiresGrad(const Tensor& tensor);
// Returns whether the tensor or its base requires a gradient.
bool SharesHistory(const Tensor& tensor);
bool IsLeaf(const Tensor& tensor);

template <typename... Values>
bool AnyRequiresGrad(const Values&... values) {
  return functional::AnyTensor(RequiresGrad, values...);
}

State& StateOf(const Tensor& tensor);

// Returns the edge that the tensor's gradient flows along, which is empty if it needs no gradient.
Maybe<Edge> EdgeOf(const Tensor& tensor);
// Returns the node output that the tensor is. Fails unless the tensor requires a gradient; `action`
// names the attempted operation in the error message.
Maybe<Node::Output*> OutputOf(const Tensor& tensor, const char* action);

// Replaces the tensor's history. The history of its base is not changed.
void SetEdge(const Tensor& tensor, Edge edge);

// Fails for a non-leaf tensor. A view that becomes a leaf is detached from its base.
Maybe<void> SetRequiresGrad(const Tensor& tensor, bool requires_grad);

// Marks a view of `source` that was made without recording, so that it never gets a gradient.
void CutFromBaseHistory(const Tensor& view, const Tensor& source);

// An in-place write. Create it before the write, to check that it can be recorded, and call Commit
// afterward to record it.
class Write {
 public:
  static Maybe<Write> To(const Tensor& target);

  const Tensor& target() const { return target_; }
  // Returns whether the target's storage has been written to since this object was created.
  bool IsMade() const { return target_.storage().version() != version_; }
  // Records that the target now holds the next output of `node`. For a node's first output this
  // allocates nothing and cannot fail, so a modified tensor never keeps its old history.
  void Commit(const std::shared_ptr<Node>& node);

 private:
  explicit Write(const Tensor& target)
      : target_(target), spec_(TensorSpec::Of(target)), version_(target.storage().version()) {}

  Tensor target_;
  TensorSpec spec_;
  uint64_t version_;
  // If the target is a view: its base, and the base's new history. They are held here because
  // another thread may detach the view during the write.
  std::optional<std::pair<Tensor, Edge>> base_;
};

// Call this after an in-place write that has no gradient. It makes any backward pass through
// `target` fail. A leaf is unaffected, and just has new values. `op` must have static lifetime.
void ForbidGradient(const Tensor& target, const char* op);

}  // namespace oneflow::autograd

#endif  // FUNCTIONAL_AUTOGRAD_HISTORY_H_
