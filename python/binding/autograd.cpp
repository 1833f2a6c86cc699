// The functors of yaml/autograd.yaml that handle Python objects.
#include <algorithm>
#include <set>

#include "functional/autograd/accumulation.h"
#include "functional/autograd/recording.h"
#include "functional/convert.yaml.h"
#include "oneflow/core/autograd/mode.h"
#include "python/binding/arguments.h"
#include "python/binding/gil.h"
#include "python/binding/node_object.h"
#include "python/binding/results.h"
#include "python/binding/tensor_object.h"

namespace oneflow::python::impl {
namespace {

using Hooks = decltype(autograd::Node::Output::hooks);

Maybe<std::optional<Tensor>> ReadGradient(PyObject* object) {
  if (object == Py_None) return std::nullopt;
  CHECK_OR_RETURN(IsTensor(object))
      << Error::TypeError() << "a gradient must be a Tensor or None, but got " << Describe(object);
  return TensorOf(object);
}

// Calls `callable` with the tuple that `make_arguments` gives, and hands the result to `read`.
Maybe<void> CallBack(const std::shared_ptr<void>& callable,
                     absl::FunctionRef<Maybe<PyRef>()> make_arguments,
                     absl::FunctionRef<Maybe<void>(PyObject*)> read) {
  const auto call = [&]() -> Maybe<void> {
    return read(JUST(Own(PyObject_Call(static_cast<PyObject*>(callable.get()),
                                       JUST(make_arguments()).get(), nullptr)))
                    .get());
  };
  Maybe<void> outcome = Error::RuntimeError() << "Python is exiting";
  WithGil([&] { outcome = call(); });
  return outcome;
}

struct HookPlace {
  Hooks::weak_type hooks;
  uint64_t id;
};

PyObject* RemoveHook(PyObject* capsule, PyObject* /*unused*/) {
  const auto& place = *static_cast<HookPlace*>(PyCapsule_GetPointer(capsule, nullptr));
  // The hook is freed once the map is in order again.
  if (const Hooks hooks = place.hooks.lock()) hooks->extract(place.id);
  Py_RETURN_NONE;
}

PyMethodDef remove_hook = {"remove", RemoveHook, METH_NOARGS, nullptr};

bool IsAmong(const Tensor& tensor, TensorSpan tensors) {
  return std::any_of(tensors.begin(), tensors.end(),
                     [&](const Tensor& other) { return other.IsSameAs(tensor); });
}

// The Function's `backward` takes the saved tensors and the gradients, and gives one for each
// input.
struct FunctionBackward {
  Maybe<void> operator()(autograd::Step& step) const {
    const auto arguments = [&]() -> Maybe<PyRef> {
      return ToTuple(
          std::array{JUST(ToPython(JUST(step.Load(saved)))), JUST(ToTuple(step.arrived()))});
    };
    return CallBack(callable, arguments, [&](PyObject* grads) -> Maybe<void> {
      CHECK_OR_RETURN(PyTuple_Check(grads) && PyTuple_GET_SIZE(grads) == std::ssize(inputs))
          << "expected a gradient for each input";
      for (int i = 0; i < std::ssize(inputs); ++i) {
        const std::optional<Tensor> grad = JUST(ReadGradient(PyTuple_GET_ITEM(grads, i)));
        if (grad.has_value() && step.Needs({i, i + 1}))
          step.Give({i, i + 1},
                    JUST_MSG(autograd::Conform(*grad, inputs[i]), "the gradient of input " << i));
      }
      return Ok();
    });
  }

  std::shared_ptr<void> callable;
  std::vector<TensorSpec> inputs;
  autograd::Kept<TensorTuple> saved;
};

}  // namespace

Maybe<PyRef> GradFn(const Tensor& input) {
  return WrapNode(autograd::IsLeaf(input) ? nullptr : JUST(autograd::EdgeOf(input)).node);
}

// A tensor's memory never changes, so the Python object takes another tensor. Graphs keep the old.
Maybe<void> SetData(const Tensor& input, const Tensor& data) {
  const bool is_alike = TensorSpec::Of(data) == TensorSpec::Of(input);
  if (is_alike &&
      (input.is_global() ? &data.global() == &input.global()
                         : data.data() == input.data() && data.strides() == input.strides()))
    return Ok();
  CHECK_OR_RETURN(is_alike || autograd::IsLeaf(input))
      << "the data of a tensor that is no leaf must stay " << input << ", but got " << data;
  Tensor other = data.Alias();
  if (is_alike) {
    JUST(autograd::EdgeOf(input));
    other.autograd() = input.autograd();
  } else {
    JUST(autograd::SetRequiresGrad(other, autograd::RequiresGrad(input)));
  }
  Rebind(JUST(WrapTensor(input)).get(), std::move(other));
  return Ok();
}

Maybe<PyRef> AddHook(const Tensor& input, PyObject* hook) {
  CHECK_OR_RETURN(PyCallable_Check(hook))
      << Error::TypeError() << "hook must be callable, but got " << Describe(hook);
  Hooks& hooks = JUST(autograd::OutputOf(input, "register a hook on"))->hooks;
  if (hooks == nullptr) hooks = std::make_shared<Hooks::element_type>();
  static uint64_t count = 0;
  auto place = std::make_unique<HookPlace>(hooks, count++);
  const PyRef capsule = JUST(Own(PyCapsule_New(place.get(), nullptr, [](PyObject* self) {
    delete static_cast<HookPlace*>(PyCapsule_GetPointer(self, nullptr));
  })));
  const uint64_t id = place.release()->id;
  PyRef remover = JUST(Own(PyCFunction_New(&remove_hook, capsule.get())));
  hooks->emplace(id,
                 [callable = ShareAcrossThreads(PyRef::Borrow(hook))](
                     const Tensor& grad) -> Maybe<std::optional<Tensor>> {
                   std::optional<Tensor> other;
                   const auto read = [&](PyObject* result) -> Maybe<void> {
                     other = JUST(ReadGradient(result));
                     return Ok();
                   };

                   // It is a copy, since the hook may write to it and other tensors may share it.
                   const Tensor own = JUST(functional::Clone(grad));
                   JUST(CallBack(callable, [&] { return ToTuple(std::array{own}); }, read));
                   return other.value_or(own);
                 });
  return remover;
}

Maybe<TensorTuple> RecordFunction(std::string_view name, PyObject* backward, TensorSpan inputs,
                                  TensorSpan outputs, TensorSpan saved, TensorSpan dirty,
                                  TensorSpan constant) {
  static auto& names = *new std::set<std::string>;
  const autograd::GradMode paused(false);
  autograd::Recording recording(names.emplace(name).first->c_str());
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
    if (!IsAmong(output, inputs))
      std::replace_if(
          kept.begin(), kept.end(), [&](const Tensor& each) { return each.IsSameAs(output); },
          results.back());
  }
  std::vector<TensorSpec> specs;
  for (const Tensor& input : inputs) specs.push_back(TensorSpec::Of(input));
  recording.Finish(FunctionBackward{ShareAcrossThreads(PyRef::Borrow(backward)), std::move(specs),
                                    JUST(recording.Keep<TensorTuple>("tensor", kept, true))});
  return results;
}

}  // namespace oneflow::python::impl
