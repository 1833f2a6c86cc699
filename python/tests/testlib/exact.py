"""Exact sums from Python's fractions, and inputs on which a floating-point sum goes wrong."""

import math
from fractions import Fraction

import ml_dtypes
import numpy as np


def rounded(value, dtype):
    """The Fraction, rounded once to the nearest number of the dtype, with ties to even."""
    limits = ml_dtypes.finfo(dtype)
    size = abs(value)
    exponent = size.numerator.bit_length() - size.denominator.bit_length()
    exponent -= size < Fraction(2) ** exponent
    place = Fraction(2) ** (max(exponent, limits.minexp) - limits.nmant)
    nearest = round(size / place) * place
    result = math.inf if nearest > Fraction(float(limits.max)) else float(nearest)
    return -result if value < 0 else result


def _exact_row(op, row, dtype):
    if op.startswith("nan"):
        row = [x for x in row if not math.isnan(x)]
    if special := [x for x in row if not math.isfinite(x)]:
        return math.nan if math.isnan(sum(special)) else sum(special)
    total = Fraction(sum(_in_least_units(x) for x in row), 2**1074)
    if op.endswith("mean"):
        return rounded(total / len(row), dtype) if row else math.nan
    return rounded(total, dtype)


def _in_least_units(x):
    numerator, denominator = x.as_integer_ratio()
    return numerator << 1075 - denominator.bit_length()


def exact(op, rows):
    """The sum, mean, nansum or nanmean along the last dimension."""
    with np.errstate(invalid="ignore"):
        flat = rows.astype(np.float64).reshape(math.prod(rows.shape[:-1]), rows.shape[-1])
    results = [_exact_row(op, row, rows.dtype) for row in flat.tolist()]
    return np.array(results).astype(rows.dtype).reshape(rows.shape[:-1])


def _any_finite(rng, shape, dtype):
    bits = np.frombuffer(rng.bytes(math.prod(shape) * dtype.itemsize), dtype).reshape(shape)
    with np.errstate(invalid="ignore"):
        return np.where(np.isfinite(bits.astype(np.float64)), bits, np.zeros(1, dtype))


KINDS = ["normal", "any bits", "cancelling", "ties", "subnormal", "largest", "not finite"]


def hard_rows(rng, kind, shape, name):
    """A matrix whose rows are of one of the KINDS."""
    dtype = np.dtype(name)
    limits = ml_dtypes.finfo(dtype)
    least, most, eps = (float(x) for x in (limits.smallest_subnormal, limits.max, limits.eps))
    if kind == "any bits":
        return _any_finite(rng, shape, dtype)
    if kind in ("cancelling", "ties"):
        rows = _any_finite(rng, shape, dtype).astype(np.float64)
        pairs = max(shape[1] - 3, 0) // 2
        rows[:, pairs : 2 * pairs] = -rows[:, :pairs]
        rows[:, 2 * pairs :] = 0
        if kind == "ties":
            # Halfway between two numbers, or off that by the least possible amount.
            choices = [[1, 1 + eps, -3], [eps / 2, -eps, eps], [0, 0, least, -least]]
            for column, values in zip(range(2 * pairs, shape[1]), choices, strict=False):
                rows[:, column] = rng.choice(values, shape[0])
        rows = rng.permuted(rows, axis=1)
    elif kind == "subnormal":
        rows = rng.integers(-3, 4, shape) * least
    elif kind == "largest":
        half_place = 2.0 ** (limits.maxexp - limits.nmant - 2)
        rows = rng.choice([most, -most, half_place, -least, 0], shape)
    else:
        rows = rng.standard_normal(shape)
        if kind == "not finite":
            for value in (np.nan, np.inf, -np.inf):
                rows[rng.random(shape) < 0.4 / shape[1]] = value
    return rows.astype(dtype)


def assert_same_bits(actual, expected):
    assert (actual.dtype, actual.shape) == (expected.dtype, expected.shape)
    wrong = np.ravel(actual).view(f"u{actual.itemsize}") != np.ravel(expected).view(
        f"u{actual.itemsize}"
    )
    assert not wrong.any(), f"got {np.ravel(actual)[wrong]}, not {np.ravel(expected)[wrong]}"
