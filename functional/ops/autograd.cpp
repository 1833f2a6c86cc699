#include <mutex>
#include <set>

#include "functional/autograd.yaml.h"
#include "functional/autograd/engine.h"
#include "functional/autograd/history.h"
#include "functional/create.yaml.h"
#include "oneflow/core/autograd/mode.h"
#include "oneflow/core/common/host_language.h"

namespace oneflow::functional::impl {

Maybe<bool> RequiresGrad(const Tensor& input) { return autograd::RequiresGrad(input); }
Maybe<bool> IsLeaf(const Tensor& input) { return autograd::IsLeaf(input); }
Maybe<int64_t> Version(const Tensor& input) {
  return static_cast<int64_t>(input.storage().version());
}
Maybe<bool> SharesStorage(const Tensor& input, const Tensor& other) {
  return input.SharesStorageWith(other);
}
Maybe<void> CheckIsWritable(const Tensor& input) { return input.CheckWritable(); }
Maybe<Tensor> Detach(const Tensor& input) { return input.Alias(); }

Maybe<Tensor> SetRequiresGrad(const Tensor& input, bool requires_grad) {
  JUST_MSG(autograd::SetRequiresGrad(input, requires_grad), About(input));
  return input;
}

Maybe<Tensor> DetachInPlace(const Tensor& input) {
  if (autograd::IsLeaf(input)) return JUST(functional::SetRequiresGrad(input, false));
  input.DropBase();
  autograd::SetEdge(input, {});
  return input;
}

Maybe<std::optional<Tensor>> GradOf(const Tensor& input) {
  if (input.autograd() != nullptr && input.autograd()->grad.has_value())
    return input.autograd()->grad;
  if (const Maybe<bool> retains = RetainsGrad(input);
      !autograd::IsLeaf(input) && retains.IsOk() && !retains.value())
    JUST(Host().warn(
        "this tensor is not a leaf, so backward() does not fill in its grad; call retain_grad() on "
        "it first, or read the grad of the leaf that it was computed from"));
  return std::optional<Tensor>();
}

Maybe<void> SetGrad(const Tensor& input, const std::optional<Tensor>& grad) {
  if (grad.has_value()) {
    CHECK_OR_RETURN(!grad->IsSameAs(input)) << "a tensor cannot be its own " << Named("grad");
    CHECK_OR_RETURN(TensorSpec::Of(*grad) == TensorSpec::Of(input))
        << Named("grad") << " must be like its tensor, " << input << ", but got " << *grad;
  }
  // The old one is dropped last, since that can run the program's code.
  const std::optional<Tensor> old = std::exchange(autograd::StateOf(input).grad, grad);
  return Ok();
}

Maybe<void> RetainGrad(const Tensor& input) {
  autograd::Node::Output* const output =
      JUST_MSG(autograd::OutputOf(input, "retain the gradient of"), About(input));
  output->grad_owner = input.autograd();
  return Ok();
}

Maybe<bool> RetainsGrad(const Tensor& input) {
  return !autograd::IsLeaf(input) &&
         JUST(autograd::OutputOf(input, "ask"))->grad_owner.lock() == input.autograd();
}

Maybe<Tensor> ImplicitGradient(const Tensor& output) {
  CHECK_OR_RETURN(output.numel() == 1 && !IsComplex(output.dtype()))
      << "grad can be implicitly created only for scalar outputs that are real, but got " << output
      << Named("output", "") << "; pass its " << Named("gradient");
  return JUST(functional::NewOnes(output, output.shape()));
}

Maybe<void> Backward(const Tensor& input, const std::optional<Tensor>& gradient,
                     std::optional<bool> retain_graph, bool create_graph,
                     std::optional<TensorSpan> inputs) {
  const Tensor first = gradient.has_value() ? *gradient : JUST(functional::ImplicitGradient(input));
  return BackwardFrom({&input, 1}, {&first, 1}, retain_graph, create_graph, inputs);
}

Maybe<void> BackwardToOne(const Tensor& input, const std::optional<Tensor>& gradient,
                          std::optional<bool> retain_graph, bool create_graph,
                          const Tensor& inputs) {
  return Backward(input, gradient, retain_graph, create_graph, TensorSpan(&inputs, 1));
}

Maybe<void> BackwardFrom(TensorSpan tensors, TensorSpan grad_tensors,
                         std::optional<bool> retain_graph, bool create_graph,
                         std::optional<TensorSpan> inputs) {
  return autograd::Accumulate(
      {tensors, grad_tensors, inputs, retain_graph.value_or(create_graph), create_graph});
}

Maybe<OptionalTensors> Gradients(TensorSpan outputs, TensorSpan inputs, TensorSpan grad_outputs,
                                 std::optional<bool> retain_graph, bool create_graph,
                                 bool allow_unused) {
  return autograd::Differentiate(
      {outputs, grad_outputs, inputs, retain_graph.value_or(create_graph), create_graph},
      allow_unused);
}

Maybe<int64_t> NumberOfBackward() { return static_cast<int64_t>(autograd::RunningBackward()); }

Maybe<bool> IsGradEnabled() { return autograd::IsRecording(); }
Maybe<bool> IsInferenceModeEnabled() { return autograd::ThreadMode().is_inference; }
Maybe<bool> SwapGradMode(bool mode) {
  return std::exchange(autograd::ThreadMode().is_enabled, mode);
}
Maybe<bool> SwapInferenceMode(bool mode) {
  return std::exchange(autograd::ThreadMode().is_inference, mode);
}

Maybe<int64_t> SwapNanDetection(int64_t level) {
  autograd::Mode& mode = autograd::ThreadMode();
  const bool detected_nans = std::exchange(mode.detects_nans, level > 0);
  return std::exchange(mode.detects_infinities, level > 1) ? 2 : int64_t{detected_nans};
}

Maybe<void> SetModulePath(std::string_view path) {
  static auto& mutex = *new std::mutex;
  static auto& paths = *new std::set<std::string>;
  const std::lock_guard lock(mutex);
  autograd::ThreadMode().module_path = path.empty() ? nullptr : paths.emplace(path).first->c_str();
  return Ok();
}

}  // namespace oneflow::functional::impl
