"""What the functions of this package do with their arguments before they call an op."""

from __future__ import annotations

from oneflow import _C, _dtypes
from oneflow._C import Tensor

TYPE_CHECKING = False  # Importing typing would double the time that `import oneflow` takes.
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any


def checked_tensor(value: object, name: str) -> Tensor:
    if not isinstance(value, Tensor):
        raise TypeError(f"{name} must be a Tensor, but got {type(value).__name__}")
    return value


def widened(tensor: Tensor, name: str = "input") -> Tensor:
    """Converts 16-bit floats to float32, so that a function of several ops rounds once."""
    if not checked_tensor(tensor, name).is_floating_point():
        raise NotImplementedError(f"{name} must be floating-point, but got {tensor.dtype}")
    return tensor if tensor.dtype is _dtypes.float64 else tensor.float()


def applied(op: Callable[..., Tensor], input: Tensor, inplace: bool, *arguments: Any) -> Tensor:
    """`op(input, *arguments)`, which with `inplace` is written to `input`."""
    if not inplace:
        return op(input, *arguments)
    is_recorded = checked_tensor(input, "input").requires_grad and _C.is_grad_enabled()
    return input.copy_(op(input.clone() if is_recorded else input, *arguments))


def per_dimension(value: Any, count: int, name: str) -> tuple[Any, ...]:
    """One value for all of `count` dimensions, or one for each."""
    is_sequence = hasattr(value, "__len__") and getattr(value, "ndim", None) != 0
    values = tuple(value) if is_sequence else (value,)
    if len(values) not in (1, count):
        raise RuntimeError(f"{name} must be one number or a sequence of {count}, but got {value!r}")
    return values * (count // len(values))


def sizes(value: Any, count: int, name: str, least: int) -> tuple[int, ...]:
    """Like `per_dimension`, for ints of at least `least`."""
    values = per_dimension(value, count, name)
    if not all(hasattr(each, "__index__") for each in values):
        raise TypeError(f"{name} must hold ints, but got {value!r}")
    if min(values) < least:
        raise RuntimeError(f"{name} must be at least {least}, but got {value!r}")
    return tuple(each.__index__() for each in values)
