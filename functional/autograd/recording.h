// Recording, which adds one op call to the autograd graph as a Node. The generated entry points use
// it for ops with gradient formulas, and an op with `grad: manual` uses it directly. See
// docs/guides/autograd.md.
// This header is public: see docs/reference/cpp-api.md.

#ifndef FUNCTIONAL_AUTOGRAD_RECORDING_H_
#define FUNCTIONAL_AUTOGRAD_RECORDING_H_

#include <functional>
#include <optional>
#include <utility>

#include "functional/autograd/history.h"
#include "functional/autograd/step.h"

namespace oneflow::autograd {

// Records one op call. Use it in this order:
//
//   1. WillWrite for each tensor that the op modifies in place.
//   2. Watch for each differentiable argument, and Keep for each one that the backward needs.
//   3. Run the op.
//   4. Attach for each result, and Keep for each one that the backward needs.
//   5. Finish, with the backward function.
//
// No tensor's history changes before Attach.
class Recording {
 public:
  // `op` is the op's name, and must have static lifetime.
  explicit Recording(const char* op) : node_(Node::Make(op)) {}
  Recording(const Recording&) = delete;
  // If the op failed after an in-place write, makes any backward pass through the target fail.
  ~Recording();

  Maybe<void> WillWrite(const Tensor& target);

  // Adds an edge for each tensor in a differentiable argument. The returned Slot identifies the
  // argument in Needs, Step::Needs and Step::Give.
  template <typename T>
  Maybe<Slot> Watch(const T& argument) {
    const auto begin = static_cast<int>(inputs_.size());
    functional::ForEachTensor(argument,
                              [this](const Tensor& tensor) { inputs_.push_back(&tensor); });
    return AddEdges(begin);
  }
  bool Needs(Slot slot) const;

  // Makes Keep clone every tensor, so that the caller may change them before the backward pass.
  void SaveCopies() { saves_copies_ = true; }

  // Saves `value` for the backward pass if `is_needed`, like save_for_backward. Step::Load
  // retrieves it as a Holder. A tensor that the op will overwrite is cloned.
  template <typename Holder, typename T>
  Maybe<Kept<Holder>> Keep(const char* name, const T& value, bool is_needed) {
    if (!is_needed) return Kept<Holder>();
    Kept<Holder> kept{functional::Hold<Holder>(value), static_cast<int>(node_->saved.size())};
    Maybe<void> outcome = Ok();
    functional::ForEachTensor(*kept.outline, [&](Tensor& tensor) {
      if (outcome.IsOk()) outcome = Save(name, tensor);
    });
    JUST(std::move(outcome));
    return kept;
  }

  // Makes `result` the node's next output and sets its history, unless it is an input returned
  // unchanged. If it shares an input's memory, it becomes a view of that input, of the given kind.
  void Attach(const Tensor& result, ViewKind kind, bool is_differentiable = true);

  // Declares that the backward function will own objects of the host language.
  void MarkHostObjects() { node_->reaches_host_objects = true; }

  void Finish(std::function<Maybe<void>(Step&)> backward) { node_->backward = std::move(backward); }

 private:
  Maybe<Slot> AddEdges(int begin);
  // Moves `tensor` into the node's saved tensors, and replaces it with a placeholder.
  Maybe<void> Save(const char* name, Tensor& tensor);

  std::shared_ptr<Node> node_;
  absl::InlinedVector<const Tensor*, 4> inputs_;
  bool saves_copies_ = false;
  std::vector<Write> writes_;  // The in-place writes that have not been committed yet.
};

}  // namespace oneflow::autograd

#endif  // FUNCTIONAL_AUTOGRAD_RECORDING_H_
