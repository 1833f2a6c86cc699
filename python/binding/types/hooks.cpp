#include "python/binding/types/hooks.h"

#include "functional/autograd/history.h"
#include "functional/convert.yaml.h"
#include "python/binding/call/arguments.h"
#include "python/binding/call/results.h"
#include "python/binding/cpython/gil.h"
#include "python/binding/types/tensor_object.h"

namespace oneflow::python {
namespace {

using Hooks = decltype(autograd::Node::Output::hooks);

struct PythonHook {
  Maybe<std::optional<Tensor>> operator()(const Tensor& grad) const {
    // The hook gets a copy, because it may modify a gradient that other tensors share.
    const Tensor own = only_reads ? grad : JUST(functional::Clone(grad));
    const uint64_t version = own.storage().version();
    std::optional<Tensor> other;
    const auto read = [&](PyObject* result) -> Maybe<void> {
      other = JUST(ReadGradient(result));
      return Ok();
    };
    JUST(CallPython(callable, [&] { return ToTuple(std::array{own}); }, read));
    if (only_reads) return std::nullopt;
    // A hook that only looks must not change the lineage, since it may be on one rank alone.
    if (own.is_global() && other.value_or(own).IsSameAs(own) && own.storage().version() == version)
      return std::nullopt;
    return other.value_or(own);
  }

  std::shared_ptr<void> callable;
  bool only_reads;
};

struct HookHandle {
  Hooks::weak_type hooks;
  uint64_t id;
};

PyObject* RemoveHook(PyObject* capsule, PyObject* /*unused*/) {
  const auto& handle = *static_cast<HookHandle*>(PyCapsule_GetPointer(capsule, nullptr));
  // extract() destroys the hook after the map is updated, which matters if a finalizer runs.
  if (const Hooks hooks = handle.hooks.lock()) hooks->extract(handle.id);
  Py_RETURN_NONE;
}

PyMethodDef remove_hook = {"remove", RemoveHook, METH_NOARGS, nullptr};

// Returns the tensor's hooks if the tensor is their only owner, and otherwise null.
Hooks::element_type* ExclusivelyOwnedHooks(const Tensor& tensor) {
  const std::shared_ptr<autograd::State>& state = tensor.autograd();
  if (!tensor.is_only_handle() || state.use_count() != 1 || state->edge.node.use_count() != 1)
    return nullptr;
  const Hooks& hooks = state->edge.node->outputs[state->edge.output].hooks;
  return hooks.use_count() == 1 ? hooks.get() : nullptr;
}

}  // namespace

Maybe<PyRef> AddPythonHook(const Tensor& tensor, PyObject* hook, bool only_reads) {
  CHECK_OR_RETURN(PyCallable_Check(hook))
      << Error::TypeError() << "hook must be callable, but got " << Describe(hook);
  Hooks& hooks = JUST(autograd::OutputOf(tensor, "register a hook on"))->hooks;
  if (hooks == nullptr) hooks = std::make_shared<Hooks::element_type>();
  static uint64_t count = 0;
  // Hooks run in the order of their ids.
  auto handle = std::make_unique<HookHandle>(hooks, count++ | uint64_t{only_reads} << 63);
  const PyRef capsule = JUST(Own(PyCapsule_New(handle.get(), nullptr, [](PyObject* self) {
    delete static_cast<HookHandle*>(PyCapsule_GetPointer(self, nullptr));
  })));
  const uint64_t id = handle.release()->id;
  PyRef remover = JUST(Own(PyCFunction_New(&remove_hook, capsule.get())));
  hooks->emplace(id, PythonHook{ShareAcrossThreads(PyRef::Borrow(hook)), only_reads});
  return remover;
}

int VisitHooks(const Tensor& tensor, visitproc visit, void* arg) {
  const auto* const hooks = ExclusivelyOwnedHooks(tensor);
  if (hooks == nullptr) return 0;
  for (const auto& [id, hook] : *hooks) {
    const auto* const python_hook = hook.target<PythonHook>();
    if (python_hook != nullptr && python_hook->callable.use_count() == 1)
      Py_VISIT(static_cast<PyObject*>(python_hook->callable.get()));
  }
  return 0;
}

void ClearHooks(const Tensor& tensor) {
  if (auto* const hooks = ExclusivelyOwnedHooks(tensor))
    const auto dropped = std::exchange(*hooks, {});
}

Maybe<void> CallPython(const std::shared_ptr<void>& callable,
                       absl::FunctionRef<Maybe<PyRef>()> make_arguments,
                       absl::FunctionRef<Maybe<void>(PyObject*)> read) {
  const auto call = [&]() -> Maybe<void> {
    return read(JUST(Own(CallOrHangAtExit(static_cast<PyObject*>(callable.get()),
                                          JUST(make_arguments()).get())))
                    .get());
  };
  Maybe<void> outcome = Error::RuntimeError() << "Python is exiting";
  WithGil([&] { outcome = call(); });
  return outcome;
}

Maybe<std::optional<Tensor>> ReadGradient(PyObject* object) {
  if (object == Py_None) return std::nullopt;
  CHECK_OR_RETURN(IsTensor(object))
      << Error::TypeError() << "a gradient must be a Tensor or None, but got " << Describe(object);
  return TensorOf(object);
}

}  // namespace oneflow::python
