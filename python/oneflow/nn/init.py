"""Each function fills a tensor with initial values and returns it. Autograd does not record it."""

import math
import sys
from typing import TypeVar

import oneflow as flow
from oneflow import Generator, Tensor, _missing
from oneflow._tensor.layout import laid_out_like

__all__ = [
    "calculate_gain", "constant_", "eye_", "kaiming_normal_", "kaiming_uniform_", "normal_",
    "ones_", "orthogonal_", "trunc_normal_", "uniform_", "xavier_normal_", "xavier_uniform_",
    "zeros_",
]  # fmt: skip

_T = TypeVar("_T", bound=Tensor)
_GAINS = {"linear": 1, "sigmoid": 1, "tanh": 5 / 3, "relu": math.sqrt(2), "selu": 0.75}
_GAINS |= {f"conv{kind}{dims}d": 1 for kind in ("", "_transpose") for dims in (1, 2, 3)}


def calculate_gain(nonlinearity: str, param: float | None = None) -> float:
    """The factor that offsets an activation's effect on the variance. `param` is a leaky slope."""
    if nonlinearity == "leaky_relu":
        return math.sqrt(2 / (1 + (0.01 if param is None else param) ** 2))
    if nonlinearity not in _GAINS:
        raise ValueError(f"there is no gain for the nonlinearity {nonlinearity!r}")
    return _GAINS[nonlinearity]


def _calculate_fan_in_and_fan_out(tensor: Tensor) -> tuple[int, int]:
    if tensor.ndim < 2:
        raise ValueError(f"the tensor must be at least 2-D, but has shape {list(tensor.shape)}")
    window = math.prod(tensor.shape[2:])
    return tensor.shape[1] * window, tensor.shape[0] * window


def _fill_from(tensor: _T, values: Tensor) -> _T:
    tensor.detach().copy_(laid_out_like(values, tensor))
    return tensor


def constant_(tensor: _T, val: float) -> _T:
    tensor.detach().fill_(val)
    return tensor


def zeros_(tensor: _T) -> _T:
    return constant_(tensor, 0)


def ones_(tensor: _T) -> _T:
    return constant_(tensor, 1)


def eye_(tensor: _T) -> _T:
    if tensor.ndim != 2:
        raise ValueError(f"the tensor must be a matrix, but has shape {list(tensor.shape)}")
    return _fill_from(tensor, flow.eye(tensor.shape[0], tensor.shape[1], dtype=tensor.dtype))


def uniform_(tensor: _T, a: float = 0.0, b: float = 1.0, generator: Generator | None = None) -> _T:
    tensor.detach().uniform_(a, b, generator=generator)
    return tensor


def normal_(
    tensor: _T, mean: float = 0.0, std: float = 1.0, generator: Generator | None = None
) -> _T:
    tensor.detach().normal_(mean, std, generator=generator)
    return tensor


def trunc_normal_(
    tensor: _T,
    mean: float = 0.0,
    std: float = 1.0,
    a: float = -2.0,
    b: float = 2.0,
    generator: Generator | None = None,
) -> _T:
    """Draws from the part of a normal distribution that is between `a` and `b`."""
    if not (std > 0 and a <= b):
        raise ValueError(f"std must be positive and a at most b, but got {std}, {a} and {b}")
    # Probabilities near 0 have more digits than those near 1, so the range is mirrored to there.
    sign = -1 if a > mean else 1
    low, high = (math.erfc(sign * (mean - end) / std / math.sqrt(2)) / 2 for end in (a, b))
    shares = flow.rand(tensor.shape, dtype=flow.float64, generator=generator) * (high - low) + low
    return _fill_from(tensor, (flow.special.ndtri(shares) * (sign * std) + mean).clamp(a, b))


def _xavier_deviation(tensor: Tensor, gain: float) -> float:
    return gain * math.sqrt(2 / max(sum(_calculate_fan_in_and_fan_out(tensor)), 1))


def xavier_uniform_(tensor: _T, gain: float = 1.0, generator: Generator | None = None) -> _T:
    """Draws uniformly, with a variance of `2 * gain**2 / (fan_in + fan_out)`."""
    bound = math.sqrt(3) * _xavier_deviation(tensor, gain)
    return uniform_(tensor, -bound, bound, generator)


def xavier_normal_(tensor: _T, gain: float = 1.0, generator: Generator | None = None) -> _T:
    """Like `xavier_uniform_`, from a normal distribution."""
    return normal_(tensor, 0.0, _xavier_deviation(tensor, gain), generator)


def _kaiming_deviation(tensor: Tensor, a: float, mode: str, nonlinearity: str) -> float:
    if mode not in ("fan_in", "fan_out"):
        raise ValueError(f"mode must be 'fan_in' or 'fan_out', but got {mode!r}")
    fan = _calculate_fan_in_and_fan_out(tensor)[mode == "fan_out"]
    return calculate_gain(nonlinearity, a) / math.sqrt(max(fan, 1))


def kaiming_uniform_(
    tensor: _T,
    a: float = 0,
    mode: str = "fan_in",
    nonlinearity: str = "leaky_relu",
    generator: Generator | None = None,
) -> _T:
    """Draws uniformly, with a variance of `calculate_gain(nonlinearity, a) ** 2 / fan`."""
    bound = math.sqrt(3) * _kaiming_deviation(tensor, a, mode, nonlinearity)
    return uniform_(tensor, -bound, bound, generator)


def kaiming_normal_(
    tensor: _T,
    a: float = 0,
    mode: str = "fan_in",
    nonlinearity: str = "leaky_relu",
    generator: Generator | None = None,
) -> _T:
    """Like `kaiming_uniform_`, from a normal distribution."""
    return normal_(tensor, 0.0, _kaiming_deviation(tensor, a, mode, nonlinearity), generator)


def orthogonal_(tensor: _T, gain: float = 1, generator: Generator | None = None) -> _T:
    """Draws a matrix with orthonormal rows or columns, for the first dimension against the rest."""
    columns, rows = _calculate_fan_in_and_fan_out(tensor)[0], len(tensor)
    noise = flow.randn(
        max(rows, columns), min(rows, columns), dtype=flow.float64, generator=generator
    )
    q, r = flow.linalg.qr(noise)
    q = q * r.diagonal().sign() * gain  # The signs make every such matrix equally likely.
    return _fill_from(tensor, (q if rows >= columns else q.T).reshape(tensor.shape))


_missing.explain_missing_names(sys.modules[__name__])
