"""What the layers share for making their parameters."""

import math
from collections.abc import Sequence
from typing import TypeAlias

import oneflow as flow
from oneflow import Tensor
from oneflow.nn import init
from oneflow.nn.parameter import Parameter

Device: TypeAlias = flow.device | str | int | None
DType: TypeAlias = flow.dtype | None
Sizes: TypeAlias = int | Sequence[int]


def empty_parameter(shape: Sizes, device: Device, dtype: DType) -> Parameter:
    return Parameter(flow.empty(shape, device=device, dtype=dtype))


def init_like_linear(weight: Tensor, bias: Tensor | None) -> None:
    """PyTorch's default: uniform within 1 / sqrt(fan_in)."""
    fan_in = math.prod(weight.shape[1:])
    bound = fan_in**-0.5 if fan_in else 0
    for tensor in (weight, bias):
        if tensor is not None:
            init.uniform_(tensor, -bound, bound)
