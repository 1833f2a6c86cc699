// The autograd graph. Each recorded op has a Node, with an Edge to the node that produced each of
// its inputs. Only one thread at a time may use a graph; in Python, the GIL guarantees that.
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

// Refers to one output of a node. An edge with a null node means that no gradient is needed.
struct Edge {
  explicit operator bool() const { return node != nullptr; }

  std::shared_ptr<Node> node;
  int output = 0;
};

// A tensor's autograd metadata, like PyTorch's AutogradMeta. It is allocated on first use.
struct State {
  State() = default;
  State(const State&) = delete;
  State& operator=(const State&) = delete;
  ~State();

  bool requires_grad() const { return edge && !is_frozen; }

  Edge edge;
  // Set when requires_grad is turned off on a leaf, which then keeps its node and its hooks.
  bool is_frozen = false;
  std::optional<Tensor> grad;
  // For a base tensor, the number of times that `edge` has been replaced. A view stores the count
  // that its base had when the view's edge was set, so a difference means that the edge is stale.
  uint64_t generation = 0;
};

// A tensor saved for the backward pass. It is held as an alias without autograd metadata, so that
// saving an op's own output does not create a reference cycle.
struct Saved {
  static constexpr int kNoOutput = -1;

  Tensor alias;
  uint64_t version;
  const char* name;
  Edge edge;
  // If the tensor is an output of the node that saved it, its index there; `edge` is then empty.
  int own_output = kNoOutput;
};

// A gradient hook. If it returns a tensor, that tensor replaces the gradient.
using Hook = std::function<Maybe<std::optional<Tensor>>(const Tensor& grad)>;

struct Node {
  struct Output {
    TensorSpec spec;
    // The tensor whose `grad` accumulates this gradient: a leaf, or one that called retain_grad().
    std::weak_ptr<State> grad_owner = {};
    std::shared_ptr<std::map<uint64_t, Hook>> hooks = nullptr;
  };

  // Creates a node, and records the line of the user's program that called the op. `op` must have
  // static lifetime. Nodes are freed without recursion, so a graph may be arbitrarily deep.
  static std::shared_ptr<Node> Make(const char* op);

  // Assigns the sequence number. Call it after all the edges are set, so that a node's number is
  // greater than the numbers of the nodes that it points to.
  void AssignSequenceNumber();

  bool is_leaf() const { return op == nullptr; }
  // Returns the name that grad_fn shows, such as "LogSoftmaxBackward".
  std::string Name() const;

  // Fails if the saved tensors have been released, or if one has been modified in place.
  Maybe<void> CheckSaved() const;
  void ReleaseSaved();
  // Adds the forward op's name and call site to an error raised while computing its gradient.
  Error Blame(Error error) const;

  const char* op = nullptr;  // Null for a leaf.
  const char* outer_op = nullptr;
  const StackFrame* site = nullptr;
  const char* module_path = nullptr;  // See Mode.
  uint64_t number = 0;
  absl::InlinedVector<Edge, 2> edges;
  absl::InlinedVector<Output, 1> outputs;
  absl::InlinedVector<Saved, 2> saved;
  bool is_released = false;
  bool ran_on_side_stream = false;  // Whether the forward op may have run on a non-default stream.
  // Whether this node's `backward`, or that of a node behind it, owns objects of the host language.
  // Its garbage collector must then look through the node for cycles.
  bool reaches_host_objects = false;
  std::function<Maybe<void>(Step&)> backward;
  // Scratch space for the walks that must not allocate: freeing a graph, and finding its cycles.
  Node* next_in_list = nullptr;
  uint64_t last_walk = 0;
  int64_t references_seen = 0;
};

}  // namespace oneflow::autograd

#endif  // ONEFLOW_CORE_AUTOGRAD_NODE_H_
