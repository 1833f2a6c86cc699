"""The reductions and the cumulative functions, and NumPy's twins of them that ignore NaNs."""

from collections.abc import Callable
from typing import Any

import oneflow as flow
from oneflow.array_api._array import Array, promoted, tensor_of
from oneflow.array_api._axes import axes_of, line_of, reduced
from oneflow.array_api._dtypes import tensor_dtype

__all__ = [
    "all", "amax", "amin", "any", "argmax", "argmin", "count_nonzero", "cumprod", "cumsum",
    "cumulative_prod", "cumulative_sum", "diff", "gradient", "max", "mean", "min", "nanargmax",
    "nanargmin",
    "nancumprod", "nancumsum", "nanmax", "nanmean", "nanmin", "nanprod", "nanstd", "nansum",
    "nanvar", "prod", "std", "sum", "var",
]  # fmt: skip

_Op = Callable[..., flow.Tensor]


def _total_dtype(x: Array, dtype: Any) -> flow.dtype | None:
    if dtype is None:
        return flow.uint64 if Array(tensor_of(x)).dtype.kind == "u" else None
    return tensor_dtype(dtype)


def _mean_dtype(x: Array, dtype: Any) -> flow.dtype | None:
    if dtype is None:
        return None if Array(tensor_of(x)).dtype.kind in "fc" else flow.float64
    return tensor_dtype(dtype)


def _dispersion(
    op: _Op, x: Array, axis: Any, dtype: Any, keepdims: bool, correction: float
) -> Array:
    given = tensor_of(x)
    (values,) = promoted(given if given.is_complex() else tensor_of(given, dtype), inexact=True)
    spread = reduced(op, values, axis, keepdims, correction=float(correction))
    return Array(tensor_of(spread, dtype))


def _extremum(op: _Op, x: Array, axis: Any, keepdims: bool) -> Array:
    values = tensor_of(x)
    if 0 in (values.shape[each] for each in axes_of(axis, values.ndim)):
        # dask recognizes this error by NumPy's words.
        raise ValueError(f"zero-size array to reduction operation {op.__name__}, along axis {axis}")
    return reduced(op, values, axis, keepdims)


def _truth(op: _Op, x: Array, axis: Any, keepdims: bool, out: object) -> Array:
    if out is not None:  # xarray passes it.
        raise ValueError("out must be None")
    return Array(reduced(op, tensor_of(x), axis, keepdims).tensor.bool())


def _cumulative(op: _Op, x: Array, axis: Any, dtype: Any, initial: int | None = None) -> Array:
    values, dim = line_of(tensor_of(x), axis)
    totals = op(values, dim, dtype=_total_dtype(x, dtype))
    if initial is None:
        return Array(totals)
    return Array(flow.constant_pad_nd(totals, [0, 0] * (totals.ndim - 1 - dim) + [1, 0], initial))


def sum(x: Array, /, axis: Any = None, dtype: Any = None, *, keepdims: bool = False) -> Array:
    """Returns the sum."""
    return reduced(flow.sum, tensor_of(x), axis, keepdims, dtype=_total_dtype(x, dtype))


def nansum(x: Array, /, axis: Any = None, dtype: Any = None, *, keepdims: bool = False) -> Array:
    """Returns the sum, treating NaNs as 0."""
    return reduced(flow.nansum, tensor_of(x), axis, keepdims, dtype=_total_dtype(x, dtype))


def prod(x: Array, /, axis: Any = None, dtype: Any = None, *, keepdims: bool = False) -> Array:
    """Returns the product."""
    return reduced(flow.prod, tensor_of(x), axis, keepdims, dtype=_total_dtype(x, dtype))


def nanprod(x: Array, /, axis: Any = None, dtype: Any = None, *, keepdims: bool = False) -> Array:
    """Returns the product, treating NaNs as 1."""
    return reduced(flow.nanprod, tensor_of(x), axis, keepdims, dtype=_total_dtype(x, dtype))


def mean(x: Array, /, axis: Any = None, dtype: Any = None, *, keepdims: bool = False) -> Array:
    """Returns the mean."""
    return reduced(flow.mean, tensor_of(x), axis, keepdims, dtype=_mean_dtype(x, dtype))


def nanmean(x: Array, /, axis: Any = None, dtype: Any = None, *, keepdims: bool = False) -> Array:
    """Returns the mean of the elements that are not NaN."""
    return reduced(flow.nanmean, tensor_of(x), axis, keepdims, dtype=_mean_dtype(x, dtype))


def var(
    x: Array,
    /,
    axis: Any = None,
    dtype: Any = None,
    *,
    correction: float = 0.0,
    keepdims: bool = False,
    ddof: float | None = None,
) -> Array:
    """Returns the variance. `ddof` is NumPy's name for `correction`."""
    return _dispersion(flow.var, x, axis, dtype, keepdims, correction if ddof is None else ddof)


def std(
    x: Array,
    /,
    axis: Any = None,
    dtype: Any = None,
    *,
    correction: float = 0.0,
    keepdims: bool = False,
    ddof: float | None = None,
) -> Array:
    """Returns the standard deviation. `ddof` is NumPy's name for `correction`."""
    return _dispersion(flow.std, x, axis, dtype, keepdims, correction if ddof is None else ddof)


def nanvar(
    x: Array,
    /,
    axis: Any = None,
    dtype: Any = None,
    *,
    correction: float = 0.0,
    keepdims: bool = False,
    ddof: float | None = None,
) -> Array:
    """Like `var`, but ignores NaNs. `ddof` is NumPy's name for `correction`."""
    return _dispersion(flow.nanvar, x, axis, dtype, keepdims, correction if ddof is None else ddof)


def nanstd(
    x: Array,
    /,
    axis: Any = None,
    dtype: Any = None,
    *,
    correction: float = 0.0,
    keepdims: bool = False,
    ddof: float | None = None,
) -> Array:
    """Like `std`, but ignores NaNs. `ddof` is NumPy's name for `correction`."""
    return _dispersion(flow.nanstd, x, axis, dtype, keepdims, correction if ddof is None else ddof)


def max(x: Array, /, axis: Any = None, *, keepdims: bool = False) -> Array:
    """Returns the largest element. A NaN wins."""
    return _extremum(flow.amax, x, axis, keepdims)


def min(x: Array, /, axis: Any = None, *, keepdims: bool = False) -> Array:
    """Returns the smallest element. A NaN wins."""
    return _extremum(flow.amin, x, axis, keepdims)


amax, amin = max, min


def nanmax(x: Array, /, axis: Any = None, *, keepdims: bool = False) -> Array:
    """Like `max`, but ignores NaNs."""
    return _extremum(flow.nanmax, x, axis, keepdims)


def nanmin(x: Array, /, axis: Any = None, *, keepdims: bool = False) -> Array:
    """Like `min`, but ignores NaNs."""
    return _extremum(flow.nanmin, x, axis, keepdims)


def argmax(x: Array, /, axis: Any = None, *, keepdims: bool = False) -> Array:
    """Returns the index of the first largest element."""
    return reduced(flow.argmax, tensor_of(x), axis, keepdims)


def argmin(x: Array, /, axis: Any = None, *, keepdims: bool = False) -> Array:
    """Returns the index of the first smallest element."""
    return reduced(flow.argmin, tensor_of(x), axis, keepdims)


def nanargmax(x: Array, /, axis: Any = None, *, keepdims: bool = False) -> Array:
    """Like `argmax`, but ignores NaNs. A slice that has only NaNs is an error."""
    return reduced(flow.nanargmax, tensor_of(x), axis, keepdims)


def nanargmin(x: Array, /, axis: Any = None, *, keepdims: bool = False) -> Array:
    """Like `argmin`, but ignores NaNs. A slice that has only NaNs is an error."""
    return reduced(flow.nanargmin, tensor_of(x), axis, keepdims)


def count_nonzero(x: Array, /, axis: Any = None, *, keepdims: bool = False) -> Array:
    """Counts the elements that are not 0."""
    return reduced(flow.count_nonzero, tensor_of(x), axis, keepdims)


def all(x: Array, /, axis: Any = None, *, keepdims: bool = False, out: None = None) -> Array:
    """Returns whether no element is 0."""
    return _truth(flow.all, x, axis, keepdims, out)


def any(x: Array, /, axis: Any = None, *, keepdims: bool = False, out: None = None) -> Array:
    """Returns whether some element is not 0."""
    return _truth(flow.any, x, axis, keepdims, out)


def cumulative_sum(
    x: Array, /, *, axis: int | None = None, dtype: Any = None, include_initial: bool = False
) -> Array:
    """Returns the running sums along `axis`, which may be left out for a vector."""
    if axis is None and tensor_of(x).ndim > 1:
        raise ValueError("axis must be given for an array of several dimensions")
    return _cumulative(flow.cumsum, x, axis, dtype, 0 if include_initial else None)


def cumsum(x: Array, /, axis: int | None = None, dtype: Any = None) -> Array:
    """Returns the running sums along `axis`, or of the flattened array."""
    return _cumulative(flow.cumsum, x, axis, dtype)


def cumulative_prod(
    x: Array, /, *, axis: int | None = None, dtype: Any = None, include_initial: bool = False
) -> Array:
    """Returns the running products along `axis`, which may be left out for a vector."""
    if axis is None and tensor_of(x).ndim > 1:
        raise ValueError("axis must be given for an array of several dimensions")
    return _cumulative(flow.cumprod, x, axis, dtype, 1 if include_initial else None)


def cumprod(x: Array, /, axis: int | None = None, dtype: Any = None) -> Array:
    """Returns the running products along `axis`, or of the flattened array."""
    return _cumulative(flow.cumprod, x, axis, dtype)


def nancumsum(x: Array, /, axis: int | None = None, dtype: Any = None) -> Array:
    """Like `cumsum`, but treats NaNs as 0."""
    return _cumulative(flow.nancumsum, x, axis, dtype)


def nancumprod(x: Array, /, axis: int | None = None, dtype: Any = None) -> Array:
    """Like `cumprod`, but treats NaNs as 1."""
    values = tensor_of(x)
    return cumprod(Array(values.masked_fill(values.isnan(), True)), axis, dtype)


def diff(x: Array, /, n: int = 1, axis: int = -1, prepend: Any = None, append: Any = None) -> Array:
    """Returns the differences of neighbors along `axis`, taken `n` times."""
    values, dim = line_of(tensor_of(x), axis)
    given = (prepend, values, append) if n != 0 else (values,)
    # As in NumPy, a number counts as an array of 64 bits.
    parts = promoted(*(tensor_of(each, None, values.device) for each in given if each is not None))
    edge = [1 if each == dim else size for each, size in enumerate(values.shape)]
    joined = (
        flow.cat([each.expand(edge) if each.ndim == 0 else each for each in parts], dim)
        if len(parts) > 1
        else values
    )
    return Array(joined.diff(n, dim))


def gradient(x: Array, /, *spacing: Any, axis: Any = None, edge_order: int = 1) -> Any:
    """Estimates the derivative along each axis. `spacing` holds their steps, or coordinates."""
    (values,) = promoted(x, inexact=True)
    axes = axes_of(axis, values.ndim)
    steps = [tensor_of(each, "float64", values.device) for each in spacing or [1]]
    if len(steps) == 1 and steps[0].ndim == 0:
        steps *= len(axes)
    # With even steps, a central difference leaves out the middle element, which may be NaN.
    steps = [s[1] - s[0] if s.ndim == 1 and len(s.diff().unique()) == 1 else s for s in steps]
    slopes = [
        flow.gradient(
            values, spacing=[step if step.ndim else step.item()], dim=dim, edge_order=edge_order
        )
        for dim, step in zip(axes, steps, strict=True)
    ]
    arrays = tuple(Array(slope.to(values.dtype)) for (slope,) in slopes)
    return arrays[0] if len(arrays) == 1 else arrays
