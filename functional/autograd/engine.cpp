#include "functional/autograd/engine.h"

#include <algorithm>
#include <atomic>
#include <limits>
#include <queue>
#include <tuple>
#include <unordered_set>
#include <vector>

#include "functional/autograd/accumulation.h"
#include "functional/autograd/history.h"
#include "functional/autograd/nan_detection.h"
#include "functional/autograd/step.h"
#include "oneflow/core/autograd/mode.h"
#include "oneflow/core/common/catch_exceptions.h"
#include "oneflow/core/common/host_language.h"
#include "oneflow/core/common/stack.h"
#include "oneflow/core/device/cuda/streams.h"

namespace oneflow::autograd {
namespace {

constexpr size_t kNodesBetweenInterrupts = 1024;

// The stack that a pass inside another must have left: enough for any kernel, and to raise an
// error.
constexpr int64_t kStackForNestedPass = 512 << 10;

class Engine;

thread_local int running_passes = 0;
// The outermost of this thread's passes, if it and all those inside it accumulate.
thread_local Engine* accumulating_pass = nullptr;

class Engine {
 public:
  Engine(const Pass& pass, bool accumulates)
      : pass_(pass), accumulates_(accumulates), outer_pass_(accumulating_pass) {
    if (!accumulates || running_passes == 0) accumulating_pass = accumulates ? this : nullptr;
    ++running_passes;
  }
  Engine(const Engine&) = delete;
  // The forward pass's streams must not overwrite what this pass has yet to read, even if it has
  // failed. If this call fails, so does any later work on that GPU.
  ~Engine() {
    --running_passes;
    accumulating_pass = outer_pass_;
    if (crosses_streams_) std::ignore = CatchExceptions(cuda::OrderBeforeAllWork);
  }

  // Collects the nodes to run, and reports every error that can be detected before running any.
  Maybe<void> Prepare(bool allows_unused) {
    CHECK_OR_RETURN(running_passes == 1 || HasStackLeft(kStackForNestedPass))
        << Error(ErrorKind::kRecursion) << running_passes
        << " backward passes are nested inside each other, which is more than the thread's stack "
           "holds";
    std::vector<Edge> roots;
    for (const Tensor& output : pass_.outputs) {
      roots.push_back(JUST(EdgeOf(output)));
      CHECK_OR_RETURN(roots.back())
          << "element " << roots.size() - 1
          << " of tensors does not require grad and does not have a grad_fn" << About(output);
    }
    std::vector<Edge> inputs;
    for (const Tensor& input : pass_.inputs.value_or(TensorSpan()))
      inputs.push_back(JUST(EdgeOf(input)));
    Collect(roots, inputs);
    // The pass runs on this thread's streams, whichever the forward pass has used.
    const auto is_apart = [](const Task& task) { return task.node->ran_on_side_stream; };
    crosses_streams_ =
        cuda::UsesSideStream() || std::any_of(tasks_.begin(), tasks_.end(), is_apart);
    if (crosses_streams_) JUST(cuda::OrderAfterAllWork());
    if (pass_.inputs.has_value()) JUST(KeepPathsToInputs(inputs, allows_unused));
    for (const Task& task : tasks_) {
      if (Maybe<void> whole = task.runs ? task.node->CheckSaved() : Ok(); !whole.IsOk())
        return task.node->Blame(std::move(whole).error());
    }
    for (size_t i = 0; i < roots.size(); ++i) {
      const TensorSpec& spec = roots[i].node->outputs[roots[i].output].spec;
      JUST_MSG(CheckGradient(pass_.gradients[i], spec), "the gradient of output " << i);
      JUST(Send(roots[i], pass_.gradients[i]));
    }
    return Ok();
  }

  Maybe<void> Run() {
    for (size_t i = 0; i < tasks_.size(); ++i) {
      if ((i + 1) % kNodesBetweenInterrupts == 0) JUST(Host().check_interrupt());
      Task& task = tasks_[i];
      Maybe<void> outcome = CatchExceptions([&] { return task.is_reached ? Visit(task) : Ok(); });
      if (!outcome.IsOk()) return task.node->Blame(std::move(outcome).error());
      JUST(VisitFinishedLeaves(*task.node));
      task.node = nullptr;
    }
    return Ok();
  }

  uint64_t Number() {
    static std::atomic<uint64_t> count{0};
    return number_ != 0 ? number_ : number_ = ++count;
  }

  void AddCallback(AfterBackward callback) { callbacks_.push_back(std::move(callback)); }

  // Runs the callbacks, and returns the first error: that of the pass, or else of one of them.
  Maybe<void> Conclude(Maybe<void> outcome) {
    for (size_t i = 0; i < callbacks_.size(); ++i) {
      Maybe<void> called = std::exchange(callbacks_[i], nullptr)(outcome.IsOk());
      if (outcome.IsOk()) outcome = std::move(called);
    }
    return outcome;
  }

  // Drops the updates of each `grad` that a callback assigns to.
  Maybe<void> RunCallbacks(std::vector<GradUpdate>& updates) {
    if (callbacks_.empty()) return Ok();
    OptionalTensors before;
    for (const GradUpdate& update : updates) before.push_back(update.state->grad);
    JUST(Conclude(Ok()));
    std::vector<GradUpdate> kept;
    for (size_t i = 0; i < updates.size(); ++i) {
      const std::optional<Tensor>& now = updates[i].state->grad;
      if (now.has_value() == before[i].has_value() &&
          (!now.has_value() || now->IsSameAs(*before[i])))
        kept.push_back(std::move(updates[i]));
    }
    updates = std::move(kept);
    return Ok();
  }

  OptionalTensors TakeCaptured() { return std::move(captured_); }
  std::vector<GradUpdate> TakeDeposits() { return std::move(deposits_); }

 private:
  struct Task {
    uint64_t number;
    std::shared_ptr<Node> node;
    Step::Gradients grads = {};
    // Pairs of {output index, index in `inputs`}.
    std::vector<std::pair<int, size_t>> captures = {};
    int64_t unvisited_edges = 1;  // Those that lead to this node.
    bool is_reached = true;
    bool runs = true;
  };

  // Orders the nodes by descending sequence number, which is a topological order for the backward.
  // A node that is older than all the `inputs` cannot lead to one, so it is not visited.
  void Collect(const std::vector<Edge>& roots, const std::vector<Edge>& inputs) {
    uint64_t oldest = inputs.empty() ? 0 : std::numeric_limits<uint64_t>::max();
    for (const Edge& input : inputs) {
      if (input) oldest = std::min(oldest, input.node->number);
    }
    const auto is_earlier = [](const Edge* a, const Edge* b) {
      return a->node->number < b->node->number;
    };
    std::priority_queue<const Edge*, std::vector<const Edge*>, decltype(is_earlier)> waiting(
        is_earlier);
    for (const Edge& root : roots) waiting.push(&root);
    while (!waiting.empty() && waiting.top()->node->number >= oldest) {
      const std::shared_ptr<Node>& node = waiting.top()->node;
      waiting.pop();
      if (!tasks_.empty() && tasks_.back().node == node) {
        ++tasks_.back().unvisited_edges;
        continue;
      }
      tasks_.push_back({node->number, node});
      for (const Edge& edge : node->edges) {
        if (edge) waiting.push(&edge);
      }
    }
  }

  // Returns the task of the edge's node, or null if the pass does not reach it.
  Task* Find(const Edge& edge) {
    if (!edge) return nullptr;
    const auto task = std::partition_point(tasks_.begin(), tasks_.end(), [&](const Task& each) {
      return each.number > edge.node->number;
    });
    return task != tasks_.end() && task->node == edge.node && task->is_reached ? &*task : nullptr;
  }

  Maybe<void> KeepPathsToInputs(const std::vector<Edge>& inputs, bool allows_unused) {
    CHECK_OR_RETURN(!inputs.empty()) << "inputs must hold at least one tensor";
    for (const Edge& edge : inputs) {
      CHECK_OR_RETURN(edge) << "element " << captured_.size() << " of inputs does not require grad";
      Task* const task = Find(edge);
      CHECK_OR_RETURN(task != nullptr || allows_unused)
          << "element " << captured_.size()
          << " of inputs appears to not have been used in the graph; pass allow_unused=True to get "
             "None for it";
      if (task != nullptr) task->captures.emplace_back(edge.output, captured_.size());
      captured_.emplace_back();
    }
    for (auto task = tasks_.rbegin(); task != tasks_.rend(); ++task) {
      const auto& edges = task->node->edges;
      task->runs = std::any_of(edges.begin(), edges.end(),
                               [this](const Edge& edge) { return Find(edge) != nullptr; });
      task->is_reached = task->runs || !task->captures.empty();
    }
    return Ok();
  }

  Maybe<void> Send(const Edge& edge, Tensor grad) {
    Task* const task = Find(edge);
    if (task == nullptr) return Ok();
    task->grads.resize(edge.node->outputs.size());
    return AddTo(task->grads[edge.output],
                 JUST(Conform(std::move(grad), edge.node->outputs[edge.output].spec)));
  }

  Maybe<void> Visit(Task& task) {
    Node& node = *task.node;
    for (int output = 0; output < std::ssize(task.grads); ++output) {
      if (task.grads[output].has_value()) JUST(RunHooksAndCapture(task, output));
    }
    if (!task.runs || node.is_leaf() || task.grads.empty()) {
      task.grads.clear();
      return Ok();
    }
    absl::InlinedVector<bool, 8> needs;
    for (const Edge& edge : node.edges) needs.push_back(Find(edge) != nullptr);
    Step::Gradients results =
        JUST(ThreadMode().detects_nans ? ApplyDetectingNans(task, needs) : Apply(task, needs));
    if (!pass_.retains_graph) node.ReleaseSaved();
    for (size_t i = 0; i < results.size(); ++i) {
      if (results[i].has_value()) JUST(Send(node.edges[i], *std::move(results[i])));
    }
    return Ok();
  }

  // A leaf is older than the rest of the graph, and so its turn comes last. Its hooks run sooner,
  // as soon as its gradient is complete, so that they can overlap communication with the pass.
  // Those of a global tensor do not, since the ranks must communicate in one order whichever have
  // hooks.
  Maybe<void> VisitFinishedLeaves(const Node& node) {
    for (const Edge& edge : node.edges) {
      if (!edge || !edge.node->is_leaf()) continue;
      const Node::Output& output = edge.node->outputs[0];
      Task* const leaf =
          output.hooks != nullptr && !output.spec.layout.has_value() ? Find(edge) : nullptr;
      if (leaf == nullptr || --leaf->unvisited_edges > 0) continue;
      Maybe<void> outcome = CatchExceptions([&] { return Visit(*leaf); });
      if (!outcome.IsOk()) return leaf->node->Blame(std::move(outcome).error());
    }
    return Ok();
  }

  static Maybe<Step::Gradients> Apply(Task& task, absl::Span<const bool> needs) {
    CHECK_OR_RETURN(task.node->backward != nullptr)
        << "the op failed after it had written to this tensor, so the tensor has no gradient";
    Step step(task.node, std::exchange(task.grads, {}), needs);
    if (Maybe<void> outcome = task.node->backward(step); !outcome.IsOk())
      return std::move(outcome).error();
    return std::move(step).TakeResults();
  }

  static Maybe<Step::Gradients> ApplyDetectingNans(Task& task, absl::Span<const bool> needs) {
    std::vector<LabeledOperand> inputs;
    for (const std::optional<Tensor>& grad : task.grads) {
      if (grad.has_value()) inputs.push_back({"the result's gradient", *grad});
    }
    for (const Saved& saved : task.node->saved) inputs.push_back({saved.name, saved.alias});
    Step::Gradients results = JUST(Apply(task, needs));
    TensorTuple made;
    functional::ForEachTensor(results, [&](const Tensor& grad) { made.push_back(grad); });
    JUST(CheckMadeNoNan("it", inputs, made));
    return results;
  }

  // Runs the hooks on a fully accumulated gradient, and then stores it for `inputs` or for `grad`.
  Maybe<void> RunHooksAndCapture(Task& task, int index) {
    const Node::Output& output = task.node->outputs[index];
    const std::shared_ptr<State> grad_owner =
        accumulates_ && !pass_.inputs.has_value() ? output.grad_owner.lock() : nullptr;
    if (grad_owner == nullptr && output.hooks == nullptr && task.captures.empty()) return Ok();
    // What flows on is the same for the ranks that look at it as for those that do not.
    Tensor grad = JUST(ToSbpOf(*task.grads[index], output.spec));
    if (output.hooks != nullptr) {
      // A hook may add or remove others.
      for (const auto& [id, hook] : std::map(*output.hooks)) {
        if (const std::optional<Tensor> other = JUST(hook(grad))) {
          JUST_MSG(CheckGradient(*other, output.spec), "the result of a hook");
          grad = JUST(ToSbpOf(JUST(Conform(*other, output.spec)), output.spec));
          task.grads[index] = grad;
        }
      }
    }
    for (const auto& [captured, input] : task.captures) {
      if (captured == index) captured_[input] = grad;
    }
    if (grad_owner != nullptr && grad_owner->requires_grad() && grad_owner->edge.node == task.node)
      deposits_.push_back({grad_owner, grad});
    return Ok();
  }

  const Pass& pass_;
  bool accumulates_;
  Engine* outer_pass_;
  uint64_t number_ = 0;
  std::vector<AfterBackward> callbacks_;
  bool crosses_streams_ = false;
  std::vector<Task> tasks_;
  OptionalTensors captured_;
  std::vector<GradUpdate> deposits_;
};

Maybe<void> CheckCounts(const Pass& pass) {
  CHECK_EQ_OR_RETURN(pass.gradients.size(), pass.outputs.size())
      << "expected a gradient for each of the " << pass.outputs.size() << " outputs, but got "
      << pass.gradients.size();
  return Ok();
}

}  // namespace

Maybe<void> Accumulate(const Pass& pass) {
  JUST(CheckCounts(pass));
  const GradMode mode(pass.creates_graph);
  Engine engine(pass, /*accumulates=*/true);
  JUST(engine.Prepare(/*allows_unused=*/true));
  if (Maybe<void> ran = engine.Run(); !ran.IsOk()) return engine.Conclude(std::move(ran));
  std::vector<GradUpdate> updates = engine.TakeDeposits();
  OptionalTensors captured = engine.TakeCaptured();
  std::unordered_set<const State*> seen;
  for (size_t i = 0; i < captured.size(); ++i) {
    const std::shared_ptr<State>& state = (*pass.inputs)[i].autograd();
    if (captured[i].has_value() && seen.insert(state.get()).second)
      updates.push_back({state, *std::move(captured[i])});
  }
  JUST(engine.RunCallbacks(updates));
  return ApplyGradUpdates(std::move(updates));
}

uint64_t RunningBackward() {
  return accumulating_pass != nullptr ? accumulating_pass->Number() : 0;
}

Maybe<void> RunAfterBackward(AfterBackward callback) {
  CHECK_NOTNULL_OR_RETURN(accumulating_pass) << "this thread is not running backward()";
  accumulating_pass->AddCallback(std::move(callback));
  return Ok();
}

Maybe<OptionalTensors> Differentiate(const Pass& pass, bool allows_unused) {
  JUST(CheckCounts(pass));
  const GradMode mode(pass.creates_graph);
  Engine engine(pass, /*accumulates=*/false);
  JUST(engine.Prepare(allows_unused));
  JUST(engine.Run());
  OptionalTensors grads = engine.TakeCaptured();
  for (size_t i = 0; i < grads.size(); ++i) {
    CHECK_OR_RETURN(grads[i].has_value() || allows_unused)
        << "no gradient has reached element " << i
        << " of inputs; pass allow_unused=True to get None for it";
  }
  return grads;
}

}  // namespace oneflow::autograd
