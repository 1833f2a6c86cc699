"""A tensor's repr, in PyTorch's layout."""

import math
from collections.abc import Callable, Iterator
from typing import Any

from oneflow import _C, _dtypes, sbp
from oneflow._C import Tensor

_PRECISION = 4
_LINE_WIDTH = 80
# With more elements than this, only the edges of each long dimension are shown.
_THRESHOLD = 1000
_EDGE = 3
_PREFIX = "tensor("


def format_tensor(tensor: Tensor) -> str:
    suffixes = [f"device='{tensor.device}'"] if tensor.is_cuda else []
    if tensor.is_global:
        suffixes = [f"placement={tensor.placement}", f"sbp={tensor.sbp}"]
    history = f"grad_fn={tensor.grad_fn}" if tensor.grad_fn else "requires_grad=True"
    last_suffixes = [history] if tensor.requires_grad else []
    is_summarized = tensor.numel() > _THRESHOLD
    if is_summarized and tensor.is_global and tensor.sbp != (sbp.broadcast,):
        tensor = _without_middles(tensor.detach())
    tensor = _C._whole(tensor)
    if tensor.numel() == 0:
        text = "[]"
        implied = tensor.dtype == _dtypes.get_default_dtype()
        if tensor.ndim != 1:
            suffixes.append(f"size={tuple(tensor.shape)}")
    else:
        values = _edges(tensor, 0) if is_summarized else tensor.tolist()
        text = _lay_out(values, tensor.ndim, len(_PREFIX), *_formatter(list(_flatten(values))))
        implied = tensor.dtype in [_C.tensor(number).dtype for number in (True, 1, 1.0, 1j)]
    if not implied:
        suffixes.append(f"dtype={tensor.dtype}")

    text = _PREFIX + text
    for suffix in suffixes + last_suffixes:
        fits = len(text) - text.rfind("\n") + len(suffix) + 3 <= _LINE_WIDTH
        text += f", {suffix}" if fits else f",\n{' ' * len(_PREFIX)}{suffix}"
    return text + ")"


def _without_middles(tensor: Tensor) -> Tensor:
    """A tensor with the same edges, so that the ranks need not exchange the rest."""
    for dim in sorted(range(tensor.ndim), key=lambda dim: -tensor.shape[dim]):
        if tensor.shape[dim] > 2 * _EDGE + 1:
            edges = [tensor.narrow(dim, 0, _EDGE + 1), tensor.narrow(dim, -_EDGE, _EDGE)]
            tensor = _C.cat(edges, dim)
    return tensor


def _edges(tensor: Tensor, dim: int) -> Any:
    """Nested lists, with an Ellipsis for the middle of each long dimension."""
    if dim == tensor.ndim:
        return tensor.item()
    size = tensor.shape[dim]
    shown: list[Any] = (
        [*range(_EDGE), ..., *range(size - _EDGE, size)] if size > 2 * _EDGE else [*range(size)]
    )
    return [i if i is ... else _edges(_C.narrow(tensor, dim, i, 1), dim + 1) for i in shown]


def _flatten(values: Any) -> Iterator[Any]:
    if isinstance(values, list):
        for value in values:
            yield from _flatten(value)
    elif values is not ...:
        yield values


def _formatter(values: list[Any]) -> tuple[Callable[[Any], str], int]:
    """How to write each of the values so that they line up, and how wide one is."""
    if isinstance(values[0], float):
        return _float_formatter(values)
    if not isinstance(values[0], complex):
        width = max(len(str(value)) for value in values)
        return lambda value: str(value).rjust(width), width
    real, real_width = _float_formatter([value.real for value in values])
    imag, imag_width = _float_formatter([value.imag for value in values])

    def write(value: complex) -> str:
        tail = imag(value.imag).lstrip()
        return f"{real(value.real)}{'' if tail.startswith('-') else '+'}{tail}j"

    return write, real_width + imag_width + 1


def _float_formatter(values: list[float]) -> tuple[Callable[[float], str], int]:
    ordinary = [value for value in values if math.isfinite(value) and value != 0]
    largest = max(map(abs, ordinary), default=1.0)
    smallest = min(map(abs, ordinary), default=1.0)
    if largest / smallest > 1000 or largest > 1e8 or smallest < 1e-4:
        style = f".{_PRECISION}e"
    else:
        style = "#.0f" if all(value.is_integer() for value in ordinary) else f".{_PRECISION}f"
    width = max((len(format(value, style)) for value in ordinary), default=1)
    return lambda value: format(value, style).rjust(width), width


def _lay_out(values: Any, ndim: int, indent: int, write: Callable[[Any], str], width: int) -> str:
    if ndim == 0:
        return write(values)
    margin = " " * (indent + 1)
    if ndim > 1:
        rows = [
            "..." if v is ... else _lay_out(v, ndim - 1, indent + 1, write, width) for v in values
        ]
        return "[" + ("," + "\n" * (ndim - 1) + margin).join(rows) + "]"
    items = [" ..." if value is ... else write(value) for value in values]
    per_line = max((_LINE_WIDTH - indent) // (width + 2), 1)
    lines = [", ".join(items[i : i + per_line]) for i in range(0, len(items), per_line)]
    return "[" + f",\n{margin}".join(lines) + "]"
