"""Loads a state dict into a module. Everything is checked before anything is written."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

from oneflow import Tensor
from oneflow._tensor.layout import laid_out_like
from oneflow.nn.modules._hooks import hooks_of
from oneflow.nn.parameter import Parameter

if TYPE_CHECKING:
    from oneflow.nn.modules.module import Module

EXTRA_STATE = "_extra_state"


class IncompatibleKeys(NamedTuple):
    missing_keys: list[str]
    unexpected_keys: list[str]

    def __repr__(self) -> str:
        if not self.missing_keys and not self.unexpected_keys:
            return "<All keys matched successfully>"
        return f"IncompatibleKeys(missing_keys={self[0]}, unexpected_keys={self[1]})"


def stored_tensors(module: Module) -> dict[str, Tensor]:
    """The module's own tensors that belong in its state dict."""
    tensors = {**module._parameters, **module._buffers}
    left_out = module._non_persistent_buffers_set
    return {
        name: each for name, each in tensors.items() if each is not None and name not in left_out
    }


def _fault_in(key: str, value: object, own: Tensor) -> str | None:
    if not isinstance(value, Tensor):
        return f"{key} must be a Tensor, but the state dict has a {type(value).__name__}"
    if value.shape != own.shape:
        return (
            f"size mismatch for {key}: the state dict has shape {list(value.shape)}, "
            f"and the module {list(own.shape)}"
        )
    if value.is_complex() and not own.is_complex():
        return f"{key} is complex in the state dict, but {own.dtype} in the module"
    return None


def load_state(
    root: Module, state_dict: Mapping[str, Any], strict: bool, assign: bool
) -> IncompatibleKeys:
    if not isinstance(state_dict, Mapping):
        raise TypeError(f"state_dict must be a mapping, but got {type(state_dict).__name__}")
    state, keys = dict(state_dict), IncompatibleKeys([], [])
    faults: list[str] = []
    modules = [
        (path + "." * bool(path), each) for path, each in root.named_modules(remove_duplicate=False)
    ]
    for prefix, module in modules:
        for hook in hooks_of(module, "load_pre"):
            hook.function(module, state, prefix, {}, strict, *keys, faults)
    wanted: dict[str, tuple[Module, str]] = {}
    for prefix, module in modules:
        names = [*stored_tensors(module), *[EXTRA_STATE] * hasattr(module, "set_extra_state")]
        wanted |= {prefix + name: (module, name) for name in names}
    # Checkpoints from before PyTorch counted a BatchNorm's batches are still in use.
    keys.missing_keys.extend(
        key
        for key, (_, name) in wanted.items()
        if key not in state and name != "num_batches_tracked"
    )
    keys.unexpected_keys.extend(key for key in state if key not in wanted)
    found = [(key, module, name) for key, (module, name) in wanted.items() if key in state]
    tensors = [(key, module, name) for key, module, name in found if name != EXTRA_STATE]
    faults += filter(
        None, (_fault_in(key, state[key], getattr(each, name)) for key, each, name in tensors)
    )
    for label, names in zip(("Missing", "Unexpected"), keys, strict=True):
        if strict and names:
            faults.append(f"{label} key(s) in state_dict: {', '.join(map(repr, names))}")
    if faults:
        heading = f"Error(s) in loading state_dict for {type(root).__name__}, which is unchanged:"
        raise RuntimeError("\n\t".join([heading, *faults]))

    if assign:
        _assign(
            [(module, name, state[key]) for key, module, name in tensors],
            [each for _, each in modules],
        )
    else:
        for key, module, name in tensors:
            own = getattr(module, name)
            value = state[key].detach()
            own.detach().copy_(
                laid_out_like(value, own) if own.is_global or value.is_global else value
            )
    for key, module, name in found:
        if name == EXTRA_STATE:
            module.set_extra_state(state[key])
    for _, module in reversed(modules):
        for hook in hooks_of(module, "load_post"):
            hook.function(module, keys)
    return keys


def _assign(values: list[tuple[Module, str, Tensor]], modules: list[Module]) -> None:
    """Tensors that were tied stay tied, even if the state dict has only one of their names."""
    replacements: dict[int, Any] = {}
    for module, name, value in values:
        own = getattr(module, name)
        replacements[id(own)] = (
            Parameter(value, own.requires_grad) if isinstance(own, Parameter) else value
        )
    tables: list[dict[str, Any]] = [
        table for each in modules for table in (each._parameters, each._buffers)
    ]
    updates = [
        {name: replacements.get(id(own), own) for name, own in table.items()} for table in tables
    ]
    for table, update in zip(tables, updates, strict=True):
        table.update(update)
