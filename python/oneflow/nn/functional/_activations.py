"""The activation functions other than `relu` and `gelu`."""

from __future__ import annotations

from oneflow import _C
from oneflow._C import Tensor
from oneflow.nn.functional._arguments import applied, checked_tensor, widened

TYPE_CHECKING = False  # Importing typing would double the time that `import oneflow` takes.
if TYPE_CHECKING:
    from oneflow._C import dtype as DType

__all__ = [
    "celu",
    "elu",
    "glu",
    "hardshrink",
    "hardsigmoid",
    "hardswish",
    "hardtanh",
    "leaky_relu",
    "logsigmoid",
    "mish",
    "prelu",
    "relu6",
    "selu",
    "silu",
    "softmin",
    "softplus",
    "softshrink",
    "softsign",
    "tanhshrink",
    "threshold",
]


# The constants that make SELU keep a mean of 0 and a variance of 1.
_SELU_SCALE = 1.0507009873554805
_SELU_ALPHA = 1.6732632423543772


def silu(input: Tensor, inplace: bool = False) -> Tensor:
    """Returns `input * sigmoid(input)`."""
    return applied(_C._silu, input, inplace)


def mish(input: Tensor, inplace: bool = False) -> Tensor:
    """Returns `input * tanh(softplus(input))`."""
    return applied(_C._mish, input, inplace)


def leaky_relu(input: Tensor, negative_slope: float = 0.01, inplace: bool = False) -> Tensor:
    """Multiplies the negative elements by `negative_slope`."""
    return applied(_C._leaky_relu, input, inplace, negative_slope)


def prelu(input: Tensor, weight: Tensor) -> Tensor:
    """`leaky_relu` with one slope for all elements, or one for each channel (dimension 1)."""
    channels = input.shape[1] if checked_tensor(input, "input").ndim > 1 else 1
    if checked_tensor(weight, "weight").ndim > 1 or weight.numel() not in (1, channels):
        raise RuntimeError(
            f"weight must have 1 slope, or one for each of the {channels} channels, "
            f"but has shape {list(weight.shape)}"
        )
    slopes = weight.reshape([-1, *[1] * (input.ndim - 2)] if input.ndim else [])
    return _C.where(input > 0, input, slopes * input)


def elu(input: Tensor, alpha: float = 1.0, inplace: bool = False) -> Tensor:
    """Replaces the negative elements with `alpha * expm1(input)`."""
    return applied(_C._elu, input, inplace, 1.0, alpha)


def selu(input: Tensor, inplace: bool = False) -> Tensor:
    """Returns about `1.05 * elu(input, 1.67)`."""
    return applied(_C._elu, input, inplace, _SELU_SCALE, _SELU_SCALE * _SELU_ALPHA)


def _celu(input: Tensor, alpha: float) -> Tensor:
    x = widened(input)
    return _C.where(x > 0, x, (x.clamp_max(0) / alpha).expm1() * alpha).to(input.dtype)


def celu(input: Tensor, alpha: float = 1.0, inplace: bool = False) -> Tensor:
    """Replaces the negative elements with `alpha * expm1(input / alpha)`."""
    if alpha == 0:
        raise RuntimeError("alpha cannot be 0")
    return applied(_celu, input, inplace, alpha)


def softplus(input: Tensor, beta: float = 1.0, threshold: float = 20.0) -> Tensor:
    """Returns `log(1 + exp(beta * input)) / beta`, or `input` where `beta * input > threshold`."""
    return _C._softplus(input, beta, threshold)


def logsigmoid(input: Tensor) -> Tensor:
    """Returns `log(sigmoid(input))`, without overflow."""
    return _C._softplus(input, -1.0, float("inf"))


def hardtanh(
    input: Tensor, min_val: float = -1.0, max_val: float = 1.0, inplace: bool = False
) -> Tensor:
    """Clamps the elements. The gradient at a bound is 0."""
    if not checked_tensor(input, "input").is_floating_point():
        min_val, max_val = int(min_val), int(max_val)
    return applied(_C._hardtanh, input, inplace, min_val, max_val)


def relu6(input: Tensor, inplace: bool = False) -> Tensor:
    """Clamps the elements to the range from 0 to 6."""
    return applied(_C._hardtanh, input, inplace, 0, 6)


def _hardsigmoid(input: Tensor) -> Tensor:
    return ((_C._hardtanh(widened(input), -3, 3) + 3) / 6).to(input.dtype)


def hardsigmoid(input: Tensor, inplace: bool = False) -> Tensor:
    """Returns `relu6(input + 3) / 6`."""
    return applied(_hardsigmoid, input, inplace)


def hardswish(input: Tensor, inplace: bool = False) -> Tensor:
    """Returns `input * hardsigmoid(input)`."""
    return applied(_C._hardswish, input, inplace)


def threshold(input: Tensor, threshold: float, value: float, inplace: bool = False) -> Tensor:
    """Replaces the elements that are at most `threshold` with `value`."""
    return applied(_C.masked_fill, input, inplace, _C.le(input, threshold), value)


def hardshrink(input: Tensor, lambd: float = 0.5) -> Tensor:
    """Replaces the elements that are within `lambd` of 0 with 0."""
    return _C.masked_fill(input, _C.abs(input) <= lambd, 0)


def softshrink(input: Tensor, lambd: float = 0.5) -> Tensor:
    """Moves each element toward 0 by `lambd`, and no further than 0."""
    if not 0 <= lambd < float("inf"):
        raise RuntimeError(f"lambd must be finite and not negative, but got {lambd}")
    x = widened(input)
    return (x - x.clamp(-lambd, lambd)).to(input.dtype)


def softsign(input: Tensor) -> Tensor:
    """Returns `input / (1 + abs(input))`."""
    return input / (_C.abs(input) + 1.0)


def tanhshrink(input: Tensor) -> Tensor:
    """Returns `input - tanh(input)`."""
    return input - _C.tanh(input)


def softmin(input: Tensor, dim: int, *, dtype: DType | None = None) -> Tensor:
    """Returns `softmax(-input, dim)`."""
    return _C.softmax(_C.neg(input), dim, dtype)


def glu(input: Tensor, dim: int = -1) -> Tensor:
    """Multiplies the first half of `dim` by the sigmoid of the second."""
    x = widened(input)
    if x.ndim == 0 or x.size(dim) % 2:
        raise RuntimeError(
            f"dimension {dim} must have an even size, but the shape is {list(x.shape)}"
        )
    half = x.size(dim) // 2
    return (x.narrow(dim, 0, half) * x.narrow(dim, half, half).sigmoid()).to(input.dtype)
