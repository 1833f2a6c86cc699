"""Normalization layers."""

from __future__ import annotations

import oneflow as flow
from oneflow import Tensor
from oneflow.nn import functional as F
from oneflow.nn import init
from oneflow.nn.modules._factory import Device, DType, Sizes, empty_parameter
from oneflow.nn.modules.module import Module

__all__ = [
    "BatchNorm1d",
    "BatchNorm2d",
    "BatchNorm3d",
    "GroupNorm",
    "InstanceNorm1d",
    "InstanceNorm2d",
    "InstanceNorm3d",
    "LayerNorm",
    "RMSNorm",
]


class _Affine(Module):
    """A layer whose optional `weight` starts as ones, and whose optional `bias` starts as zeros."""

    def _add_affine(self, shape: Sizes, device: Device, dtype: DType, **wanted: bool) -> None:
        for name, is_wanted in wanted.items():
            self.register_parameter(
                name, empty_parameter(shape, device, dtype) if is_wanted else None
            )
        _Affine.reset_parameters(self)

    def reset_parameters(self) -> None:
        for name, parameter in self.named_parameters(recurse=False):
            if name in ("weight", "bias"):
                init.constant_(parameter, name == "weight")


class LayerNorm(_Affine):
    """The module of `functional.layer_norm`."""

    _shown = ("normalized_shape", "eps", "elementwise_affine")

    def __init__(
        self,
        normalized_shape: Sizes,
        eps: float = 1e-5,
        elementwise_affine: bool = True,
        bias: bool = True,
        device: Device = None,
        dtype: DType = None,
    ) -> None:
        super().__init__()
        self.normalized_shape = tuple(flow.empty(normalized_shape).shape)
        self.eps, self.elementwise_affine = eps, elementwise_affine
        self._add_affine(
            normalized_shape,
            device,
            dtype,
            weight=elementwise_affine,
            bias=elementwise_affine and bias,
        )

    def forward(self, input: Tensor) -> Tensor:
        return F.layer_norm(input, self.normalized_shape, self.weight, self.bias, self.eps)


class RMSNorm(_Affine):
    """The module of `functional.rms_norm`."""

    _shown = ("normalized_shape", "eps", "elementwise_affine")

    def __init__(
        self,
        normalized_shape: Sizes,
        eps: float | None = None,
        elementwise_affine: bool = True,
        device: Device = None,
        dtype: DType = None,
    ) -> None:
        super().__init__()
        self.normalized_shape = tuple(flow.empty(normalized_shape).shape)
        self.eps, self.elementwise_affine = eps, elementwise_affine
        self._add_affine(normalized_shape, device, dtype, weight=elementwise_affine)

    def forward(self, input: Tensor) -> Tensor:
        return F.rms_norm(input, self.normalized_shape, self.weight, self.eps)


class GroupNorm(_Affine):
    """The module of `functional.group_norm`."""

    _shown = ("num_groups", "num_channels", "eps", "affine")

    def __init__(
        self,
        num_groups: int,
        num_channels: int,
        eps: float = 1e-5,
        affine: bool = True,
        device: Device = None,
        dtype: DType = None,
    ) -> None:
        super().__init__()
        if num_groups <= 0 or num_channels % num_groups:
            raise ValueError(
                f"num_groups must divide the {num_channels} channels, but got {num_groups}"
            )
        self.num_groups, self.num_channels, self.eps, self.affine = (
            num_groups,
            num_channels,
            eps,
            affine,
        )
        self._add_affine(num_channels, device, dtype, weight=affine, bias=affine)

    def forward(self, input: Tensor) -> Tensor:
        return F.group_norm(input, self.num_groups, self.weight, self.bias, self.eps)


class _BatchNorm(_Affine):
    _shown = ("num_features", "eps", "momentum", "affine", "track_running_stats")
    _ranks: tuple[int, ...]

    def __init__(
        self,
        num_features: int,
        eps: float = 1e-5,
        momentum: float | None = 0.1,
        affine: bool = True,
        track_running_stats: bool = True,
        device: Device = None,
        dtype: DType = None,
    ) -> None:
        super().__init__()
        self.num_features, self.eps, self.momentum = num_features, eps, momentum
        self.affine, self.track_running_stats = affine, track_running_stats
        self._add_affine(num_features, device, dtype, weight=affine, bias=affine)
        buffers = {
            "running_mean": flow.zeros(num_features, device=device, dtype=dtype),
            "running_var": flow.ones(num_features, device=device, dtype=dtype),
            "num_batches_tracked": flow.zeros((), device=device, dtype=flow.int64),
        }
        for name, buffer in buffers.items():
            self.register_buffer(name, buffer if track_running_stats else None)

    def reset_running_stats(self) -> None:
        for name, buffer in self.named_buffers(recurse=False):
            init.constant_(buffer, name == "running_var")

    def reset_parameters(self) -> None:
        self.reset_running_stats()
        super().reset_parameters()

    def _check_rank(self, input: Tensor) -> None:
        if input.ndim not in self._ranks:
            ranks = " or ".join(f"{rank}-D" for rank in self._ranks)
            raise ValueError(f"input must be {ranks}, but has shape {list(input.shape)}")

    def forward(self, input: Tensor) -> Tensor:
        self._check_rank(input)
        uses_input = self.training or self.running_mean is None
        updates = uses_input and self.track_running_stats and self.running_mean is not None
        mean, var = (
            (self.running_mean, self.running_var) if updates or not uses_input else (None, None)
        )
        momentum = self.momentum
        if momentum is None:  # A plain average of all the batches.
            momentum = 1 / (int(self.num_batches_tracked) + 1) if updates else 0.0
        output = F.batch_norm(
            input, mean, var, self.weight, self.bias, uses_input, momentum, self.eps
        )
        if updates:
            self.num_batches_tracked.add_(1)
        return output


class _InstanceNorm(_BatchNorm):
    def __init__(
        self,
        num_features: int,
        eps: float = 1e-5,
        momentum: float | None = 0.1,
        affine: bool = False,
        track_running_stats: bool = False,
        device: Device = None,
        dtype: DType = None,
    ) -> None:
        super().__init__(num_features, eps, momentum, affine, track_running_stats, device, dtype)

    def forward(self, input: Tensor) -> Tensor:
        self._check_rank(input)
        if input.ndim == self._ranks[0]:
            return _InstanceNorm.forward(self, input.unsqueeze(0)).squeeze(0)
        tensors = self.running_mean, self.running_var, self.weight, self.bias
        uses_input = self.training or not self.track_running_stats
        return F.instance_norm(input, *tensors, uses_input, self.momentum or 0.0, self.eps)


class BatchNorm1d(_BatchNorm):
    """The module of `functional.batch_norm`, for `(N, C)` or `(N, C, L)`."""

    _ranks = (2, 3)


class BatchNorm2d(_BatchNorm):
    """The module of `functional.batch_norm`, for `(N, C, H, W)`."""

    _ranks = (4,)


class BatchNorm3d(_BatchNorm):
    """The module of `functional.batch_norm`, for `(N, C, D, H, W)`."""

    _ranks = (5,)


class InstanceNorm1d(_InstanceNorm):
    """The module of `functional.instance_norm`, for `(N, C, L)` or `(C, L)`."""

    _ranks = (2, 3)


class InstanceNorm2d(_InstanceNorm):
    """The module of `functional.instance_norm`, for `(N, C, H, W)` or `(C, H, W)`."""

    _ranks = (3, 4)


class InstanceNorm3d(_InstanceNorm):
    """The module of `functional.instance_norm`, for `(N, C, D, H, W)` or `(C, D, H, W)`."""

    _ranks = (4, 5)
