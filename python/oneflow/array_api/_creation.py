"""The functions that make arrays."""

from collections.abc import Callable
from typing import Any

import numpy as np
import oneflow as flow
from oneflow.array_api._array import Array, tensor_of
from oneflow.array_api._dtypes import tensor_dtype

__all__ = [
    "arange", "asarray", "astype", "empty", "empty_like", "eye", "from_dlpack", "full", "full_like",
    "linspace", "meshgrid", "ones", "ones_like", "tril", "triu", "zeros", "zeros_like",
]  # fmt: skip


def asarray(
    obj: Any, /, dtype: Any = None, *, device: Any = None, copy: bool | None = None
) -> Array:
    """Wraps a tensor or a NumPy array, or converts numbers and lists.

    It copies only if `copy` is true or there is no other way. If `copy` is false, that is an error.
    """
    if not isinstance(obj, Array | flow.Tensor | np.ndarray):
        if copy is False and not hasattr(obj, "__dlpack__"):
            raise ValueError(f"copy is False, but a {type(obj).__name__} has to be copied")
        if not hasattr(obj, "__dlpack__"):
            return Array(flow.as_tensor(np.array(obj, dtype), device=device))
        obj = flow.from_dlpack(obj)
    tensor = tensor_of(obj, dtype, device)
    if copy is not None and tensor.numel() > 0:
        address = obj.ctypes.data if isinstance(obj, np.ndarray) else tensor_of(obj).data_ptr()
        if tensor.data_ptr() != address and not copy:
            raise ValueError("copy is False, but the dtype, the device or the layout needs a copy")
        tensor = tensor.clone() if copy and tensor.data_ptr() == address else tensor
    return obj if isinstance(obj, Array) and tensor is obj.tensor and not copy else Array(tensor)


def astype(
    x: Array, dtype: Any, /, *, copy: bool = True, device: Any = None, casting: Any = "unsafe"
) -> Array:
    """Converts to `dtype`. Unless `copy` is false, the result is always a new array."""
    if not np.can_cast(x.dtype, dtype, casting):
        raise TypeError(f"cannot cast {x.dtype} to {np.dtype(dtype)} with casting={casting!r}")
    return asarray(x, dtype, device=device, copy=copy or None)


def from_dlpack(x: Any, /, *, device: Any = None, copy: bool | None = None) -> Array:
    """Shares the memory of another library's array."""
    return Array(flow.from_dlpack(x, device=device, copy=copy))


def _made(make: Callable[..., flow.Tensor], shape: Any, dtype: Any, device: Any) -> Array:
    return Array(
        make(shape, dtype=tensor_dtype("float64" if dtype is None else dtype), device=device)
    )


def _made_like(make: Callable[..., Array], x: Any, shape: Any, dtype: Any, device: Any) -> Array:
    x = asarray(x)
    return make(
        x.shape if shape is None else shape,
        dtype=x.dtype if dtype is None else dtype,
        device=x.device if device is None else device,
    )


def empty(shape: Any, dtype: Any = None, *, device: Any = None) -> Array:
    """Returns an array of arbitrary values. The default dtype is float64."""
    return _made(flow.empty, shape, dtype, device)


def empty_like(x: Array, /, dtype: Any = None, *, device: Any = None, shape: Any = None) -> Array:
    """Like `empty`, with the defaults taken from `x`."""
    return _made_like(empty, x, shape, dtype, device)


def zeros(shape: Any, dtype: Any = None, *, device: Any = None) -> Array:
    """Returns an array of zeros. The default dtype is float64."""
    return _made(flow.zeros, shape, dtype, device)


def zeros_like(x: Array, /, dtype: Any = None, *, device: Any = None, shape: Any = None) -> Array:
    """Like `zeros`, with the defaults taken from `x`."""
    return _made_like(zeros, x, shape, dtype, device)


def ones(shape: Any, dtype: Any = None, *, device: Any = None) -> Array:
    """Returns an array of ones. The default dtype is float64."""
    return _made(flow.ones, shape, dtype, device)


def ones_like(x: Array, /, dtype: Any = None, *, device: Any = None, shape: Any = None) -> Array:
    """Like `ones`, with the defaults taken from `x`."""
    return _made_like(ones, x, shape, dtype, device)


def full(shape: Any, fill_value: Any, dtype: Any = None, *, device: Any = None) -> Array:
    """Returns an array of `fill_value`, which also gives the default dtype."""
    with np.errstate(over="ignore"):
        value = tensor_of(fill_value, dtype, device)
    return Array(value.new_empty(shape).copy_(value))


def full_like(
    x: Array, /, fill_value: Any, dtype: Any = None, *, device: Any = None, shape: Any = None
) -> Array:
    """Like `full`, with the defaults taken from `x`."""
    return _made_like(
        lambda size, **options: full(size, fill_value, **options), x, shape, dtype, device
    )


def arange(
    start: Any, /, stop: Any = None, step: Any = 1, *, dtype: Any = None, device: Any = None
) -> Array:
    """Returns numbers `step` apart, from `start` up to but without `stop`, as NumPy rounds them."""
    ends = [each.item() if isinstance(each, Array) else each for each in (start, stop, step)]
    return asarray(np.arange(*ends, dtype=dtype), device=device)


def linspace(
    start: Any,
    stop: Any,
    /,
    num: int,
    *,
    dtype: Any = None,
    device: Any = None,
    endpoint: bool = True,
) -> Array:
    """Returns `num` evenly spaced numbers, as NumPy rounds them."""
    ends = [each.item() if isinstance(each, Array) else each for each in (start, stop)]
    return asarray(np.linspace(ends[0], ends[1], num, endpoint, dtype=dtype), device=device)


def eye(
    n_rows: int, n_cols: int | None = None, /, *, k: int = 0, dtype: Any = None, device: Any = None
) -> Array:
    """Returns a matrix with ones on the diagonal that is `k` above the main one."""
    matrix = zeros((n_rows, n_rows if n_cols is None else n_cols), dtype, device=device)
    if -matrix.shape[0] < k < matrix.shape[1]:
        matrix.tensor.diagonal(k).fill_(1)
    return matrix


def meshgrid(*arrays: Array, indexing: str = "xy") -> tuple[Array, ...]:
    """Returns a grid of coordinates for each vector."""
    axes = [*range(len(arrays))]
    if indexing not in ("xy", "ij"):
        raise ValueError(f"indexing must be 'xy' or 'ij', but got {indexing!r}")
    if indexing == "xy":
        axes[:2] = axes[:2][::-1]
    lines = [
        tensor_of(each).reshape([-1 if other == axis else 1 for other in range(len(axes))])
        for each, axis in zip(arrays, axes, strict=True)
    ]
    return tuple(Array(each.clone()) for each in flow.broadcast_tensors(lines)) if lines else ()


def tril(x: Array, /, k: int = 0) -> Array:
    """Returns the matrices with zeros above diagonal `k`."""
    return Array(tensor_of(x).tril(k))


def triu(x: Array, /, k: int = 0) -> Array:
    """Returns the matrices with zeros below diagonal `k`."""
    return Array(tensor_of(x).triu(k))
