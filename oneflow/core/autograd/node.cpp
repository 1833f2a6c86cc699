#include "oneflow/core/autograd/node.h"

#include <atomic>
#include <string_view>

#include "absl/strings/ascii.h"
#include "oneflow/core/autograd/mode.h"
#include "oneflow/core/common/host_language.h"
#include "oneflow/core/device/cuda/streams.h"

namespace oneflow::autograd {
namespace {

// Avoids recursion: nodes released by this deletion are queued, and the outermost call frees them.
void Free(Node* node) {
  thread_local Node* waiting = nullptr;
  thread_local bool is_freeing = false;
  node->next_in_list = std::exchange(waiting, node);
  if (std::exchange(is_freeing, true)) return;
  while (waiting != nullptr) delete std::exchange(waiting, waiting->next_in_list);
  is_freeing = false;
}

}  // namespace

// A gradient may have its own `grad`, to any depth, so the chain is freed in a loop.
State::~State() {
  while (grad.has_value() && grad->autograd() != nullptr && grad->is_only_handle() &&
         grad->autograd().use_count() == 1)
    grad = std::exchange(grad->autograd()->grad, std::nullopt);
}

std::shared_ptr<Node> Node::Make(const char* op) {
  std::shared_ptr<Node> node(new Node, Free);
  node->op = op;
  node->ran_on_side_stream = op != nullptr && cuda::UsesSideStream();
  if (op != nullptr) {
    node->outer_op = Host().running_op();
    node->site = Host().calling_site();
    node->module_path = ThreadMode().module_path;
  }
  return node;
}

void Node::AssignSequenceNumber() {
  static std::atomic<uint64_t> count{0};
  number = count.fetch_add(1, std::memory_order_relaxed);
  for (const Edge& edge : edges) reaches_host_objects |= edge && edge.node->reaches_host_objects;
}

std::string Node::Name() const {
  if (is_leaf()) return "AccumulateGrad";
  std::string name;
  bool starts_word = true;
  for (const char letter : std::string_view(op)) {
    if (letter != '_') name += starts_word ? absl::ascii_toupper(letter) : letter;
    starts_word = letter == '_';
  }
  return name + "Backward";
}

Maybe<void> Node::CheckSaved() const {
  CHECK_OR_RETURN(!is_released)
      << "Trying to backward through the graph a second time, but its saved tensors have been "
         "freed; pass retain_graph=True the first time";
  for (const Saved& tensor : saved) {
    CHECK_EQ_OR_RETURN(tensor.alias.storage().version(), tensor.version)
        << op << " saved its " << tensor.name << " (" << tensor.alias
        << "), which has since been modified by an inplace operation; change a clone() instead";
  }
  return Ok();
}

void Node::ReleaseSaved() {
  if (saved.empty()) return;
  is_released = true;
  // Freeing a tensor can run Python code, which must find this node in a consistent state.
  const auto released = std::exchange(saved, {});
}

Error Node::Blame(Error error) const {
  if (is_leaf()) return error;
  Error context = Error::RuntimeError() << "in the gradient of " << op;
  if (outer_op != nullptr && std::string_view(outer_op).find(op) == std::string_view::npos)
    context = std::move(context) << " in " << outer_op;
  if (module_path != nullptr) context = std::move(context) << " in module " << module_path;
  if (site == nullptr) return std::move(error).Within(context);
  return std::move(error)
      .Within(std::move(context) << ", called at " << site->file << ":" << site->line)
      .At(*site);
}

}  // namespace oneflow::autograd
