"""Views whose elements overlap."""

from typing import Any

from oneflow.array_api._array import Array, tensor_of
from oneflow.array_api._axes import as_ints, axes_of

__all__ = ["sliding_window_view"]


def sliding_window_view(x: Array, /, window_shape: Any, axis: Any = None) -> Array:
    """Returns a view with a new last dimension for each axis, which holds a window along it."""
    values = tensor_of(x)
    axes = range(values.ndim) if axis is None else as_ints(axis)
    dims = [axes_of(each, values.ndim)[0] for each in axes]
    for dim, size in zip(dims, as_ints(window_shape), strict=True):
        values = values.unfold(dim, size, 1)
    return Array(values)
