"""Pooling over one or two dimensions. The input is `(N, C, ...)` or `(C, ...)`."""

from __future__ import annotations

from oneflow import _C
from oneflow._C import Tensor
from oneflow.nn.functional._arguments import checked_tensor, per_dimension, sizes, widened

TYPE_CHECKING = False  # Importing typing would double the time that `import oneflow` takes.
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any, TypeAlias

    _Sizes: TypeAlias = int | Sequence[int]
    _OutputSize: TypeAlias = int | Sequence[int | None] | None
    # For each dimension: the number of windows, and their length, stride, padding and dilation.
    _Windows: TypeAlias = list[tuple[int, int, int, int, int]]

__all__ = [
    "adaptive_avg_pool1d",
    "adaptive_avg_pool2d",
    "adaptive_max_pool1d",
    "adaptive_max_pool2d",
    "avg_pool1d",
    "avg_pool2d",
    "max_pool1d",
    "max_pool2d",
]


def _lengths(input: Tensor, dims: int) -> tuple[int, ...]:
    if (
        checked_tensor(input, "input").ndim not in (dims + 1, dims + 2)
        or 0 in input.shape[-dims - 1 :]
    ):
        raise RuntimeError(
            f"input must be {dims + 1}-D or {dims + 2}-D, with channels and positions, "
            f"but has shape {list(input.shape)}"
        )
    return tuple(input.shape)[-dims:]


def _windows(
    input: Tensor,
    dims: int,
    kernel_size: _Sizes,
    stride: _Sizes | None,
    padding: _Sizes,
    dilation: _Sizes,
    ceil_mode: bool,
) -> _Windows:
    windows = []
    has_stride = stride is not None and not (isinstance(stride, list | tuple) and not stride)
    for length, taps, step, margin, spacing in zip(
        _lengths(input, dims),
        sizes(kernel_size, dims, "kernel_size", 1),
        sizes(stride if has_stride else kernel_size, dims, "stride", 1),
        sizes(padding, dims, "padding", 0),
        sizes(dilation, dims, "dilation", 1),
        strict=True,
    ):
        if margin > taps // 2:
            raise RuntimeError(
                f"padding must be at most half of kernel_size, {taps}, but got {margin}"
            )
        room = length + 2 * margin - (taps - 1) * spacing - 1
        count = (room + (step - 1 if ceil_mode else 0)) // step + 1
        if ceil_mode and (count - 1) * step >= length + margin:
            count -= 1  # No window starts in the padding at the end.
        starts = range(-margin, min(count * step - margin, 0), step) if spacing > length else ()
        if count < 1 or any(start % spacing >= length for start in starts):
            raise RuntimeError(
                f"a kernel_size of {taps} with a dilation of {spacing} does not fit "
                f"the input's {length} positions and a padding of {margin}"
            )
        windows.append((count, taps, step, margin, spacing))
    return windows


def _output_sizes(input: Tensor, dims: int, output_size: _OutputSize) -> tuple[int, ...]:
    pairs = zip(per_dimension(output_size, dims, "output_size"), _lengths(input, dims), strict=True)
    return sizes([own if size is None else size for size, own in pairs], dims, "output_size", 0)


def _max_pool(input: Tensor, windows: _Windows) -> tuple[Tensor, Tensor]:
    if len(windows) == 1:
        values, indices = _max_pool(input.unsqueeze(-2), [(1, 1, 1, 0, 1), *windows])
        return values.squeeze(-2), indices.squeeze(-2)
    y, x = windows
    return _C._max_pool(input, (y[0], x[0]), (y[1], x[1]), (*y[2:], *x[2:]))


def _adaptive_max_pool(input: Tensor, dims: int, output_size: _OutputSize) -> tuple[Tensor, Tensor]:
    return _max_pool(
        input, [(size, 0, 1, 0, 1) for size in _output_sizes(input, dims, output_size)]
    )


def _avg_pool(
    input: Tensor, windows: _Windows, count_include_pad: bool, divisor: int | None
) -> Tensor:
    if divisor == 0:
        raise RuntimeError("divisor_override cannot be 0")
    kind = "sum" if divisor is not None else "padded_mean" if count_include_pad else "mean"
    x = widened(input)
    for dim, (count, *window, _) in enumerate(windows, -len(windows)):
        x = _C._resample(x, dim, count, kind, window, 0.0, 0.0, False)
    return (x if divisor is None else x / divisor).to(input.dtype)


def _adaptive_avg_pool(input: Tensor, size: Sequence[int]) -> Tensor:
    if all(count == 1 for count in size):
        return input.mean([*range(-len(size), 0)], keepdim=True)
    x = widened(input)
    for dim, count in enumerate(size, -len(size)):
        x = _C._resample(x, dim, count, "area", (1, 1, 0), 0.0, 0.0, False)
    return x.to(input.dtype)


def max_pool1d(
    input: Tensor,
    kernel_size: _Sizes,
    stride: _Sizes | None = None,
    padding: _Sizes = 0,
    dilation: _Sizes = 1,
    ceil_mode: bool = False,
    return_indices: bool = False,
) -> Any:
    """Returns the largest element of each window over the last dimension.

    With `return_indices`, it also returns where each is in its flattened channel.
    """
    values, indices = _max_pool(
        input, _windows(input, 1, kernel_size, stride, padding, dilation, ceil_mode)
    )
    return (values, indices) if return_indices else values


def max_pool2d(
    input: Tensor,
    kernel_size: _Sizes,
    stride: _Sizes | None = None,
    padding: _Sizes = 0,
    dilation: _Sizes = 1,
    ceil_mode: bool = False,
    return_indices: bool = False,
) -> Any:
    """Returns the largest element of each window over the last two dimensions.

    With `return_indices`, it also returns where each is in its flattened channel.
    """
    values, indices = _max_pool(
        input, _windows(input, 2, kernel_size, stride, padding, dilation, ceil_mode)
    )
    return (values, indices) if return_indices else values


def adaptive_max_pool1d(
    input: Tensor, output_size: _OutputSize, return_indices: bool = False
) -> Any:
    """Like `max_pool1d`, with windows that share the input out to give `output_size`."""
    values, indices = _adaptive_max_pool(input, 1, output_size)
    return (values, indices) if return_indices else values


def adaptive_max_pool2d(
    input: Tensor, output_size: _OutputSize, return_indices: bool = False
) -> Any:
    """Like `max_pool2d`, with windows that share the input out to give `output_size`."""
    values, indices = _adaptive_max_pool(input, 2, output_size)
    return (values, indices) if return_indices else values


def avg_pool1d(
    input: Tensor,
    kernel_size: _Sizes,
    stride: _Sizes | None = None,
    padding: _Sizes = 0,
    ceil_mode: bool = False,
    count_include_pad: bool = True,
) -> Tensor:
    """Returns the mean of each window over the last dimension."""
    windows = _windows(input, 1, kernel_size, stride, padding, 1, ceil_mode)
    return _avg_pool(input, windows, count_include_pad, None)


def avg_pool2d(
    input: Tensor,
    kernel_size: _Sizes,
    stride: _Sizes | None = None,
    padding: _Sizes = 0,
    ceil_mode: bool = False,
    count_include_pad: bool = True,
    divisor_override: int | None = None,
) -> Tensor:
    """Returns the mean of each window over the last two dimensions."""
    windows = _windows(input, 2, kernel_size, stride, padding, 1, ceil_mode)
    return _avg_pool(input, windows, count_include_pad, divisor_override)


def adaptive_avg_pool1d(input: Tensor, output_size: _OutputSize) -> Tensor:
    """Like `avg_pool1d`, with windows that share the input out to give `output_size`."""
    return _adaptive_avg_pool(input, _output_sizes(input, 1, output_size))


def adaptive_avg_pool2d(input: Tensor, output_size: _OutputSize) -> Tensor:
    """Like `avg_pool2d`, with windows that share the input out to give `output_size`."""
    return _adaptive_avg_pool(input, _output_sizes(input, 2, output_size))
