"""Runs a module's forward and backward hooks."""

from __future__ import annotations

import itertools
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

import oneflow as flow
from oneflow import Tensor
from oneflow._tensor import RemovableHandle

if TYPE_CHECKING:
    from oneflow.nn.modules.module import Module


class Hook(NamedTuple):
    kind: str
    function: Callable[..., Any]
    with_kwargs: bool = False
    always_call: bool = False


_keys = itertools.count()


def add_hook(hooks: dict[int, Hook], hook: Hook, prepend: bool = False) -> RemovableHandle:
    if not callable(hook.function):
        raise TypeError(f"hook must be callable, but got {type(hook.function).__name__}")
    key = next(each for each in _keys if each not in hooks)  # A loaded module has keys of its own.
    others = {**hooks} if prepend else {}
    hooks[key] = hook
    for other in others:
        hooks[other] = hooks.pop(other)
    return RemovableHandle(partial(_remove, hooks, key))


def _remove(hooks: dict[int, Hook], key: int) -> None:
    hooks.pop(key, None)


def hooks_of(module: Module, kind: str) -> list[Hook]:
    return [hook for hook in module._hook_table.values() if hook.kind == kind]


def _as_tuple(value: Any) -> tuple[Any, ...]:
    return value if isinstance(value, tuple) else (value,)


def _needs_grad(value: Any) -> bool:
    return isinstance(value, Tensor) and value.requires_grad


class _ModuleHook(flow.autograd.Function):
    """Copies tensors, and passes all their gradients through one function."""

    @staticmethod
    def forward(ctx: Any, change: Any, *tensors: Tensor) -> tuple[Tensor, ...]:
        ctx.change = change
        return tuple(tensor.clone() for tensor in tensors)

    @staticmethod
    def backward(ctx: Any, *grads: Tensor) -> tuple[Any, ...]:
        return None, *ctx.change(grads)


def _watched(values: tuple[Any, ...], change: Callable[[tuple[Any, ...]], Any]) -> tuple[Any, ...]:
    """`change` gets a gradient or None for each of `values`, and returns as many."""
    places = [place for place, value in enumerate(values) if _needs_grad(value)]
    if not places:
        return values
    count = len(values)

    def change_some(grads: tuple[Tensor, ...]) -> list[Any]:
        changed = change(tuple(map(dict(zip(places, grads, strict=True)).get, range(count))))
        if len(changed) != count:
            raise RuntimeError(f"a backward hook must return {count} gradients, not {len(changed)}")
        return [changed[place] for place in places]

    copies = iter(_ModuleHook.apply(change_some, *(values[place] for place in places)))
    return tuple(next(copies) if _needs_grad(value) else value for value in values)


def _forward(module: Module, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
    before, after = hooks_of(module, "backward_pre"), hooks_of(module, "backward")
    if not (before or after) or not flow.is_grad_enabled():
        return module.forward(*args, **kwargs)
    arrived: list[tuple[Any, ...]] = []
    count, has_gradients = len(args), any(map(_needs_grad, args))

    def at_inputs(grads: tuple[Any, ...]) -> tuple[Any, ...]:
        for grad_output in [arrived.pop()] if arrived else []:
            for hook in after:
                changed = hook.function(module, grads, grad_output)
                grads = grads if changed is None else changed
        return grads

    def at_outputs(grads: tuple[Any, ...]) -> tuple[Any, ...]:
        for hook in before:
            changed = hook.function(module, grads)
            grads = grads if changed is None else changed
        arrived[:] = [grads]
        if not has_gradients:
            at_inputs((None,) * count)
        return grads

    result = module.forward(*_watched(args, at_inputs), **kwargs)
    outputs = _watched(_as_tuple(result), at_outputs)
    if not isinstance(result, tuple):
        return outputs[0]
    return getattr(type(result), "_make", tuple)(outputs)


def call_with_hooks(module: Module, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
    result, waiting = None, hooks_of(module, "forward")

    def run(hook: Hook) -> Any:
        changed = hook.function(module, args, *[kwargs] * hook.with_kwargs, result)
        return result if changed is None else changed

    try:
        for hook in hooks_of(module, "forward_pre"):
            changed = hook.function(module, args, *[kwargs] * hook.with_kwargs)
            if changed is not None:
                args, kwargs = changed if hook.with_kwargs else (_as_tuple(changed), kwargs)
        result = _forward(module, args, kwargs)
        while waiting:
            result = run(waiting.pop(0))
    finally:
        for hook in waiting:
            if hook.always_call:
                run(hook)
    return result
