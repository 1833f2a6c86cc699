"""Checks each reduction against NumPy in float64, or against its definition."""

import functools
import math
import warnings

import numpy as np
import oneflow as flow

from support import COMPLEX, INTEGERS, as_rows, assert_near, assert_same, precision_of, widened


def oracle(check):
    """The check gets the widened rows, and NumPy's warnings about special values are off."""

    @functools.wraps(check)
    def run(array, tensor, dims):
        with np.errstate(all="ignore"), warnings.catch_warnings():
            warnings.simplefilter("ignore", RuntimeWarning)
            check(widened(as_rows(array, dims)).copy(), tensor, dims, array.dtype.name)

    return run


def finite_size(rows):
    return np.nan_to_num(abs(rows.real), posinf=0) + abs(rows.imag)


def divide(values, count):
    """Part by part: NumPy's complex division spreads an infinity to the other part."""
    result = np.array(values)
    result.real /= count
    if np.iscomplexobj(result):
        result.imag /= count
    return result


@oracle
def check_sum(rows, tensor, dims, dtype):
    if dtype in INTEGERS:
        assert_same(tensor.sum(dims), rows.sum(-1))
        assert_same(tensor.nansum(dims), rows.sum(-1))
        return
    slack = precision_of(dtype) * finite_size(rows).sum(-1)
    for prefix, terms in (("", rows), ("nan", np.where(np.isnan(rows), 0, rows))):
        count = (~np.isnan(rows)).sum(-1) if prefix else np.float64(rows.shape[-1])
        total, mean = (getattr(tensor, prefix + name)(dims) for name in ("sum", "mean"))
        assert total.dtype == mean.dtype == tensor.dtype
        assert_near(total, terms.sum(-1), slack)
        assert_near(mean, divide(terms.sum(-1), count), 1.1 * slack / np.maximum(count, 1))


@oracle
def check_extrema(rows, tensor, dims, dtype):
    for name, find in (("max", np.argmax), ("min", np.argmin)):
        indices = find(rows, -1)
        values = np.take_along_axis(rows, indices[..., None], -1)[..., 0]
        pair = getattr(tensor, name)(dims)
        for result in (
            pair.values,
            getattr(tensor, f"a{name}")(dims),
            getattr(tensor.aminmax(dims), name),
        ):
            assert result.dtype == tensor.dtype
            assert_same(result.long() if dtype in INTEGERS else result.double(), values)
        assert_same(pair.indices, indices)
        assert_same(getattr(tensor, f"arg{name}")(dims), indices)
    largest = tensor.nanmax(dims)
    assert_same(largest.long() if dtype in INTEGERS else largest.double(), np.nanmax(rows, -1))


@oracle
def check_truth(rows, tensor, dims, dtype):
    truth = "uint8" if dtype == "uint8" else "bool"
    assert_same(tensor.any(dims), (rows != 0).any(-1).astype(truth))
    assert_same(tensor.all(dims), (rows != 0).all(-1).astype(truth))
    assert_same(tensor.count_nonzero(dims), (rows != 0).sum(-1))


@oracle
def check_product(rows, tensor, dims, dtype):
    if dtype in INTEGERS:
        assert_same(tensor.prod(dims), rows.prod(-1))
        return
    if dtype in COMPLEX:
        if rows.shape[-1] > 100 or not np.isfinite(rows).all():
            return  # Then the order of the factors decides where NaNs appear.
        exact = rows.prod(-1)
    else:
        exact = np.prod(np.sign(rows), -1) * np.exp(np.log(abs(rows).astype(np.longdouble)).sum(-1))
        has_zero, has_infinity = (rows == 0).any(-1), np.isinf(rows).any(-1)
        exact = np.where(has_zero & has_infinity, np.nan, exact).astype(np.float64)
    slack = (precision_of(dtype) + 1e-15 * rows.shape[-1]) * np.nan_to_num(abs(exact), posinf=0)
    assert_near(tensor.prod(dims), exact, slack)


@oracle
def check_moments(rows, tensor, dims, dtype):
    count = rows.shape[-1]
    mean = divide(rows.sum(-1), np.float64(count))
    squares = (abs(rows - mean[..., None]) ** 2).sum(-1)
    is_finite = np.isfinite(rows).all(-1)
    for correction in (0, 1):
        variance = np.where(is_finite, squares / np.float64(max(count - correction, 0)), np.nan)
        slack = 10 * precision_of(dtype) * variance + 1e-26
        assert_near(tensor.var(dims, correction=correction), variance, slack)
        deviation, our_mean = flow.std_mean(tensor, dims, correction=correction)
        assert_near(
            deviation, np.sqrt(variance), 10 * precision_of(dtype) * np.sqrt(variance) + 1e-13
        )
    if is_finite.all():
        assert_near(our_mean, mean, precision_of(dtype) * finite_size(rows).max(initial=0))


@oracle
def check_norms(rows, tensor, dims, dtype):
    sizes = np.where(np.isnan(rows), np.nan, abs(rows))
    for order in (0, 1, 2, 3, 4, 5, 6, 1.5, 9, math.inf, -math.inf, -1.5):
        if rows.shape[-1] == 0 and not 0 <= order < math.inf:
            continue
        if order == 0:
            exact = (sizes != 0).sum(-1).astype(np.float64)
        elif math.isinf(order):
            exact = sizes.max(-1) if order > 0 else sizes.min(-1)
        else:
            exact = (sizes**order).sum(-1) ** (1 / order)
        assert_near(tensor.norm(order, dims), exact, 2 * precision_of(dtype) * exact)


@oracle
def check_exponentials(rows, tensor, dims, dtype):
    shifted = rows - rows.max(-1, keepdims=True, initial=-np.inf)
    logs = shifted - np.log(np.exp(shifted).sum(-1, keepdims=True))
    total = np.where(
        np.isnan(rows).any(-1), np.nan, np.logaddexp.reduce(rows.astype(np.longdouble), -1)
    ).astype(np.float64)
    precision = 2 * precision_of(dtype)
    assert_near(tensor.logsumexp(dims), total, precision * (1 + abs(total)))
    kept = [d for d in range(tensor.ndim) if d not in dims]
    for op, exact, slack in (
        (
            flow.softmax,
            np.exp(logs),
            precision * np.exp(logs) * (1 + np.nan_to_num(abs(logs), posinf=0) / 10),
        ),
        (flow.log_softmax, logs, precision * (1 + abs(logs))),
    ):
        assert_near(
            op(tensor, dims).permute(*kept, *dims).reshape(rows.shape)
            if tensor.ndim
            else op(tensor, 0).view(1),
            exact,
            slack,
        )


def check_scans(array, tensor, dim):
    lines, dtype = np.atleast_1d(widened(array)), array.dtype.name
    with np.errstate(all="ignore"):
        sums, products = (
            np.reshape(scan(lines, dim), array.shape) for scan in (np.cumsum, np.cumprod)
        )
        if dtype in INTEGERS:
            assert_same(tensor.cumsum(dim), sums)
            assert_same(tensor.cumprod(dim), products)
            return
        precision = precision_of(dtype) + 1e-16 * lines.shape[dim]
        assert_near(
            tensor.cumsum(dim),
            sums,
            precision * finite_size(lines).cumsum(dim).reshape(array.shape),
        )
        if lines.shape[dim] <= 300 and np.isfinite(products).all():
            assert_near(tensor.cumprod(dim), products, 4 * precision * abs(products))
