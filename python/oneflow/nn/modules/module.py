"""Module, the base class of layers and models."""

from __future__ import annotations

import builtins
import textwrap
from collections import OrderedDict
from collections.abc import Callable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, Self, TypeVar

import oneflow as flow
from oneflow import Tensor
from oneflow._tensor import RemovableHandle
from oneflow._tensor.layout import gathered
from oneflow.autograd._nans import detecting_threads
from oneflow.nn.modules import _paths, _state
from oneflow.nn.modules._hooks import Hook, add_hook, call_with_hooks, hooks_of
from oneflow.nn.parameter import Parameter

__all__ = ["Module"]

_Function = Callable[..., Any]
_M = TypeVar("_M", bound="Module")
_TABLES = ("_parameters", "_buffers", "_modules")


def _joined(prefix: str, name: str) -> str:
    return f"{prefix}.{name}" if prefix else name


def _convert(module: _M, convert: Callable[[Tensor], Tensor]) -> _M:
    """All the new tensors exist before the first replaces its old one."""
    grads = (each.grad for each in module.parameters() if each.grad is not None)
    tensors = [*module.parameters(), *grads, *module.buffers()]
    with flow.no_grad():
        converted = {id(each): convert(each) for each in tensors}
    module._apply(lambda each: converted[id(each)] if id(each) in converted else convert(each))
    return module


class Module:
    """A layer or a model. A subclass assigns its parameters and submodules, and defines `forward`.

    An exception from `forward` gets a note with the module's path in the model.
    """

    training: bool
    _parameters: dict[str, Parameter | None]
    _buffers: dict[str, Tensor | None]
    _modules: dict[str, Any]
    _non_persistent_buffers_set: set[str]
    _hook_table: dict[int, Hook]
    # The attributes that `extra_repr` shows.
    _shown: tuple[str, ...] = ()

    def __init__(self) -> None:
        vars(self).update({table: {} for table in (*_TABLES, "_hook_table")})
        vars(self).update(training=True, _non_persistent_buffers_set=set())

    if TYPE_CHECKING:
        forward: _Function
    else:

        def forward(self, *args: Any, **kwargs: Any) -> Any:
            """Computes the module's result. Call the module itself, so that its hooks run too."""
            raise NotImplementedError(f"{type(self).__name__} does not define forward()")

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        has_hooks = self._hook_table
        try:
            if detecting_threads:
                with _paths.told_to_the_graph(self):
                    return call_with_hooks(self, args, kwargs)
            return (
                call_with_hooks(self, args, kwargs) if has_hooks else self.forward(*args, **kwargs)
            )
        except Exception as error:
            _paths.add_note(error, _CALL)
            raise

    def __getattr__(self, name: str) -> Any:
        attributes = self.__dict__
        if "_modules" not in attributes:
            raise AttributeError(
                f"{type(self).__name__} has no attribute {name!r}; call super().__init__() first"
            )
        for table in _TABLES:
            if name in attributes[table]:
                return attributes[table][name]
        # If a property has failed with an AttributeError of its own, this raises that one again.
        return object.__getattribute__(self, name)

    def __setattr__(self, name: str, value: Any) -> None:
        attributes = vars(self)
        if isinstance(value, Parameter):
            self.__register("_parameters", name, value, replaces=True)
        elif isinstance(value, Module) and name not in attributes.get("_parameters", ()):
            self.__register("_modules", name, value, replaces=True)
        elif table := next((each for each in _TABLES if name in attributes.get(each, ())), None):
            self.__register(table, name, value)
        else:
            object.__setattr__(self, name, value)

    def __delattr__(self, name: str) -> None:
        if not any(name in getattr(self, table) for table in _TABLES):
            object.__delattr__(self, name)
        self.__forget(name)

    def __dir__(self) -> list[str]:
        registered = [name for table in _TABLES for name in getattr(self, table)]
        return [*super().__dir__(), *filter(str.isidentifier, registered)]

    def __forget(self, name: str) -> None:
        for table in (vars(self), self._parameters, self._buffers, self._modules):
            table.pop(name, None)
        self._non_persistent_buffers_set.discard(name)

    def __register(self, table: str, name: str, value: Any, replaces: bool = False) -> None:
        entries = getattr(self, table)
        kind = {"_parameters": Parameter, "_buffers": Tensor, "_modules": Module}[table]
        if not isinstance(name, str):
            raise TypeError(f"a name must be a str, but got {type(name).__name__}")
        if not name or "." in name:
            raise KeyError(f"a name must not be empty or contain a dot, but got {name!r}")
        if value is not None and not isinstance(value, kind):
            raise TypeError(
                f"{name!r} must be a {kind.__name__} or None, but got {type(value).__name__}"
            )
        # A class may declare an optional submodule as None.
        is_declared = table == "_modules" and getattr(type(self), name, True) is None
        if name not in entries:
            if not is_declared and hasattr(type(self) if replaces else self, name):
                raise KeyError(f"{type(self).__name__} already has an attribute {name!r}")
            self.__forget(name)
        entries[name] = value
        if is_declared:
            vars(self)[name] = value

    def register_parameter(self, name: str, param: Parameter | None) -> None:
        self.__register("_parameters", name, param)

    def register_buffer(self, name: str, tensor: Tensor | None, persistent: bool = True) -> None:
        """Adds a tensor that is not trained. It is in `state_dict` if it is `persistent`."""
        self.__register("_buffers", name, tensor)
        self._non_persistent_buffers_set.discard(name)
        if not persistent:
            self._non_persistent_buffers_set.add(name)

    def add_module(self, name: str, module: Module | None) -> None:
        self.__register("_modules", name, module)

    register_module = add_module

    def __find(self, target: str, kind: builtins.type) -> Any:
        found: Any = self
        for name in target.split(".") if target else ():
            found = getattr(found, name)
        if not isinstance(found, kind):
            raise AttributeError(f"{target!r} is not a {kind.__name__}")  # noqa: TRY004
        return found

    def get_submodule(self, target: str) -> Any:
        """The module at a path such as 'blocks.0.norm'."""
        return self.__find(target, Module)

    def get_parameter(self, target: str) -> Any:
        return self.__find(target, Parameter)

    def get_buffer(self, target: str) -> Any:
        return self.__find(target, Tensor)

    def named_children(self) -> Iterator[tuple[str, Module]]:
        seen = {id(None)}
        for name, module in self._modules.items():
            if id(module) not in seen:
                seen.add(id(module))
                yield name, module

    def children(self) -> Iterator[Module]:
        return (module for _, module in self.named_children())

    def named_modules(
        self, memo: set[Module] | None = None, prefix: str = "", remove_duplicate: bool = True
    ) -> Iterator[tuple[str, Module]]:
        """This module and all those inside it, with their paths."""
        memo = set() if memo is None else memo
        if self in memo:
            return
        memo.add(self)
        yield prefix, self
        for name, module in self._modules.items():
            if module is not None:
                yield from module.named_modules(memo, _joined(prefix, name), remove_duplicate)
        if not remove_duplicate:
            memo.discard(self)

    def modules(self) -> Iterator[Module]:
        return (module for _, module in self.named_modules())

    def _named_tensors(
        self, table: str, prefix: str, recurse: bool, remove_duplicate: bool
    ) -> Iterator[tuple[str, Any]]:
        seen = {id(None)}
        for path, module in (
            self.named_modules(None, prefix, remove_duplicate) if recurse else [(prefix, self)]
        ):
            for name, tensor in getattr(module, table).items():
                if id(tensor) not in seen:
                    seen.add(id(tensor if remove_duplicate else None))
                    yield _joined(path, name), tensor

    def named_parameters(
        self, prefix: str = "", recurse: bool = True, remove_duplicate: bool = True
    ) -> Iterator[tuple[str, Parameter]]:
        """A parameter that several modules share comes once, unless `remove_duplicate` is false."""
        return self._named_tensors("_parameters", prefix, recurse, remove_duplicate)

    def parameters(self, recurse: bool = True) -> Iterator[Parameter]:
        return (parameter for _, parameter in self.named_parameters(recurse=recurse))

    def named_buffers(
        self, prefix: str = "", recurse: bool = True, remove_duplicate: bool = True
    ) -> Iterator[tuple[str, Tensor]]:
        return self._named_tensors("_buffers", prefix, recurse, remove_duplicate)

    def buffers(self, recurse: bool = True) -> Iterator[Tensor]:
        return (buffer for _, buffer in self.named_buffers(recurse=recurse))

    def apply(self, fn: Callable[[Module], object]) -> Self:
        """Calls `fn` on each module inside this one, and then on this one."""
        for module in self.children():
            module.apply(fn)
        fn(self)
        return self

    def train(self, mode: bool = True) -> Self:
        """Sets `training`, which dropout and batch normalization follow, here and in submodules."""
        if not isinstance(mode, bool):
            raise ValueError(f"mode must be a bool, but got {mode!r}")  # noqa: TRY004
        self.training = mode
        for module in self.children():
            module.train(mode)
        return self

    def eval(self) -> Self:
        return self.train(False)

    def requires_grad_(self, requires_grad: bool = True) -> Self:
        for parameter in self.parameters():
            parameter.requires_grad_(requires_grad)
        return self

    def zero_grad(self, set_to_none: bool = True) -> None:
        for parameter in self.parameters():
            if parameter.grad is not None:
                parameter.grad = None if set_to_none else parameter.grad.detach().zero_()

    def _apply(self, fn: Callable[[Tensor], Tensor], recurse: bool = True) -> Self:
        """Replaces each tensor with `fn` of it. A subclass may extend this to tensors of its own.

        Parameters stay the same objects, so that ties and optimizers still hold.
        """
        for module in self.children() if recurse else ():
            module._apply(fn)
        with flow.no_grad():
            for parameter in self.parameters(recurse=False):
                grad = None if parameter.grad is None else fn(parameter.grad)
                parameter.data = fn(parameter)
                parameter.grad = grad
            buffers = self.named_buffers(recurse=False, remove_duplicate=False)
            self._buffers.update({name: fn(buffer) for name, buffer in buffers})
        return self

    def to(self, *args: Any, **kwargs: Any) -> Self:
        """Takes the arguments of `Tensor.to`. A dtype applies to the floating-point tensors only.

        It changes the module in place. If it fails, nothing has changed, so it needs room for the
        old tensors and the new ones at once.
        """
        layout = kwargs.pop("memory_format", flow.preserve_format)
        # Any two dtypes end up the same only if the arguments name one.
        first, second = (
            flow.empty(0, dtype=each).to(*args, **kwargs).dtype for each in (flow.bool, flow.int8)
        )
        dtype = first if first is second else None
        if dtype is not None and not (dtype.is_floating_point or dtype.is_complex):
            raise TypeError(f"a module's dtype must be floating-point or complex, but got {dtype}")

        def convert(tensor: Tensor) -> Tensor:
            if tensor.is_floating_point() or tensor.is_complex() or dtype is None:
                tensor = tensor.to(*args, **kwargs)
            else:
                moved = tensor.new_empty(0).to(*args, **kwargs)
                tensor = tensor.to(moved.placement.type if moved.is_global else moved.device)
            is_laid_out = layout is not flow.preserve_format and tensor.ndim == 4
            return tensor.contiguous(memory_format=layout) if is_laid_out else tensor

        return _convert(self, convert)

    def cpu(self) -> Self:
        return _convert(self, Tensor.cpu)

    def cuda(self, device: flow.device | str | int | None = None) -> Self:
        return _convert(self, lambda tensor: tensor.cuda(device))

    def __cast(self, dtype: flow.dtype) -> Self:
        return _convert(self, lambda each: each.to(dtype) if each.is_floating_point() else each)

    def float(self) -> Self:
        return self.__cast(flow.float32)

    def double(self) -> Self:
        return self.__cast(flow.float64)

    def half(self) -> Self:
        return self.__cast(flow.float16)

    def bfloat16(self) -> Self:
        return self.__cast(flow.bfloat16)

    def type(self, dst_type: flow.dtype | str) -> Self:
        """Converts all the tensors, integers too, as `Tensor.type` does."""
        return _convert(self, lambda each: each.type(dst_type))

    def to_global(self, placement: flow.placement | None = None, sbp: Any = None) -> Self:
        """Makes each tensor global. Of local ones, the first rank's values count, and shapes stay.

        A tensor that lacks the dimension that `sbp` splits is broadcast.
        """

        def convert(tensor: Tensor) -> Tensor:
            if not tensor.is_global:
                tensor = tensor.to_global(placement, flow.sbp.broadcast, copy=True)
            wanted = sbp[0] if isinstance(sbp, list | tuple) and len(sbp) == 1 else sbp
            fits = wanted not in map(flow.sbp.split, range(tensor.ndim, 64))
            return tensor.to_global(placement, wanted if fits else flow.sbp.broadcast)

        return _convert(self, convert)

    def to_local(self) -> Self:
        """Makes each global tensor a local one that has all its values."""
        return _convert(self, gathered)

    def state_dict(
        self,
        *,
        destination: dict[str, Any] | None = None,
        prefix: str = "",
        keep_vars: bool = False,
    ) -> dict[str, Any]:
        """The parameters and the persistent buffers by their paths. They share their memory."""
        state: dict[str, Any] = OrderedDict() if destination is None else destination
        for hook in hooks_of(self, "state_pre"):
            hook.function(self, prefix, keep_vars)
        self._save_to_state_dict(state, prefix, keep_vars)
        for name, module in self._modules.items():
            if module is not None:
                module.state_dict(destination=state, prefix=f"{prefix}{name}.", keep_vars=keep_vars)
        for hook in hooks_of(self, "state_post"):
            hook.function(self, state, prefix, {})
        return state

    def _save_to_state_dict(
        self, destination: dict[str, Any], prefix: str, keep_vars: bool
    ) -> None:
        """Adds this module's own entries. A subclass may extend it."""
        for name, tensor in _state.stored_tensors(self).items():
            destination[prefix + name] = tensor if keep_vars else tensor.detach()
        if hasattr(self, "get_extra_state"):
            destination[prefix + _state.EXTRA_STATE] = self.get_extra_state()

    def _load_from_state_dict(
        self,
        state_dict: dict[str, Any],
        prefix: str,
        local_metadata: dict[str, Any],
        strict: bool,
        missing_keys: list[str],
        unexpected_keys: list[str],
        error_msgs: list[str],
    ) -> None:
        """Loads this module's own entries. A subclass may extend it, as to rename old keys.

        Such a module is loaded at once, and so before the rest of the state dict has been checked.
        """
        entries = _state.checked_entries(self, state_dict, prefix, missing_keys, error_msgs)
        if not error_msgs:
            _state.write(entries, local_metadata.get("assign_to_params_buffers", False), [self])

    def load_state_dict(
        self, state_dict: Mapping[str, Any], strict: bool = True, assign: bool = False
    ) -> _state.IncompatibleKeys:
        """Copies the values in, or with `assign` takes the tensors themselves.

        A wrong shape raises RuntimeError, and with `strict` so does a missing or an unknown key.
        The module is then unchanged.
        """
        return _state.load_state(self, state_dict, strict, assign, Module._load_from_state_dict)

    def register_forward_pre_hook(
        self, hook: _Function, *, prepend: bool = False, with_kwargs: bool = False
    ) -> RemovableHandle:
        """Calls `hook(module, args)` before `forward`. It may return other arguments."""
        return add_hook(self._hook_table, Hook("forward_pre", hook, with_kwargs), prepend)

    def register_forward_hook(
        self,
        hook: _Function,
        *,
        prepend: bool = False,
        with_kwargs: bool = False,
        always_call: bool = False,
    ) -> RemovableHandle:
        """Calls `hook(module, args, result)` after `forward`. It may return another result."""
        return add_hook(self._hook_table, Hook("forward", hook, with_kwargs, always_call), prepend)

    def register_full_backward_pre_hook(
        self, hook: _Function, prepend: bool = False
    ) -> RemovableHandle:
        """Calls `hook(module, grad_output)` in the backward pass. It may return another."""
        return add_hook(self._hook_table, Hook("backward_pre", hook), prepend)

    def register_full_backward_hook(
        self, hook: _Function, prepend: bool = False
    ) -> RemovableHandle:
        """Calls `hook(module, grad_input, grad_output)`. It may return another `grad_input`."""
        return add_hook(self._hook_table, Hook("backward", hook), prepend)

    def register_state_dict_pre_hook(self, hook: _Function) -> RemovableHandle:
        """Calls `hook(module, prefix, keep_vars)` at the start of `state_dict`."""
        return add_hook(self._hook_table, Hook("state_pre", hook))

    def register_state_dict_post_hook(self, hook: _Function) -> RemovableHandle:
        """Calls `hook(module, state_dict, prefix, metadata)` at the end of `state_dict`."""
        return add_hook(self._hook_table, Hook("state_post", hook))

    def register_load_state_dict_pre_hook(self, hook: _Function) -> RemovableHandle:
        """Calls `hook(module, state, prefix, metadata, strict, missing, unexpected, errors)`."""
        return add_hook(self._hook_table, Hook("load_pre", hook))

    def register_load_state_dict_post_hook(self, hook: _Function) -> RemovableHandle:
        """Calls `hook(module, incompatible_keys)` once the values are loaded."""
        return add_hook(self._hook_table, Hook("load_post", hook))

    def extra_repr(self) -> str:
        """The module's settings, as `repr` shows them."""
        return ", ".join(f"{name}={getattr(self, name)!r}" for name in self._shown)

    def __repr__(self) -> str:
        lines = self.extra_repr().splitlines()
        lines += [f"({name}): {module!r}" for name, module in self._modules.items()]
        if len(lines) <= 1 and not self._modules:
            return f"{type(self).__name__}({''.join(lines)})"
        return "\n".join([f"{type(self).__name__}(", textwrap.indent("\n".join(lines), "  "), ")"])


_CALL = Module.__call__.__code__
