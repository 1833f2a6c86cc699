"""The products of vectors, matrices and tensors."""

from typing import Any

import oneflow as flow
from oneflow.array_api._array import Array, promoted
from oneflow.array_api._axes import as_ints

__all__ = ["einsum", "matmul", "tensordot", "vecdot"]


def matmul(x1: Array, x2: Array, /) -> Array:
    """Returns the matrix product."""
    left, right = promoted(x1, x2)
    return Array(left @ right)


def tensordot(x1: Array, x2: Array, /, axes: Any = 2) -> Array:
    """Sums the products over the last `axes` of `x1` and the first of `x2`, or over two lists."""
    left, right = promoted(x1, x2)
    dims = [*map(as_ints, axes)] if isinstance(axes, tuple | list) else axes
    return Array(flow.tensordot(left, right, dims))


def vecdot(x1: Array, x2: Array, /, *, axis: int = -1) -> Array:
    """Returns the dot products along `axis`, with `x1` conjugated."""
    left, right = (each.movedim(axis, -1) for each in promoted(x1, x2))
    if left.shape[-1] != right.shape[-1]:
        raise ValueError(f"the vectors have {left.shape[-1]} and {right.shape[-1]} elements")
    return Array(flow.linalg.vecdot(left, right))


def einsum(subscripts: str, /, *operands: Array) -> Array:
    """The same as `flow.einsum`."""
    return Array(flow.einsum(subscripts, promoted(*operands)))
