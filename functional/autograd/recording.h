#ifndef FUNCTIONAL_AUTOGRAD_RECORDING_H_
#define FUNCTIONAL_AUTOGRAD_RECORDING_H_

#include <functional>
#include <optional>
#include <utility>

#include "functional/autograd/history.h"
#include "functional/autograd/step.h"

namespace oneflow::autograd {

// Puts one call on the tape. In order: WillWrite, Watch and Keep the arguments, run the op, Attach
// and Keep its results, and Finish. Until Attach, no tensor has changed.
class Recording {
 public:
  // `op` must last for good.
  explicit Recording(const char* op) : node_(Node::Make(op)) {}
  Recording(const Recording&) = delete;
  // If the op has written and then failed, no gradient can pass through its target.
  ~Recording();

  Maybe<void> WillWrite(const Tensor& target);

  // Adds an edge for each tensor of an argument that may have a gradient.
  template <typename T>
  Maybe<Slot> Watch(const T& argument) {
    const auto begin = static_cast<int>(inputs_.size());
    functional::ForEachTensor(argument,
                              [this](const Tensor& tensor) { inputs_.push_back(&tensor); });
    return AddEdges(begin);
  }
  bool Needs(Slot slot) const;

  // A tensor that the op will overwrite is copied.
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

  // Gives the next result this node as its history, unless it is an input that was left as it was.
  // If it shares an input's memory, it is a view of that kind.
  void Attach(const Tensor& result, ViewKind kind, bool is_differentiable = true);

  void Finish(std::function<Maybe<void>(Step&)> backward) { node_->backward = std::move(backward); }

 private:
  Maybe<Slot> AddEdges(int begin);
  // Leaves a placeholder.
  Maybe<void> Save(const char* name, Tensor& tensor);

  std::shared_ptr<Node> node_;
  absl::InlinedVector<const Tensor*, 4> inputs_;
  std::vector<Write> writes_;  // Those that have yet to be made.
};

}  // namespace oneflow::autograd

#endif  // FUNCTIONAL_AUTOGRAD_RECORDING_H_
