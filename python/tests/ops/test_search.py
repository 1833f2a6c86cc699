"""searchsorted, isin and unique, against NumPy."""

import numpy as np
import oneflow as flow
import pytest

from support import ORDERED, assert_same, numpy_dtype


def small(dtype, *shape, seed=0):
    return np.random.default_rng(seed).integers(0, 40, shape).astype(numpy_dtype(dtype))


@pytest.mark.parametrize("dtype", ORDERED)
@pytest.mark.parametrize("side", ["left", "right"])
def test_searchsorted(dtype, side, device):
    values = small(dtype, 3, 11, seed=1)
    for length in (0, 1, 2, 7, 64):
        lines = small(dtype, 3, length)
        expected = [
            np.searchsorted(np.sort(line.astype(float)), row.astype(float), side)
            for line, row in zip(lines, values, strict=True)
        ]
        x, y = flow.tensor(lines, device=device), flow.tensor(values, device=device)
        assert_same(flow.searchsorted(x.sort().values, y, side=side), expected)
        assert_same(flow.searchsorted(x[0], y[0], side=side, sorter=x[0].argsort()), expected[0])


def test_a_search_does_not_round_or_wrap_its_values(device):
    large = flow.tensor([2**24, 2**24 + 1], device=device)
    assert flow.searchsorted(large, flow.tensor(2.0**24), right=True) == 1
    assert flow.searchsorted(large.byte(), 256) == 2
    assert flow.searchsorted(large.to(flow.uint64), -1) == 0
    assert flow.isin(large, flow.tensor([2.0**24], device=device)).tolist() == [True, False]


@pytest.mark.parametrize("dtype", ["int64", "uint8", "float32"])
@pytest.mark.parametrize("count", [0, 1, 30])
def test_isin(dtype, count, device):
    a, b = small("int16", 5, 9), small(dtype, count, seed=1)
    x, y = flow.tensor(a, device=device), flow.tensor(b, device=device)
    assert_same(flow.isin(x, y), np.isin(a, b))
    assert_same(flow.isin(x, y, invert=True), ~np.isin(a, b))


@pytest.mark.parametrize("shape", [(1, 1), (60, 3), (50, 5), (3, 2, 40)])
@pytest.mark.parametrize("dim", [None, 0, -1])
def test_unique(shape, dim, device):
    array = small("int32", *shape) % 2
    found = flow.tensor(array, device=device).unique(True, True, True, dim)
    expected = np.unique(array, return_inverse=True, return_counts=True, axis=dim)
    for actual, wanted in zip(found, expected, strict=True):
        assert_same(actual, wanted)


def test_each_nan_is_distinct_and_the_two_zeros_are_not(device):
    x = flow.tensor([np.nan, 0.0, -0.0, np.nan], device=device)
    assert_same(x.unique(), np.float32([0, np.nan, np.nan]))
    assert x.unique_consecutive(return_counts=True)[1].tolist() == [1, 2, 1]
