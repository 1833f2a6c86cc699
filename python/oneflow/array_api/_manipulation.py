"""The functions that rearrange elements."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import oneflow as flow
from oneflow.array_api._array import Array, promoted, tensor_of
from oneflow.array_api._axes import as_ints, axes_of, line_of

__all__ = [
    "broadcast_arrays", "broadcast_shapes", "broadcast_to", "concat", "concatenate", "expand_dims",
    "flip", "matrix_transpose", "moveaxis", "pad", "permute_dims", "ravel", "repeat", "reshape",
    "roll", "squeeze", "stack", "swapaxes", "take", "take_along_axis", "tile", "transpose",
    "unstack",
]  # fmt: skip


def broadcast_arrays(*arrays: Array) -> tuple[Array, ...]:
    """Returns views of the arrays that all have one shape."""
    return tuple(map(Array, flow.broadcast_tensors([*map(tensor_of, arrays)]))) if arrays else ()


def broadcast_shapes(*shapes: tuple[int, ...]) -> tuple[int, ...]:
    """Returns the shape that arrays of these shapes broadcast to."""
    return np.broadcast_shapes(*shapes)


def broadcast_to(x: Array, /, shape: Any) -> Array:
    """Returns a view with this shape."""
    return Array(tensor_of(x).expand(as_ints(shape)))


def concat(arrays: Sequence[Array], /, axis: int | None = 0) -> Array:
    """Joins arrays along an axis that they have, or flattened if that is None."""
    lines = [line_of(each, axis) for each in promoted(*arrays)]
    return Array(flow.cat([tensor for tensor, _ in lines], lines[0][1]))


concatenate = concat


def stack(arrays: Sequence[Array], /, axis: int = 0) -> Array:
    """Joins arrays along a new axis."""
    return Array(flow.stack(promoted(*arrays), axis))


def unstack(x: Array, /, *, axis: int = 0) -> tuple[Array, ...]:
    """Returns a view of each slice along `axis`."""
    return tuple(map(Array, tensor_of(x).unbind(axis)))


def expand_dims(x: Array, /, axis: Any = 0) -> Array:
    """Inserts a dimension of size 1 at each of these positions of the result."""
    values = tensor_of(x)
    for each in sorted(axes_of(axis, values.ndim + len(as_ints(axis)))):
        values = values.unsqueeze(each)
    return Array(values)


def squeeze(x: Array, /, axis: Any = None) -> Array:
    """Removes these dimensions, which must have size 1. By default it removes all such."""
    values = tensor_of(x)
    axes = axes_of(axis, values.ndim)
    if axis is not None and any(values.shape[each] != 1 for each in axes):
        raise ValueError(f"axis {axis} must have size 1, but the shape is {tuple(values.shape)}")
    return Array(values.squeeze(axes) if axes else values)


def flip(x: Array, /, axis: Any = None) -> Array:
    """Reverses the elements along these axes, which by default are all."""
    values = tensor_of(x)
    return Array(values.flip(axes_of(axis, values.ndim)))


def moveaxis(x: Array, source: Any, destination: Any, /) -> Array:
    """Moves axes to new positions."""
    return Array(tensor_of(x).movedim(as_ints(source), as_ints(destination)))


def permute_dims(x: Array, /, axes: Any) -> Array:
    """Puts the axes in this order."""
    return Array(tensor_of(x).permute(as_ints(axes)))


def transpose(x: Array, /, axes: Any = None) -> Array:
    """Like `permute_dims`. By default it reverses the axes."""
    return Array(tensor_of(x)).transpose(axes)


def swapaxes(x: Array, axis1: int, axis2: int, /) -> Array:
    """Exchanges two axes."""
    return Array(tensor_of(x).transpose(axis1, axis2))


def matrix_transpose(x: Array, /) -> Array:
    """Exchanges the last two axes."""
    return Array(tensor_of(x).mT)


def reshape(x: Array, /, shape: Any, *, copy: bool | None = None) -> Array:
    """Gives the elements another shape. If `copy` is false, the result must be a view."""
    values = tensor_of(x)
    result = values.reshape(as_ints(shape))
    is_view = result.data_ptr() == values.data_ptr()
    if copy is False and not is_view and values.numel() > 0:
        raise ValueError(f"copy is False, but no view of this array has shape {shape}")
    return Array(result.clone() if copy and is_view else result)


def ravel(x: Array, /) -> Array:
    """Returns the elements as a vector."""
    return reshape(x, -1)


def repeat(x: Array, repeats: Any, /, axis: int | None = None) -> Array:
    """Repeats each slice along `axis`, or each element if that is None."""
    values, dim = line_of(tensor_of(x), axis)
    counts = tensor_of(repeats, None, values.device)
    if counts.numel() == 1:
        return Array(values.repeat_interleave(Array(counts.reshape(())).__index__(), dim))
    return Array(
        values.repeat_interleave(counts.long() if counts.dtype == flow.uint8 else counts, dim)
    )


def roll(x: Array, /, shift: Any, axis: Any = None) -> Array:
    """Shifts the elements, which come back in at the other end."""
    values = tensor_of(x)
    if axis is None:
        return Array(values.roll(sum(as_ints(shift))))
    shifts, axes = (each.tolist() for each in np.broadcast_arrays(as_ints(shift), as_ints(axis)))
    return Array(values.roll(shifts, axes) if axes else values.clone())


def tile(x: Array, repetitions: Any, /) -> Array:
    """Repeats the whole array along each axis."""
    return Array(tensor_of(x).tile(as_ints(repetitions)))


def take(x: Array, indices: Any, /, axis: int | None = None) -> Array:
    """Returns the slices along `axis` at `indices`."""
    values, dim = line_of(tensor_of(x), axis)
    index = Array(tensor_of(indices, None, values.device))
    if index.dtype.kind not in "iu" and index.size > 0:
        raise TypeError(f"indices must be integers, but got {index.dtype}")
    flat = index.ravel() if index.size > 0 else index.ravel().astype("int64")
    taken = Array(values)[(*[slice(None)] * dim, flat)]
    return taken.reshape((*values.shape[:dim], *index.shape, *values.shape[dim + 1 :]))


def take_along_axis(x: Array, indices: Any, /, axis: int | None = -1) -> Array:
    """Returns from each line along `axis` the elements at that line's indices."""
    values, dim = line_of(tensor_of(x), axis)
    index = tensor_of(indices, None, values.device)
    return Array(values.take_along_dim(index.long() if index.dtype == flow.uint8 else index, dim))


def pad(x: Array, /, pad_width: Any, mode: str = "constant", *, constant_values: Any = 0) -> Array:
    """Like NumPy's `pad`, for the modes that add constants or repeat elements."""
    values = tensor_of(x)
    if mode not in ("constant", "edge", "reflect", "symmetric", "wrap"):
        raise ValueError(
            f"mode must be 'constant', 'edge', 'reflect', 'symmetric' or 'wrap', but got {mode!r}"
        )
    widths = np.broadcast_to(pad_width, (values.ndim, 2)).tolist()
    fills = tensor_of(constant_values, Array(values).dtype, values.device).expand(values.ndim, 2)
    for dim, sides in enumerate(widths):
        if min(sides) < 0:
            raise ValueError(f"pad_width must not be negative, but got {pad_width}")
        if mode != "constant":
            index = np.pad(np.arange(values.shape[dim]), sides, mode)  # type: ignore[call-overload]
            values = values.index_select(dim, tensor_of(index, None, values.device))
        elif any(sides):
            before, after = (
                fill.expand(*values.shape[:dim], size, *values.shape[dim + 1 :])
                for fill, size in zip(fills[dim], sides, strict=True)
            )
            values = flow.cat([before, values, after], dim)
    return Array(values if np.any(widths) else values.clone())
