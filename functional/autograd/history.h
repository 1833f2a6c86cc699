// How a tensor is joined to the tape. A tracked view follows its base: when a write gives the base
// a new history, the view's own is derived from that.
#ifndef FUNCTIONAL_AUTOGRAD_HISTORY_H_
#define FUNCTIONAL_AUTOGRAD_HISTORY_H_

#include <optional>

#include "functional/types/for_each_tensor.h"
#include "oneflow/core/autograd/node.h"

namespace oneflow::autograd {

inline bool IsDifferentiable(DType dtype) { return !IsIntegerOrBool(dtype); }

bool RequiresGrad(const Tensor& tensor);
// Whether it does, or the tensor that it is a view of.
bool SharesHistory(const Tensor& tensor);
bool IsLeaf(const Tensor& tensor);

template <typename... Values>
bool AnyRequiresGrad(const Values&... values) {
  return functional::AnyTensor(RequiresGrad, values...);
}

State& StateOf(const Tensor& tensor);

// Where the tensor's gradient goes; nowhere unless it requires one.
Maybe<Edge> EdgeOf(const Tensor& tensor);
// The output that is behind it. Fails unless it requires a gradient; `action` is for the message.
Maybe<Node::Output*> OutputOf(const Tensor& tensor, const char* action);

// Replaces the history of the tensor alone.
void SetEdge(const Tensor& tensor, Edge edge);

// Fails for a tensor that is no leaf. A view that becomes a leaf leaves its base.
Maybe<void> SetRequiresGrad(const Tensor& tensor, bool requires_grad);

// For a view that was made without being recorded.
void CutFromBaseHistory(const Tensor& view, const Tensor& source);

// A write in place, which is checked before it is made and recorded after.
class Write {
 public:
  static Maybe<Write> To(const Tensor& target);

  const Tensor& target() const { return target_; }
  // Whether the target's memory has been written to since.
  bool IsMade() const { return target_.storage().version() != version_; }
  // The target now holds the values of the next output of `node`. For a node's first output this
  // allocates nothing, so that a write is never left with the history of the values before it.
  void Commit(const std::shared_ptr<Node>& node);

 private:
  explicit Write(const Tensor& target)
      : target_(target), spec_(TensorSpec::Of(target)), version_(target.storage().version()) {}

  Tensor target_;
  TensorSpec spec_;
  uint64_t version_;
  // For a view, which another thread may cut loose during the write: its base, and the base's
  // history to be.
  std::optional<std::pair<Tensor, Edge>> base_;
};

// After a write that has no gradient, makes any backward pass through `target` fail. A leaf just
// has new values. `op` must last for good.
void ForbidGradient(const Tensor& target, const char* op);

}  // namespace oneflow::autograd

#endif  // FUNCTIONAL_AUTOGRAD_HISTORY_H_
