"""Convolutions and their transposes."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from oneflow import Tensor
from oneflow.nn import functional as F
from oneflow.nn.functional._arguments import sizes
from oneflow.nn.modules._factory import Device, DType, Sizes, empty_parameter, init_like_linear
from oneflow.nn.modules.module import Module

__all__ = ["Conv1d", "Conv2d", "ConvTranspose1d", "ConvTranspose2d"]


class _Convolution(Module):
    _shown = ("in_channels", "out_channels", "kernel_size", "stride", "padding", "groups")
    _dims: int
    _function: Any
    transposed = False

    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        kernel_size: Sizes,
        stride: Sizes = 1,
        padding: Sizes | str = 0,
        dilation: Sizes = 1,
        groups: int = 1,
        bias: bool = True,
        padding_mode: str = "zeros",
        device: Device = None,
        dtype: DType = None,
    ) -> None:
        super().__init__()
        if groups <= 0 or in_channels % groups or out_channels % groups:
            raise ValueError(
                f"groups must divide {in_channels} and {out_channels} channels, but got {groups}"
            )
        modes = ["zeros", *["reflect", "replicate", "circular"] * (not self.transposed)]
        if padding_mode not in modes:
            raise ValueError(f"padding_mode must be one of {modes}, but got {padding_mode!r}")
        self.in_channels, self.out_channels = in_channels, out_channels
        self.kernel_size = sizes(kernel_size, self._dims, "kernel_size", 1)
        self.stride = sizes(stride, self._dims, "stride", 1)
        self.padding: Any = (
            padding if isinstance(padding, str) else sizes(padding, self._dims, "padding", 0)
        )
        if (
            isinstance(padding, str)
            and padding != "valid"
            and (padding, max(self.stride)) != ("same", 1)
        ):
            raise ValueError(
                "padding must be numbers, 'valid', or 'same' with a stride of 1, but got "
                f"{padding!r}"
            )
        self.dilation = sizes(dilation, self._dims, "dilation", 1)
        self.output_padding = (0,) * self._dims
        self.groups, self.padding_mode = groups, padding_mode
        first, second = (
            (in_channels, out_channels) if self.transposed else (out_channels, in_channels)
        )
        self.weight = empty_parameter((first, second // groups, *self.kernel_size), device, dtype)
        self.register_parameter(
            "bias", empty_parameter(out_channels, device, dtype) if bias else None
        )
        self.reset_parameters()

    def reset_parameters(self) -> None:
        init_like_linear(self.weight, self.bias)

    def _reaches(self) -> list[int]:
        """How far a window's last element is from its first."""
        return [
            (taps - 1) * step for taps, step in zip(self.kernel_size, self.dilation, strict=True)
        ]


class _Conv(_Convolution):
    def forward(self, input: Tensor) -> Any:
        padding = self.padding
        if self.padding_mode != "zeros" and padding != "valid":
            totals = self._reaches() if padding == "same" else [2 * each for each in padding]
            amounts = [each for total in totals[::-1] for each in (total // 2, total - total // 2)]
            input, padding = F.pad(input, amounts, self.padding_mode), 0
        return self._function(
            input, self.weight, self.bias, self.stride, padding, self.dilation, self.groups
        )


class _ConvTranspose(_Convolution):
    transposed = True

    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        kernel_size: Sizes,
        stride: Sizes = 1,
        padding: Sizes = 0,
        output_padding: Sizes = 0,
        groups: int = 1,
        bias: bool = True,
        dilation: Sizes = 1,
        padding_mode: str = "zeros",
        device: Device = None,
        dtype: DType = None,
    ) -> None:
        window = kernel_size, stride, sizes(padding, self._dims, "padding", 0), dilation
        super().__init__(
            in_channels, out_channels, *window, groups, bias, padding_mode, device, dtype
        )
        self.output_padding = sizes(output_padding, self._dims, "output_padding", 0)

    def _extra_for(self, input: Tensor, output_size: Sequence[int]) -> list[int]:
        axes = zip(
            input.shape[-self._dims :], self.stride, self.padding, self._reaches(), strict=True
        )
        least = [
            (length - 1) * stride - 2 * padding + reach + 1
            for length, stride, padding, reach in axes
        ]
        extra = [size - own for size, own in zip(output_size[-self._dims :], least, strict=True)]
        if not all(0 <= each < stride for each, stride in zip(extra, self.stride, strict=True)):
            raise ValueError(
                f"output_size must be from {least} to less than a stride more, but got "
                f"{output_size}"
            )
        return extra

    def forward(self, input: Tensor, output_size: Sequence[int] | None = None) -> Any:
        extra = self.output_padding if output_size is None else self._extra_for(input, output_size)
        return self._function(
            input,
            self.weight,
            self.bias,
            self.stride,
            self.padding,
            extra,
            self.groups,
            self.dilation,
        )


class Conv1d(_Conv):
    """The module of `functional.conv1d`."""

    _dims, _function = 1, staticmethod(F.conv1d)


class Conv2d(_Conv):
    """The module of `functional.conv2d`."""

    _dims, _function = 2, staticmethod(F.conv2d)


class ConvTranspose1d(_ConvTranspose):
    """The module of `functional.conv_transpose1d`."""

    _dims, _function = 1, staticmethod(F.conv_transpose1d)


class ConvTranspose2d(_ConvTranspose):
    """The module of `functional.conv_transpose2d`."""

    _dims, _function = 2, staticmethod(F.conv_transpose2d)
