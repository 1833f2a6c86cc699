"""Turns samples into batches of tensors."""

import copy
from collections.abc import Callable, Mapping, MutableMapping, Sequence
from typing import Any

import numpy as np
import oneflow as flow
from oneflow import Tensor


def _is_numeric_array(value: object) -> bool:
    return isinstance(value, np.ndarray | np.generic) and value.dtype.kind not in "OSU"


def _rebuilt(model: Any, items: Any) -> Any:
    """A container like `model`. As in PyTorch, a plain tuple becomes a list."""
    if isinstance(model, MutableMapping):
        rebuilt = copy.copy(model)
        rebuilt.update(items)
        return rebuilt
    return model._make(items) if hasattr(model, "_make") else items


def map_leaves(function: Callable[[Any], Any], value: Any) -> Any:
    if isinstance(value, Mapping):
        return _rebuilt(value, {key: map_leaves(function, item) for key, item in value.items()})
    if isinstance(value, list | tuple):
        return _rebuilt(value, [map_leaves(function, item) for item in value])
    return function(value)


def default_convert(data: Any) -> Any:
    """Replaces the NumPy arrays and numbers in a sample with tensors."""
    return map_leaves(lambda leaf: flow.tensor(leaf) if _is_numeric_array(leaf) else leaf, data)


def _collate(batch: Sequence[Any], path: str) -> Any:
    first = batch[0]
    if isinstance(first, Tensor) or _is_numeric_array(first):
        tensors = [each if isinstance(each, Tensor) else flow.as_tensor(each) for each in batch]
        for number, tensor in enumerate(tensors):
            if tensor.shape != tensors[0].shape:
                raise RuntimeError(
                    f"batch[{number}]{path} has shape {list(tensor.shape)}, but batch[0]{path} has "
                    f"{list(tensors[0].shape)}; make them equal, or pass a collate_fn"
                )
        return flow.stack(tensors)
    if isinstance(first, int | float):
        is_float = any(isinstance(each, float) for each in batch)
        return flow.tensor(batch, dtype=flow.float64 if is_float else None)
    if isinstance(first, str | bytes):
        return [*batch]
    if not isinstance(first, Mapping | Sequence):
        raise TypeError(f"batch[0]{path} is a {type(first).__name__}, which needs a collate_fn")
    if any(len(each) != len(first) for each in batch):
        raise RuntimeError(f"each sample{path} of a batch must have as many items as the others")
    keys = first if isinstance(first, Mapping) else range(len(first))
    parts = {key: _collate([each[key] for each in batch], f"{path}[{key!r}]") for key in keys}
    return _rebuilt(first, parts if isinstance(first, Mapping) else [*parts.values()])


def default_collate(batch: Sequence[Any]) -> Any:
    """Stacks the samples' tensors, arrays and numbers. Lists, tuples and dicts keep their form."""
    return _collate(batch, "")
