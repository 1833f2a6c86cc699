"""The base class of optimizers: groups of parameters, their options, and their state."""

import copy
from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import Any

from oneflow import Tensor
from oneflow._tensor.layout import laid_out_like

__all__ = ["Optimizer"]

Params = Iterable[Tensor] | Iterable[dict[str, Any]] | Iterable[tuple[str, Tensor]]


def _restored(value: Any, name: str, param: Tensor) -> Any:
    """A copy of a stored value. A tensor moves to where its parameter is."""
    if not isinstance(value, Tensor) or name == "step":
        return copy.deepcopy(value)
    if value.shape == param.shape or not param.is_global:
        value = laid_out_like(value.detach(), param)
    return value.to(param.dtype if value.is_floating_point() else value.dtype, copy=True)


class Optimizer:
    """`params` has tensors, pairs of a name and a tensor, or dicts that are groups.

    A group has "params", and any options that differ from `defaults`. A subclass defines `step`.
    """

    # The options that tell this algorithm's state dict from another's.
    _defining_options: tuple[str, ...] = ()

    def __init__(self, params: Params, defaults: dict[str, Any]) -> None:
        if isinstance(params, Tensor | set):
            raise TypeError(
                f"params must be an ordered iterable, but got a {type(params).__name__}"
            )
        given: list[Any] = [*params]
        if not given:
            raise ValueError("the optimizer got an empty list of parameters")
        self.defaults = defaults
        self.state: defaultdict[Tensor, dict[str, Any]] = defaultdict(dict)
        self.param_groups: list[dict[str, Any]] = []
        for group in given if isinstance(given[0], dict) else [{"params": given}]:
            self.add_param_group(group)

    def _check_options(self, group: dict[str, Any]) -> None:
        """Raises ValueError if a group's options are out of range."""

    def _check_state(self, state: dict[str, Any], param: Tensor, number: int) -> None:
        """Raises ValueError if stored state does not fit its parameter."""

    def add_param_group(self, param_group: dict[str, Any]) -> None:
        given = param_group["params"]
        if isinstance(given, set):
            raise TypeError("params must be an ordered iterable, but got a set")
        items = [given] if isinstance(given, Tensor) else [*given]
        params = [item[1] if isinstance(item, tuple) else item for item in items]
        group = self.defaults | param_group | {"params": params}
        if items and all(isinstance(item, tuple) for item in items):
            group["param_names"] = [name for name, _ in items]
        known = {id(param) for other in self.param_groups for param in other["params"]}
        for param in params:
            if not isinstance(param, Tensor):
                raise TypeError(f"a parameter must be a Tensor, but got {type(param).__name__}")
            if not (param.is_leaf or param.retains_grad):
                raise ValueError("a parameter must be a leaf, since no other tensor gets a grad")
            if id(param) in known:
                raise ValueError(f"a parameter of shape {list(param.shape)} is given twice")
            known.add(id(param))
        self._check_options(group)
        param_group.update(group)  # The caller may keep its dict, and change the options there.
        self.param_groups.append(param_group)

    def zero_grad(self, set_to_none: bool = True) -> None:
        for group in self.param_groups:
            for param in group["params"]:
                if param.grad is not None:
                    param.grad = None if set_to_none else param.grad.detach().zero_()

    def step(self, closure: Callable[[], Any] | None = None) -> Any:
        """Updates each parameter that has a gradient. `closure` first computes the loss again."""
        raise NotImplementedError(f"{type(self).__name__} does not define step()")

    def state_dict(self) -> dict[str, Any]:
        """The state and the options, as PyTorch has them. Numbers stand for the parameters."""
        params = (param for group in self.param_groups for param in group["params"])
        numbers = {param: number for number, param in enumerate(params)}
        return {
            "state": {numbers.get(param, param): {**state} for param, state in self.state.items()},
            "param_groups": [
                group | {"params": [numbers[param] for param in group["params"]]}
                for group in self.param_groups
            ],
        }

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        """Takes copies. If they do not fit, it raises ValueError and keeps its own state."""
        stored = state_dict["param_groups"]
        ours, theirs = (
            [len(group["params"]) for group in each] for each in (self.param_groups, stored)
        )
        if ours != theirs:
            raise ValueError(
                f"the state dict has groups of {theirs} parameters, and the optimizer {ours}"
            )
        groups: list[dict[str, Any]] = []
        params: dict[int, Tensor] = {}
        for own, other in zip(self.param_groups, stored, strict=True):
            if lacking := [name for name in self._defining_options if name not in other]:
                raise ValueError(
                    f"the state dict has no option {lacking[0]!r}, so it is not of a "
                    f"{type(self).__name__}"
                )
            groups.append(own | copy.deepcopy(other) | {"params": own["params"]})
            self._check_options(groups[-1])
            params.update(zip(other["params"], own["params"], strict=True))
        state: defaultdict[Tensor, dict[str, Any]] = defaultdict(dict)
        for key, values in state_dict["state"].items():
            if key not in params:
                state[key] = copy.deepcopy(values)
                continue
            self._check_state(values, params[key], key)
            state[params[key]] = {
                name: _restored(each, name, params[key]) for name, each in values.items()
            }
        self.__setstate__({"state": state, "param_groups": groups})

    def __setstate__(self, state: dict[str, Any]) -> None:
        """A subclass may extend it, to fill in options that an older state dict lacks."""
        vars(self).update(state)

    def __repr__(self) -> str:
        lines = [f"{type(self).__name__} ("]
        for number, group in enumerate(self.param_groups):
            lines.append(f"Parameter Group {number}")
            lines += [f"    {name}: {group[name]}" for name in sorted(group) if name != "params"]
        return "\n".join([*lines, ")"])
