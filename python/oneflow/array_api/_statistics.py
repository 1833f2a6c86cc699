"""Quantiles, histograms and covariances under NumPy's names, and grouped and moving reductions."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
import oneflow as flow
from oneflow.array_api._array import Array, promoted, tensor_of
from oneflow.array_api._axes import axes_of

__all__ = [
    "corrcoef", "cov", "digitize", "group_reduce", "histogram", "median", "moving_reduce",
    "nanmedian", "nanpercentile", "nanquantile", "percentile", "quantile",
]  # fmt: skip

# These give one of the elements, so integers stay exact.
_PICKING_METHODS = "lower", "higher", "nearest"
# A histogram converts this many elements to float64 at a time.
_ELEMENTS_AT_ONCE = 1 << 20


def _quantiles(
    op: Callable[..., flow.Tensor], x: Array, q: Any, axis: Any, method: str, keepdims: bool
) -> Array:
    if method not in ("linear", "midpoint", *_PICKING_METHODS):
        raise ValueError(f"method must be 'linear', 'midpoint' or one of {_PICKING_METHODS}")
    (values,) = promoted(x, inexact=method not in _PICKING_METHODS or tensor_of(x).numel() == 0)
    fractions = tensor_of(q, "float64", values.device)
    if not ((fractions >= 0) & (fractions <= 1)).all():
        raise ValueError("q must be in [0, 1] for a quantile, and in [0, 100] for a percentile")
    axes = axes_of(axis, values.ndim)
    sizes = [
        1 if dim in axes else size
        for dim, size in enumerate(values.shape)
        if keepdims or dim not in axes
    ]
    shape = [*fractions.shape, *sizes]
    if values.numel() == 0:
        return Array(values.new_full(shape, math.nan))
    lines = (
        values.movedim(axes, [*range(len(axes))]).flatten(0, len(axes) - 1)
        if axes
        else values[None]
    )
    if not lines.is_floating_point():
        places = flow.arange(len(lines), dtype=flow.float64, device=lines.device)
        ranks = op(places, fractions.reshape(-1), interpolation=method).long()
        return Array(lines.sort(0).values[ranks].reshape(shape))
    return Array(op(lines, fractions.reshape(-1), 0, interpolation=method).reshape(shape))


def quantile(
    x: Array, /, q: Any, axis: Any = None, *, method: str = "linear", keepdims: bool = False
) -> Array:
    """Returns quantiles. `method` is an `interpolation` of `flow.quantile`."""
    return _quantiles(flow.quantile, x, q, axis, method, keepdims)


def percentile(
    x: Array, /, q: Any, axis: Any = None, *, method: str = "linear", keepdims: bool = False
) -> Array:
    """Like `quantile`, with `q` from 0 to 100."""
    return quantile(x, tensor_of(q, "float64") / 100, axis, method=method, keepdims=keepdims)


def median(x: Array, /, axis: Any = None, *, keepdims: bool = False) -> Array:
    """Returns the median, which for an even count is the mean of the two middle elements."""
    return quantile(x, 0.5, axis, keepdims=keepdims)


def nanquantile(
    x: Array, /, q: Any, axis: Any = None, *, method: str = "linear", keepdims: bool = False
) -> Array:
    """Like `quantile`, but ignores NaNs."""
    return _quantiles(flow.nanquantile, x, q, axis, method, keepdims)


def nanpercentile(
    x: Array, /, q: Any, axis: Any = None, *, method: str = "linear", keepdims: bool = False
) -> Array:
    """Like `nanquantile`, with `q` from 0 to 100."""
    return nanquantile(x, tensor_of(q, "float64") / 100, axis, method=method, keepdims=keepdims)


def nanmedian(x: Array, /, axis: Any = None, *, keepdims: bool = False) -> Array:
    """Like `median`, but ignores NaNs."""
    return nanquantile(x, 0.5, axis, keepdims=keepdims)


def histogram(
    x: Array, /, bins: Any = 10, range: Any = None, density: bool = False, weights: Any = None
) -> tuple[Array, Array]:
    """Returns the counts, or the sums of the weights, and the edges of the bins."""
    values = tensor_of(x)
    # NumPy rounds the edges, so that an element on an edge gets the same bin as there.
    needs_all = isinstance(bins, str) or values.numel() == 0
    sample = values if needs_all else flow.stack(values.aminmax())
    given = bins.tensor.numpy(force=True) if isinstance(bins, Array) else bins
    edges = tensor_of(np.histogram_bin_edges(sample.numpy(force=True), given, range))
    edges = edges.to(values.device)
    pieces = values.reshape(-1).split(_ELEMENTS_AT_ONCE)
    shares: Any = [None] * len(pieces)
    if weights is not None:
        weight = tensor_of(weights, None, values.device)
        if weight.shape != values.shape:
            raise ValueError(f"weights must have the shape of x, but got {tuple(weight.shape)}")
        shares = (each.double() for each in weight.reshape(-1).split(_ELEMENTS_AT_ONCE))
    totals = edges.new_zeros(len(edges) - 1, dtype=flow.float64)
    for piece, share in zip(pieces, shares, strict=True):
        totals += flow.histogram(piece.double(), edges.double(), weight=share).hist
    if density:
        return Array(totals / edges.diff().double() / totals.sum()), Array(edges)
    return Array(totals if weights is not None else totals.long()), Array(edges)


def digitize(x: Array, /, bins: Any, right: bool = False) -> Array:
    """Returns the number of each element's bin. `bins` holds the edges, rising or falling."""
    values, edges = promoted(x, bins)
    if (edges[1:] >= edges[:-1]).all():
        return Array(flow.bucketize(values, edges, right=not right))
    if not (edges[1:] <= edges[:-1]).all():
        raise ValueError("bins must rise or fall, without NaNs")
    return Array(edges.numel() - flow.bucketize(values, edges.flip(0), right=not right))


def _variables(x: Array, y: Any, rowvar: bool) -> flow.Tensor:
    parts = promoted(*([x] if y is None else [x, y]), np.float64(0))[:-1]
    return flow.vstack([each if rowvar or each.ndim < 2 else each.mT for each in parts])


def cov(
    x: Array,
    /,
    y: Any = None,
    rowvar: bool = True,
    bias: bool = False,
    ddof: int | None = None,
    fweights: Any = None,
    aweights: Any = None,
) -> Array:
    """Returns the covariances in float64. Each row is a variable, unless `rowvar` is false."""
    rows = _variables(x, y, rowvar)
    return Array(
        rows.cov(
            correction=int(not bias) if ddof is None else ddof,
            fweights=None if fweights is None else tensor_of(fweights, None, rows.device),
            aweights=None if aweights is None else tensor_of(aweights, "float64", rows.device),
        )
    )


def corrcoef(x: Array, /, y: Any = None, rowvar: bool = True) -> Array:
    """Returns Pearson's correlation coefficients, for the variables that `cov` takes."""
    return Array(_variables(x, y, rowvar).corrcoef())


def group_reduce(
    x: Array,
    /,
    labels: Any,
    op: str,
    axis: int = -1,
    *,
    num_groups: int | None = None,
    correction: float = 1,
) -> Array:
    """The same as `flow.group_reduce`, but it takes the mean or the variance of integers too."""
    (values,) = promoted(x, inexact=op.removeprefix("nan") in ("mean", "var", "std", "norm"))
    by = tensor_of(labels, None, values.device)
    return Array(
        flow.group_reduce(values, by, op, axis, num_groups=num_groups, correction=correction)
    )


def moving_reduce(
    x: Array,
    /,
    window: int,
    op: str,
    axis: int = -1,
    *,
    min_count: int | None = None,
    center: bool = False,
    correction: float = 1,
) -> Array:
    """The same as `flow.moving_reduce`."""
    return Array(
        flow.moving_reduce(
            tensor_of(x),
            window,
            op,
            axis,
            min_count=min_count,
            center=center,
            correction=correction,
        )
    )
