"""Translates the standard's `axis` to the `dim` of the ops."""

import operator
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import oneflow as flow
from oneflow.array_api._array import Array


def as_ints(value: Any) -> list[int]:
    """Takes one integer or several."""
    is_several = isinstance(value, Iterable) and getattr(value, "ndim", 1) > 0
    return [*map(operator.index, value if is_several else [value])]


def axes_of(axis: Any, ndim: int) -> list[int]:
    """Returns them as numbers from 0. None stands for all."""
    axes = [*range(ndim)] if axis is None else as_ints(axis)
    for each in axes:
        if not -ndim <= each < ndim:
            raise np.exceptions.AxisError(each, ndim)
    wrapped = [each % ndim for each in axes]
    if len(set(wrapped)) < len(wrapped):
        raise ValueError(f"axis must not repeat a dimension, but got {axis}")
    return wrapped


def reduced(
    op: Callable[..., flow.Tensor], x: flow.Tensor, axis: Any, keepdims: bool, **options: Any
) -> Array:
    """An empty `axis` reduces each element on its own, where an empty `dim` would reduce all."""
    if axes := axes_of(axis, x.ndim):
        return Array(op(x, dim=axes, keepdim=bool(keepdims), **options))
    return Array(op(x.unsqueeze(-1), dim=-1, **options))


def line_of(x: flow.Tensor, axis: Any) -> tuple[flow.Tensor, int]:
    """For a function that works along one axis, or along the flattened array if that is None."""
    return (x.reshape(-1), 0) if axis is None else (x, axes_of(operator.index(axis), x.ndim)[0])
