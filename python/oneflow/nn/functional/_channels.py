"""Functions that treat each channel, or each vector of channels, as a unit."""

from __future__ import annotations

from oneflow import _C
from oneflow._C import Tensor
from oneflow._ops.linalg import vector_norm
from oneflow._ops.nn_functional import dropout
from oneflow.nn.functional._arguments import checked_tensor, widened

TYPE_CHECKING = False  # Importing typing would double the time that `import oneflow` takes.
if TYPE_CHECKING:
    from collections.abc import Sequence

__all__ = ["cosine_similarity", "dropout1d", "dropout2d", "normalize"]


def _drop_channels(input: Tensor, dims: int, p: float, training: bool, inplace: bool) -> Tensor:
    """Requires that the last `dims` dimensions are positions."""
    factors = input.new_ones([*input.shape[:-dims], *[1] * dims])
    dropped = dropout(factors, p, training)
    if dropped is factors:
        return input
    return input.mul_(dropped) if inplace else input * dropped


def dropout1d(
    input: Tensor, p: float = 0.5, training: bool = True, inplace: bool = False
) -> Tensor:
    """`dropout` of whole channels, for a shape of `(N, C, L)` or `(C, L)`."""
    if checked_tensor(input, "input").ndim not in (2, 3):
        raise RuntimeError(f"input must be 2-D or 3-D, but has shape {list(input.shape)}")
    return _drop_channels(input, 1, p, training, inplace)


def dropout2d(
    input: Tensor, p: float = 0.5, training: bool = True, inplace: bool = False
) -> Tensor:
    """`dropout` of whole channels, for a shape of `(N, C, ...)`."""
    if checked_tensor(input, "input").ndim < 3:
        raise RuntimeError(f"input must be at least 3-D, but has shape {list(input.shape)}")
    return _drop_channels(input, input.ndim - 2, p, training, inplace)


def normalize(
    input: Tensor, p: float = 2.0, dim: int | Sequence[int] = 1, eps: float = 1e-12
) -> Tensor:
    """Divides each vector along `dim` by its `p`-norm, or by `eps` if that is larger."""
    x = input if checked_tensor(input, "input").is_complex() else widened(input)
    return (x / vector_norm(x, p, dim, keepdim=True).clamp_min(eps)).to(input.dtype)


def cosine_similarity(x1: Tensor, x2: Tensor, dim: int = 1, eps: float = 1e-8) -> Tensor:
    """Returns the cosine of the angle between the vectors along `dim`. The tensors broadcast."""
    first, second = _C.broadcast_tensors(widened(x1, "x1"), widened(x2, "x2"))
    cosines = (normalize(first, 2, dim, eps) * normalize(second, 2, dim, eps)).sum(dim)
    return cosines.to(x1.dtype) if x1.dtype is x2.dtype else cosines
