// The tape: a node for each recorded op, with an edge to the node behind each input. One thread at
// a time may use a graph; in Python the GIL sees to that.
#ifndef ONEFLOW_CORE_AUTOGRAD_NODE_H_
#define ONEFLOW_CORE_AUTOGRAD_NODE_H_

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "absl/container/inlined_vector.h"
#include "oneflow/core/global/tensor_spec.h"

namespace oneflow::autograd {

struct Node;
class Step;

// One output of a node. With no node, there is no gradient to pass on.
struct Edge {
  explicit operator bool() const { return node != nullptr; }

  std::shared_ptr<Node> node;
  int output = 0;
};

// What a tensor has once it has had to do with gradients.
struct State {
  State() = default;
  State(const State&) = delete;
  State& operator=(const State&) = delete;
  ~State();

  bool requires_grad() const { return edge && !is_frozen; }

  Edge edge;
  bool is_frozen = false;  // A leaf keeps its node and its hooks while it needs no gradient.
  std::optional<Tensor> grad;
  // How often `edge` has been replaced. A view has its base's count, as of its own edge.
  uint64_t generation = 0;
};

// A tensor that a gradient needs. It holds an alias, so that it makes no cycle with the tensor.
struct Saved {
  static constexpr int kNoOutput = -1;

  Tensor alias;
  uint64_t version;
  const char* name;
  Edge edge;
  int own_output = kNoOutput;  // In place of an edge to the node that holds it.
};

// It may return another gradient.
using Hook = std::function<Maybe<std::optional<Tensor>>(const Tensor& grad)>;

struct Node {
  struct Output {
    TensorSpec spec;
    // The tensor whose `grad` collects this gradient: a leaf, or one that retains it.
    std::weak_ptr<State> keeper = {};
    std::shared_ptr<std::map<uint64_t, Hook>> hooks = nullptr;
  };

  // Notes the host language's line. The names must last for good. A chain of any length is freed
  // without recursion.
  static std::shared_ptr<Node> Make(const char* op);

  // Call it once the edges are complete: a node's number is above those of the nodes behind it.
  void TakeNumber();

  bool is_leaf() const { return op == nullptr; }
  // "LogSoftmaxBackward"
  std::string Name() const;

  // Fails if the saved tensors have been released, or if one has been written to.
  Maybe<void> CheckSaved() const;
  void ReleaseSaved();
  // Adds the forward call to an error of its gradient.
  Error Blame(Error error) const;

  const char* op = nullptr;  // Null for a leaf.
  const char* outer_op = nullptr;
  const StackFrame* site = nullptr;
  uint64_t number = 0;
  absl::InlinedVector<Edge, 2> edges;
  absl::InlinedVector<Output, 1> outputs;
  absl::InlinedVector<Saved, 2> saved;
  bool is_released = false;
  bool ran_on_side_stream = false;  // Whether the op may have been queued on one.
  std::function<Maybe<void>(Step&)> backward;
  Node* next_to_free = nullptr;
};

}  // namespace oneflow::autograd

#endif  // ONEFLOW_CORE_AUTOGRAD_NODE_H_
