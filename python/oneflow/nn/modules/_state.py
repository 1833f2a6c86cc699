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
    if (
        any(step == 0 and size > 1 for size, step in zip(own.shape, own.stride(), strict=True))
        and own.numel()
    ):
        return f"{key} is an expanded tensor in the module, so it cannot be written; clone() it"
    return None


# A module, one of its own names, and the value for that.
_Entries = list[tuple["Module", str, Any]]


def _own_names(module: Module) -> list[str]:
    return [*stored_tensors(module), *[EXTRA_STATE] * hasattr(module, "set_extra_state")]


def checked_entries(
    module: Module, state: dict[str, Any], prefix: str, missing: list[str], faults: list[str]
) -> _Entries:
    entries: _Entries = []
    for name in _own_names(module):
        if (key := prefix + name) in state:
            entries.append((module, name, state[key]))
            if name != EXTRA_STATE and (fault := _fault_in(key, state[key], getattr(module, name))):
                faults.append(fault)
        elif name != "num_batches_tracked":  # Checkpoints from before it existed are still in use.
            missing.append(key)
    return entries


def write(entries: _Entries, assign: bool, modules: list[Module]) -> None:
    if assign:
        _assign([entry for entry in entries if entry[1] != EXTRA_STATE], modules)
    for module, name, value in entries:
        if name == EXTRA_STATE:
            module.set_extra_state(value)
        elif not assign:
            own, value = getattr(module, name).detach(), value.detach()
            own.copy_(laid_out_like(value, own) if own.is_global or value.is_global else value)


def load_state(
    root: Module, state_dict: Mapping[str, Any], strict: bool, assign: bool, plain_loader: object
) -> IncompatibleKeys:
    """`plain_loader` is Module's own `_load_from_state_dict`, whose work is put off to the end."""
    if not isinstance(state_dict, Mapping):
        raise TypeError(f"state_dict must be a mapping, but got {type(state_dict).__name__}")
    state, keys = dict(state_dict), IncompatibleKeys([], [])
    faults: list[str] = []
    entries: _Entries = []
    modules = [
        (path + "." * bool(path), each) for path, each in root.named_modules(remove_duplicate=False)
    ]
    for prefix, module in modules:
        arguments = (
            state,
            prefix,
            {"assign_to_params_buffers": assign},
            strict,
            keys[0],
            keys[1],
            faults,
        )
        for hook in hooks_of(module, "load_pre"):
            hook.function(module, *arguments)
        if type(module)._load_from_state_dict is plain_loader:
            entries += checked_entries(module, state, prefix, keys.missing_keys, faults)
        else:
            module._load_from_state_dict(*arguments)
    known = {prefix + name for prefix, module in modules for name in _own_names(module)}
    keys.unexpected_keys.extend(key for key in state if key not in known)
    for label, names in zip(("Missing", "Unexpected"), keys, strict=True):
        if strict and names:
            faults.append(f"{label} key(s) in state_dict: {', '.join(map(repr, names))}")
    if faults:
        raise RuntimeError(
            "\n\t".join([f"Error(s) in loading state_dict for {type(root).__name__}:", *faults])
        )
    write(entries, assign, [module for _, module in modules])
    for _, module in reversed(modules):
        for hook in hooks_of(module, "load_post"):
            hook.function(module, keys)
    return keys


def _assign(values: _Entries, modules: list[Module]) -> None:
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
