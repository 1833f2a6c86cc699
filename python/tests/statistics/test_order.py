"""Medians, quantiles, modes and running extrema, against NumPy."""

import numpy as np
import oneflow as flow
import pytest

from gaps import LAYOUTS, assert_rounds, laid_out
from support import FLOATS, assert_same, values_of, widened

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")


@pytest.mark.parametrize("dtype", [*FLOATS, "bool", "int8", "int32", "int64", "uint64"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_ranks_are_those_of_a_stable_sort(layout, dtype, device, simd_target):
    array, x, dim = laid_out(layout, dtype, device)
    keys = array if dtype == "uint64" else widened(array)
    order, length = np.argsort(keys, dim, kind="stable"), array.shape[dim]
    numbers = (~np.isnan(keys)).sum(dim, keepdims=True)
    middle = np.where(numbers < length, numbers, (length - 1) // 2)
    cases = [(x.nanmedian(dim, True), (numbers - 1) // 2), (x.median(dim, True), middle)]
    cases += [(x.kthvalue(k, dim, True), numbers * 0 + k - 1) for k in (1, length // 3, length)]
    for (values, indices), ranks in cases:
        assert_same(indices, np.take_along_axis(order, ranks, dim))
        assert_same(values, np.take_along_axis(array, values_of(indices), dim))
    numbers = np.sort(array[~np.isnan(keys)], kind="stable")
    assert_same(x.nanmedian(), numbers[(len(numbers) - 1) // 2])


@pytest.mark.parametrize("method", ["linear", "lower", "higher", "midpoint", "nearest"])
@pytest.mark.parametrize("dtype", ["bfloat16", "float32", "float64"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_quantiles_are_numpys(layout, dtype, method, device):
    array, x, dim = laid_out(layout, dtype, device, share=0.005)
    for q in ([0.5, 0, 1, 0.123], np.linspace(0, 1, 33)):
        for name in ("quantile", "nanquantile"):
            ours = getattr(x, name)(
                flow.tensor(np.array(q), device=device), dim, interpolation=method
            )
            assert_rounds(ours, getattr(np, name)(widened(array), q, dim, method=method))


@pytest.mark.parametrize(
    "make",
    [
        np.arange,
        np.zeros,
        lambda n: np.arange(n) % 2,
        lambda n: np.minimum(np.arange(n), np.arange(n)[::-1]),
        lambda n: np.random.default_rng(0).permutation(n),
    ],
)
def test_long_lines_in_any_order(make, device):
    array = make(200_001 if device == "cpu" else 9001).astype(np.float32)
    values, index = flow.tensor(array, device=device).median(0)
    assert (values, index) == (np.median(array), np.argsort(array, kind="stable")[len(array) // 2])


def test_a_quantile_has_no_size_limit():
    assert flow.arange(2**24 + 4, dtype=flow.float64).flip(0).quantile(0.5) == (2**24 + 3) / 2


def test_interpolation_at_the_ends_of_the_range(device):
    def quantiles(*values):
        x = flow.tensor(values, dtype=flow.float64, device=device)
        return x.quantile(flow.tensor([0, 0.5, 1], device=device)).tolist()

    assert quantiles(1, np.inf) == [1, np.inf, np.inf]
    assert quantiles(-np.inf, -np.inf) == [-np.inf] * 3
    assert quantiles(-1.7e308, 1.7e308) == [-1.7e308, 0, 1.7e308]


def test_a_float32_fraction_names_the_element_that_it_was_meant_to(device):
    x, q = flow.arange(11.0, device=device), flow.tensor([0.3, 0.7], device=device)
    for method in ("lower", "higher"):
        assert x.quantile(q, interpolation=method).tolist() == [3, 7]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_mode_is_the_smallest_of_the_most_frequent(layout, device):
    array, x, dim = laid_out(layout, "int8", device)
    values, indices = x.mode(dim, keepdim=True)
    expected = np.apply_along_axis(lambda line: [np.bincount(line + 50).argmax() - 50], dim, array)
    assert_same(values, expected.astype(np.int8))
    assert_same(values, np.take_along_axis(array, values_of(indices), dim))


@pytest.mark.parametrize("dtype", ["float16", "float32", "float64", "int8", "uint64"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_running_extrema(layout, dtype, device):
    array, x, dim = laid_out(layout, dtype, device, share=0.005)
    positions = np.indices(array.shape)[dim]
    for ours, theirs in [(x.cummax(dim), np.maximum), (x.cummin(dim), np.minimum)]:
        expected = theirs.accumulate(array, dim)
        is_best = (array == expected) | np.isnan(array)
        assert_same(ours.values, expected)
        assert_same(ours.indices, np.maximum.accumulate(positions * is_best, dim))


@pytest.mark.parametrize("dtype", FLOATS)
@pytest.mark.parametrize("layout", LAYOUTS)
def test_logcumsumexp(layout, dtype, device):
    array, x, dim = laid_out(layout, dtype, device, share=0.005)
    assert_rounds((x * 128).logcumsumexp(dim), np.logaddexp.accumulate(widened(array) * 128, dim))


def test_logcumsumexp_near_zero_and_at_infinities(device):
    x = flow.tensor([-np.inf, 0, -50, np.inf, np.inf], device=device)
    expected = [-np.inf, 0, np.exp(-50), np.inf, np.inf]
    np.testing.assert_allclose(values_of(x.logcumsumexp(0)), expected, rtol=1e-6)
