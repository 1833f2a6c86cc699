"""Modules that pad, resize or reshape their input."""

from __future__ import annotations

from collections.abc import Sequence

import oneflow as flow
from oneflow import Tensor
from oneflow.nn import functional as F
from oneflow.nn.functional._arguments import per_dimension
from oneflow.nn.modules._factory import Sizes
from oneflow.nn.modules.module import Module

__all__ = [
    "CircularPad1d",
    "CircularPad2d",
    "ConstantPad1d",
    "ConstantPad2d",
    "Flatten",
    "ReflectionPad1d",
    "ReflectionPad2d",
    "ReplicationPad1d",
    "ReplicationPad2d",
    "Unflatten",
    "Upsample",
    "ZeroPad1d",
    "ZeroPad2d",
]


class _Pad(Module):
    _shown = ("padding",)
    _dims: int
    _mode = "constant"
    value = 0.0

    def __init__(self, padding: Sizes) -> None:
        super().__init__()
        self.padding = per_dimension(padding, 2 * self._dims, "padding")

    def forward(self, input: Tensor) -> Tensor:
        return F.pad(input, self.padding, self._mode, self.value)


class _ConstantPad(_Pad):
    def __init__(self, padding: Sizes, value: float) -> None:
        super().__init__(padding)
        self.value = value


class ZeroPad1d(_Pad):
    """Pads the last dimension with zeros."""

    _dims = 1


class ZeroPad2d(_Pad):
    """Pads the last two dimensions with zeros."""

    _dims = 2


class ConstantPad1d(_ConstantPad):
    """Pads the last dimension with `value`."""

    _dims = 1


class ConstantPad2d(_ConstantPad):
    """Pads the last two dimensions with `value`."""

    _dims = 2


class ReflectionPad1d(_Pad):
    """Pads the last dimension with a mirror image."""

    _dims, _mode = 1, "reflect"


class ReflectionPad2d(_Pad):
    """Pads the last two dimensions with a mirror image."""

    _dims, _mode = 2, "reflect"


class ReplicationPad1d(_Pad):
    """Pads the last dimension with the elements at the edges."""

    _dims, _mode = 1, "replicate"


class ReplicationPad2d(_Pad):
    """Pads the last two dimensions with the elements at the edges."""

    _dims, _mode = 2, "replicate"


class CircularPad1d(_Pad):
    """Pads the last dimension with the elements from the other end."""

    _dims, _mode = 1, "circular"


class CircularPad2d(_Pad):
    """Pads the last two dimensions with the elements from the other end."""

    _dims, _mode = 2, "circular"


class Upsample(Module):
    """The module of `functional.interpolate`."""

    _shown = ("size", "scale_factor", "mode", "align_corners", "recompute_scale_factor")

    def __init__(
        self,
        size: Sizes | None = None,
        scale_factor: float | Sequence[float] | None = None,
        mode: str = "nearest",
        align_corners: bool | None = None,
        recompute_scale_factor: bool | None = None,
    ) -> None:
        super().__init__()
        self.size = size
        self.scale_factor = scale_factor
        self.mode = mode
        self.align_corners = align_corners
        self.recompute_scale_factor = recompute_scale_factor

    def forward(self, input: Tensor) -> Tensor:
        return F.interpolate(
            input,
            size=self.size,
            scale_factor=self.scale_factor,
            mode=self.mode,
            align_corners=self.align_corners,
            recompute_scale_factor=self.recompute_scale_factor,
        )


class Flatten(Module):
    """Joins the dimensions from `start_dim` to `end_dim`."""

    _shown = ("start_dim", "end_dim")

    def __init__(self, start_dim: int = 1, end_dim: int = -1) -> None:
        super().__init__()
        self.start_dim, self.end_dim = start_dim, end_dim

    def forward(self, input: Tensor) -> Tensor:
        return flow.flatten(input, self.start_dim, self.end_dim)


class Unflatten(Module):
    """Splits the dimension `dim` into several."""

    _shown = ("dim", "unflattened_size")

    def __init__(self, dim: int, unflattened_size: Sequence[int]) -> None:
        super().__init__()
        self.dim, self.unflattened_size = dim, unflattened_size

    def forward(self, input: Tensor) -> Tensor:
        return flow.unflatten(input, self.dim, self.unflattened_size)
