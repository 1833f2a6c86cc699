// Implements the functors of yaml/autograd.yaml that handle Python objects.

#include <algorithm>
#include <set>

#include "functional/autograd/accumulation.h"
#include "functional/autograd/engine.h"
#include "functional/autograd/recording.h"
#include "oneflow/core/autograd/mode.h"
#include "python/binding/call/arguments.h"
#include "python/binding/call/results.h"
#include "python/binding/cpython/gil.h"
#include "python/binding/cpython/host_language.h"
#include "python/binding/types/bound_classes.h"
#include "python/binding/types/function_backward.h"
#include "python/binding/types/hooks.h"
#include "python/binding/types/tensor_object.h"

namespace oneflow::python::impl {
namespace {

bool IsAmong(const Tensor& tensor, TensorSpan tensors) {
  return std::any_of(tensors.begin(), tensors.end(),
                     [&](const Tensor& other) { return other.IsSameAs(tensor); });
}

}  // namespace

Maybe<PyRef> GradFn(const Tensor& input) {
  return WrapNode(autograd::IsLeaf(input) ? nullptr : JUST(autograd::EdgeOf(input)).node);
}

// Implements `tensor.data = data`. The storage of a C++ Tensor never changes, so the Python object
// is pointed at a new Tensor. Existing autograd graphs keep the old one.
Maybe<void> SetData(const Tensor& input, const Tensor& data) {
  const bool has_same_spec = TensorSpec::Of(data) == TensorSpec::Of(input);
  if (has_same_spec &&
      (input.is_global() ? &data.global() == &input.global()
                         : data.data() == input.data() && data.strides() == input.strides()))
    return Ok();
  CHECK_OR_RETURN(has_same_spec || autograd::IsLeaf(input))
      << "the data of a tensor that is no leaf must stay " << input << ", but got " << data;
  Tensor other = data.Alias();
  if (has_same_spec) {
    JUST(autograd::EdgeOf(input));
    other.autograd() = input.autograd();
  } else {
    JUST(autograd::SetRequiresGrad(other, autograd::RequiresGrad(input)));
    if (autograd::RequiresGrad(input))
      other.autograd()->edge.node->outputs[0].hooks = input.autograd()->edge.node->outputs[0].hooks;
  }
  ReplaceTensor(JUST(WrapTensor(input)).get(), std::move(other));
  return Ok();
}

Maybe<PyRef> AddHook(const Tensor& input, PyObject* hook, bool only_reads) {
  TrackForCollection(JUST(WrapTensor(input)).get());
  return AddPythonHook(input, hook, only_reads);
}

Maybe<void> CallAfterBackward(PyObject* callback) {
  return autograd::RunAfterBackward(
      [callable = ShareAcrossThreads(PyRef::Borrow(callback))](bool has_succeeded) {
        return CallPython(
            callable, [&] { return Own(PyTuple_Pack(1, has_succeeded ? Py_True : Py_False)); },
            [](PyObject* /*result*/) { return Ok(); });
      });
}

Maybe<TensorTuple> RecordFunction(std::string_view name, PyObject* backward, TensorSpan inputs,
                                  TensorSpan outputs, TensorSpan saved, TensorSpan dirty,
                                  TensorSpan constant) {
  static auto& names = *new std::set<std::string>;
  const autograd::GradMode paused(false);
  const char* const op = names.emplace(name).first->c_str();
  const RunningOp running(op);
  autograd::Recording recording(op);
  recording.MarkHostObjects();
  for (const Tensor& tensor : dirty) {
    CHECK_OR_RETURN(IsAmong(tensor, inputs) && IsAmong(tensor, outputs))
        << "a tensor that is marked dirty must be both an input and an output";
    JUST(recording.WillWrite(tensor));
  }
  JUST(recording.Watch(inputs));
  TensorTuple results;
  TensorTuple kept(saved.begin(), saved.end());
  for (const Tensor& output : outputs) {
    const bool is_dirty = IsAmong(output, dirty);
    results.push_back(is_dirty ? output : output.Alias());
    recording.Attach(results.back(), ViewKind::kOpaque, is_dirty || !IsAmong(output, constant));
    const Tensor& result = results.back();
    const auto first_alias = std::find_if(results.begin(), results.end(), [&](const Tensor& each) {
      return each.SharesStorageWith(result) && autograd::RequiresGrad(each);
    });
    if (!is_dirty && autograd::RequiresGrad(result) && !first_alias->IsSameAs(result)) {
      result.view_kind() = ViewKind::kOpaque;
      result.MarkViewOf(*first_alias);
      autograd::SetEdge(result, result.autograd()->edge);
    }
    if (!IsAmong(output, inputs))
      std::replace_if(
          kept.begin(), kept.end(), [&](const Tensor& each) { return each.IsSameAs(output); },
          results.back());
  }
  std::vector<TensorSpec> specs;
  for (const Tensor& input : inputs) specs.push_back(TensorSpec::Of(input));
  auto saved_tensors = JUST(recording.Keep<TensorTuple>("tensor", kept, true));
  FunctionBackward function{{}, std::move(specs), std::move(saved_tensors)};
  for (const Tensor& result : results)
    function.outputs.push_back({result.autograd(), ShareAcrossThreads(PyRef::Borrow(backward))});
  recording.Finish(std::move(function));
  return results;
}

}  // namespace oneflow::python::impl
