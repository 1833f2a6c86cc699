"""Sorting, searching and the set functions."""

from typing import Any, NamedTuple

import oneflow as flow
from oneflow.array_api._array import Array, promoted, tensor_of
from oneflow.array_api._axes import line_of

__all__ = [
    "argsort", "isin", "nonzero", "searchsorted", "sort", "unique_all", "unique_counts",
    "unique_inverse", "unique_values",
]  # fmt: skip


class UniqueAllResult(NamedTuple):
    values: Array
    indices: Array
    inverse_indices: Array
    counts: Array


class UniqueCountsResult(NamedTuple):
    values: Array
    counts: Array


class UniqueInverseResult(NamedTuple):
    values: Array
    inverse_indices: Array


def sort(
    x: Array, /, axis: int | None = -1, *, descending: bool = False, stable: bool = True
) -> Array:
    """Returns the elements in order along `axis`. The sort is always stable."""
    values, dim = line_of(tensor_of(x), axis)
    return Array(values.sort(dim, descending).values)


def argsort(
    x: Array, /, axis: int | None = -1, *, descending: bool = False, stable: bool = True
) -> Array:
    """Returns the indices of the elements that `sort` gives."""
    values, dim = line_of(tensor_of(x), axis)
    return Array(values.argsort(dim, descending))


def searchsorted(x1: Array, x2: Any, /, side: str = "left", sorter: Any = None) -> Array:
    """Returns where each element of `x2` would go in the sorted vector `x1`."""
    sequence, values = promoted(x1, x2)
    order = None if sorter is None else tensor_of(sorter, "int64", sequence.device)
    return Array(flow.searchsorted(sequence, values, side=side, sorter=order))


def nonzero(x: Array, /) -> tuple[Array, ...]:
    """Returns the indices of the elements that are not 0, as a vector for each axis."""
    values = tensor_of(x)
    if values.ndim == 0:
        raise ValueError("nonzero needs an array with at least one dimension")
    return tuple(map(Array, values.argwhere().unbind(1)))


def isin(x1: Any, x2: Any, /, *, invert: bool = False) -> Array:
    """Returns which elements of `x1` are among those of `x2`."""
    elements, among = promoted(x1, x2)
    if elements.is_complex():  # These have no order, so their places among both are compared.
        places = unique_inverse(Array(flow.cat([elements.reshape(-1), among.reshape(-1)])))[
            1
        ].tensor
        elements, among = (
            places[: elements.numel()].reshape(elements.shape),
            places[elements.numel() :],
        )
    return Array(flow.isin(elements, among, invert=invert))


def _unique(x: Array) -> tuple[Array, Array, Array]:
    """Returns the values, each element's place among them, and the counts."""
    values = tensor_of(x)
    if values.is_complex() and values.numel() > 0:
        pairs, inverse, counts = flow.unique(
            flow.view_as_real(values.reshape(-1)), True, True, True, 0
        )
        distinct = flow.view_as_complex(pairs.contiguous())
    else:
        distinct, inverse, counts = flow.unique(values.real, True, True, True)
    return Array(distinct.to(values.dtype)), Array(inverse.reshape(values.shape)), Array(counts)


def unique_values(x: Array, /) -> Array:
    """Returns the distinct elements in order. No NaN equals another."""
    values = tensor_of(x)
    return _unique(x)[0] if values.is_complex() else Array(flow.unique(values))


def unique_counts(x: Array, /) -> UniqueCountsResult:
    """Returns the distinct elements, and how often each occurs."""
    values, _, counts = _unique(x)
    return UniqueCountsResult(values, counts)


def unique_inverse(x: Array, /) -> UniqueInverseResult:
    """Returns the distinct elements, and each element's place among them."""
    return UniqueInverseResult(*_unique(x)[:2])


def unique_all(x: Array, /) -> UniqueAllResult:
    """Like `unique_counts` and `unique_inverse`, with the first position of each value too."""
    values, inverse, counts = _unique(x)
    labels = inverse.tensor.reshape(-1)
    firsts = flow.group_reduce(flow.arange(len(labels), device=labels.device), labels, "amin", 0)
    return UniqueAllResult(values, Array(firsts), inverse, counts)
