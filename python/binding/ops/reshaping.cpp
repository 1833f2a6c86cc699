// Implements the functors of yaml/reshaping.yaml, which change a tensor's shape in place.
//
// A C++ Tensor never changes its shape or its memory, so each of these points the Python object at
// a new one, the successor. Views, saved tensors, exported arrays and the kernels of other threads
// hold the old one, and stay valid.

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <utility>

#include "absl/functional/function_ref.h"
#include "functional/assign.yaml.h"
#include "functional/autograd.yaml.h"
#include "functional/autograd/history.h"
#include "functional/axes.yaml.h"
#include "functional/create.yaml.h"
#include "functional/view.yaml.h"
#include "oneflow/core/autograd/mode.h"
#include "python/binding/types/tensor_object.h"

namespace oneflow::python::impl {
namespace {

// During a call, one handle is in the Python object and one is the converted argument.
constexpr int kHandlesInCall = 2;

std::optional<Tensor> StoredGrad(const Tensor& tensor) {
  return tensor.autograd() != nullptr ? tensor.autograd()->grad : std::nullopt;
}

// Returns whether the tensor is a leaf that requires a gradient, or once did.
bool HasLeafNode(const Tensor& tensor) {
  return tensor.autograd() != nullptr && tensor.autograd()->edge && autograd::IsLeaf(tensor);
}

autograd::Node::Output& OwnOutput(const Tensor& tensor) {
  const autograd::Edge& edge = tensor.autograd()->edge;
  return edge.node->outputs[edge.output];
}

Maybe<std::optional<Tensor>> RefuseStaleGradient(const Tensor& grad) {
  RETURN_ERROR() << "a leaf of shape " << ToString(grad.shape())
                 << " has been reshaped in place since this graph was recorded, so it cannot take "
                    "the gradient; call backward() before changing the leaf";
}

// Fails unless autograd can follow a change to the tensor in the current mode.
Maybe<void> CheckModeAllowsChange(const Tensor& input) {
  if (!autograd::RequiresGrad(input)) return Ok();
  if (autograd::IsLeaf(input)) {
    CHECK_OR_RETURN(!autograd::IsRecording())
        << About(input)
        << "a leaf Variable that requires grad is being used in an in-place operation; change it "
           "under flow.no_grad(), or use an op that returns a view";
  } else {
    CHECK_OR_RETURN(autograd::IsRecording())
        << About(input)
        << "a tensor that has a grad_fn cannot be reshaped in place while ops are not recorded; "
           "detach() it first, or use an op that returns a view";
  }
  return Ok();
}

Maybe<void> CheckHasNoGrad(const Tensor& input) {
  CHECK_OR_RETURN(!StoredGrad(input).has_value())
      << "the grad of " << Named("input") << " would not fit the new shape; set it to None first";
  return Ok();
}

// Returns the tensor's Python object. Other code may have pointed that at another tensor, because
// reading the arguments can run Python code, and an op can release the GIL.
Maybe<PyObject*> ObjectStillHolding(const Tensor& input) {
  CHECK_NOTNULL_OR_RETURN(input.host_object())
      << Named("input") << " was given another shape or other memory during this call";
  return static_cast<PyObject*>(input.host_object());
}

// Puts `successor` in the place of `input`, with `grad` as its grad. It takes over the role of a
// leaf, with its hooks, and the effect of retain_grad().
Maybe<Tensor> Succeed(const Tensor& input, Tensor successor, std::optional<Tensor> grad) {
  const bool is_leaf = HasLeafNode(input);
  const bool retains_grad = JUST(functional::RetainsGrad(input));
  decltype(autograd::Node::Output::hooks) refusal;
  if (is_leaf) {
    JUST(autograd::SetRequiresGrad(successor, true));
    JUST(autograd::SetRequiresGrad(successor, autograd::RequiresGrad(input)));
    refusal = std::make_shared<decltype(refusal)::element_type>();
    refusal->emplace(0, RefuseStaleGradient);
  }
  if (retains_grad) JUST(functional::RetainGrad(successor));
  if (grad.has_value()) autograd::StateOf(successor).grad = std::move(grad);
  PyObject* const object = JUST(ObjectStillHolding(input));

  // Nothing fails from here on.
  if (is_leaf) OwnOutput(successor).hooks = std::exchange(OwnOutput(input).hooks, refusal);
  if (retains_grad) OwnOutput(input).grad_owner.reset();
  ReplaceTensor(object, successor);
  return successor;
}

// Replaces the tensor, and its grad, by the views that `view_of` makes of them.
Maybe<Tensor> BecomeView(const Tensor& input,
                         absl::FunctionRef<Maybe<Tensor>(const Tensor&)> view_of) {
  JUST(CheckModeAllowsChange(input));
  Tensor view = JUST(view_of(input));
  // The strides of a global tensor do not show whether it has been transposed.
  if (!input.is_global() && view.shape() == input.shape() && view.strides() == input.strides())
    return input;
  std::optional<Tensor> grad = StoredGrad(input);
  if (grad.has_value()) grad = JUST(view_of(*grad));
  return Succeed(input, std::move(view), std::move(grad));
}

// The number of elements that fit between the tensor's first element and the end of its storage.
int64_t CapacityOf(const Tensor& tensor) {
  return (tensor.storage().end() - tensor.data()) / SizeOf(tensor.dtype());
}

// Returns a new tensor of shape `size` that starts with all that the storage holds from the first
// element of `input` on. The rest is 0.
Maybe<Tensor> GrownCopy(const Tensor& input, Int64List size) {
  const int64_t kept = CapacityOf(input);
  Tensor grown = JUST(functional::NewZeros(input, size));
  JUST(functional::CopyInPlace(JUST(grown.View({kept}, {1})), JUST(input.View({kept}, {1}))));
  return grown;
}

}  // namespace

Maybe<Tensor> SqueezeInPlace(const Tensor& input, OptionalInt32List dim) {
  return BecomeView(input, [&](const Tensor& x) { return functional::Squeeze(x, dim); });
}

Maybe<Tensor> UnsqueezeInPlace(const Tensor& input, int32_t dim) {
  return BecomeView(input, [&](const Tensor& x) { return functional::Unsqueeze(x, dim); });
}

Maybe<Tensor> TransposeInPlace(const Tensor& input, int32_t dim0, int32_t dim1) {
  return BecomeView(input, [&](const Tensor& x) { return functional::Transpose(x, dim0, dim1); });
}

Maybe<Tensor> SwapAxesInPlace(const Tensor& input, int32_t axis0, int32_t axis1) {
  return BecomeView(input, [&](const Tensor& x) { return functional::SwapAxes(x, axis0, axis1); });
}

Maybe<Tensor> TransposeMatrixInPlace(const Tensor& input) {
  return BecomeView(input, [](const Tensor& x) { return functional::TransposeMatrix(x); });
}

Maybe<Tensor> ResizeInPlace(const Tensor& input, Int64List size) {
  if (std::ranges::equal(size, input.shape())) return input;
  const int64_t numel = JUST_MSG(CountElements(size), AboutParameter("size"));
  CHECK_OR_RETURN(!input.is_global())
      << About(input) << "a global tensor cannot be resized; use reshape(), or call to_local()";
  CHECK_OR_RETURN(!autograd::RequiresGrad(input))
      << About(input) << "cannot resize variables that require grad; use reshape()";
  JUST(CheckHasNoGrad(input));
  const bool is_shared =
      input.storage().begin() != input.storage().end() && input.HasOtherUsers(kHandlesInCall);
  if (numel > CapacityOf(input)) {
    CHECK_OR_RETURN(!is_shared) << "the memory of " << Named("input") << " holds "
                                << CapacityOf(input) << " elements, and cannot grow to " << numel
                                << " while a view, an array, a graph or another thread may use it; "
                                   "clone() the tensor first";
    return Succeed(input, JUST(GrownCopy(input, size)), std::nullopt);
  }
  Tensor resized = JUST(input.View(Shape(size.begin(), size.end()), ContiguousStrides(size)));
  if (is_shared) {
    // Autograd can relate a view to its base only if the base has all of the view's elements.
    if (!input.is_contiguous() || numel > input.numel()) resized.view_kind() = ViewKind::kOpaque;
    resized.MarkViewOf(input);
  }
  return Succeed(input, std::move(resized), std::nullopt);
}

Maybe<Tensor> ResizeAsInPlace(const Tensor& input, const Tensor& the_template) {
  return ResizeInPlace(input, the_template.shape());
}

Maybe<Tensor> SetInPlace(const Tensor& input, const std::optional<Tensor>& source) {
  CHECK_OR_RETURN(!input.is_global() && !(source.has_value() && source->is_global()))
      << Named("input") << " and " << Named("source")
      << " must be local tensors; assign to the data of a global tensor instead";
  CHECK_OR_RETURN(!autograd::IsRecording() || !autograd::AnyRequiresGrad(input, source))
      << "set_() has no gradient, but " << Named("input") << " or " << Named("source")
      << " requires one; call it under flow.no_grad()";
  JUST(CheckModeAllowsChange(input));
  Tensor successor = source.has_value() ? source->Alias()
                                        : JUST(Tensor::Empty({0}, input.dtype(), input.device()));
  CHECK_OR_RETURN(successor.dtype() == input.dtype() && successor.device() == input.device())
      << Named("source") << " must have the dtype and device of " << input << ", but got "
      << successor;
  if (source.has_value() && source->IsSameAs(input)) return input;
  if (successor.shape() != input.shape()) {
    JUST(CheckHasNoGrad(input));
  } else if (HasLeafNode(input)) {
    // Gradients from the graphs that are already recorded still fit, so the leaf keeps its node.
    successor.autograd() = input.autograd();
    ReplaceTensor(JUST(ObjectStillHolding(input)), successor);
    return successor;
  }
  return Succeed(input, std::move(successor), StoredGrad(input));
}

}  // namespace oneflow::python::impl
