"""Padding and interpolation."""

from __future__ import annotations

from oneflow import _C, _dtypes
from oneflow._C import Tensor
from oneflow.nn.functional._arguments import checked_tensor, per_dimension, sizes, widened
from oneflow.nn.functional._pooling import _adaptive_avg_pool

TYPE_CHECKING = False  # Importing typing would double the time that `import oneflow` takes.
if TYPE_CHECKING:
    from collections.abc import Sequence

__all__ = ["interpolate", "pad"]


# By mode: the filter of each dimension, and the number of dimensions, or 0 for any.
_MODES = {
    "nearest": ("nearest", 0), "nearest-exact": ("nearest", 0), "area": ("area", 0),
    "linear": ("linear", 1), "bilinear": ("linear", 2), "trilinear": ("linear", 3),
    "bicubic": ("cubic", 2),
}  # fmt: skip


def _pad_along(x: Tensor, dim: int, before: int, after: int, mode: str) -> Tensor:
    def cropped(tensor: Tensor) -> Tensor:
        return _C.constant_pad_nd(tensor, [*[0, 0] * (-1 - dim), min(before, 0), min(after, 0)])

    crops, is_circular = min(before, after) < 0, mode == "circular"
    x = cropped(x) if crops and is_circular else x
    x = _C._pad_along(x, dim, max(before, 0), max(after, 0), mode, False)
    return cropped(x) if crops and not is_circular else x


def pad(
    input: Tensor, pad: Sequence[int], mode: str = "constant", value: float | None = None
) -> Tensor:
    """Pads the last dimensions. `pad` has two amounts for each, starting from the last one.

    The mode is 'constant', 'reflect', 'replicate' or 'circular'. A negative amount crops.
    """
    if mode == "constant":
        return _C.constant_pad_nd(input, pad, value or 0)
    if value:
        raise RuntimeError(f"the mode {mode!r} takes no value")
    if not pad or len(pad) % 2 or len(pad) > 2 * checked_tensor(input, "input").ndim:
        raise RuntimeError(f"pad must have two amounts for each of some dimensions, but got {pad}")
    for k in range(0, len(pad), 2):
        input = _pad_along(input, -1 - k // 2, pad[k], pad[k + 1], mode)
    return input


def _sizes_and_scales(
    lengths: Sequence[int],
    size: int | Sequence[int] | None,
    scale_factor: float | Sequence[float] | None,
    recompute: bool | None,
) -> tuple[Sequence[int], Sequence[float]]:
    if (size is None) == (scale_factor is None) or (size is not None and recompute):
        raise ValueError("give either size, or scale_factor and perhaps recompute_scale_factor")
    if size is None:
        scales = per_dimension(scale_factor, len(lengths), "scale_factor")
        if not all(0 < scale < float("inf") for scale in scales):
            raise ValueError(f"scale_factor must be positive and finite, but got {scale_factor}")
        scaled = [int(length * scale) for length, scale in zip(lengths, scales, strict=True)]
        size = sizes(scaled, len(lengths), "the scaled size", 1)
        if not recompute:
            return size, scales
    counts = sizes(size, len(lengths), "size", 1)
    return counts, [count / length for count, length in zip(counts, lengths, strict=True)]


def interpolate(
    input: Tensor,
    size: int | Sequence[int] | None = None,
    scale_factor: float | Sequence[float] | None = None,
    mode: str = "nearest",
    align_corners: bool | None = None,
    recompute_scale_factor: bool | None = None,
    antialias: bool = False,
) -> Tensor:
    """Resizes the dimensions after the first two, to `size` or by `scale_factor`.

    The mode is 'nearest', 'nearest-exact', 'area', 'linear', 'bilinear', 'trilinear' or 'bicubic'.
    With `align_corners`, the centers of the corner elements stay in place, instead of their outer
    edges. With `antialias`, every element counts when shrinking. uint8 is rounded to nearest.
    """
    if mode not in _MODES:
        raise NotImplementedError(f"mode must be one of {', '.join(_MODES)}, but got {mode!r}")
    kind, dims = _MODES[mode]
    lengths = checked_tensor(input, "input").shape[2:]
    if len(lengths) not in ([dims] if dims else [1, 2, 3]) or 0 in lengths:
        raise RuntimeError(f"the mode {mode!r} cannot resize an input of shape {list(input.shape)}")
    if not dims and (align_corners is not None or antialias):
        raise ValueError(f"the mode {mode!r} takes neither align_corners nor antialias")
    counts, scales = _sizes_and_scales(lengths, size, scale_factor, recompute_scale_factor)
    is_bytes = input.dtype is _dtypes.uint8
    x = input.float() if is_bytes else widened(input)
    if kind == "area":
        x = _adaptive_avg_pool(x, counts)
    else:
        axes = [*zip(range(2, x.ndim), lengths, counts, scales, strict=True)]
        # The last dimension is the slowest to filter, so it is done while the tensor is smallest.
        for dim, length, count, scale in axes[:: -1 if counts[-1] > lengths[-1] else 1]:
            step = (length - 1) / max(count - 1, 1) * (count > 1) if align_corners else 1 / scale
            if kind == "linear" and count == length and not antialias:
                step = 1.0  # As in PyTorch, whatever the scale.
            offset = step / 2 - 0.5 * bool(dims)
            if mode == "nearest" or (align_corners and not antialias):
                offset = 0.0
            # A linear weight of 0 would turn a neighbor's infinity into a NaN.
            name = "nearest" if count == length and step == 1 else kind + "_antialiased" * antialias
            x = _C._resample(x, dim, count, name, (1, 1, 0), step, offset, False)
    return (x.round().clamp(0, 255) if is_bytes else x).to(input.dtype)
