"""The reductions that ignore NaNs, against NumPy."""

import numpy as np
import oneflow as flow
import pytest

from gaps import LAYOUTS, assert_rounds, laid_out, with_gaps
from support import FLOATS, assert_same, values_of, widened

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")


@pytest.mark.parametrize("dtype", FLOATS)
@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_gives_numpys_result(layout, dtype, device, simd_target):
    array, x, dim = laid_out(layout, dtype, device)
    wide = widened(array)
    for name in ("nanmax", "nanmin"):
        assert_same(getattr(flow, name)(x, dim), getattr(np, name)(wide, dim).astype(array.dtype))
    for name in ("nanargmax", "nanargmin"):
        assert_same(getattr(flow, name)(x, dim), getattr(np, name)(wide, dim))
        assert_same(getattr(flow, name)(x), getattr(np, name)(wide))
    for name in ("nanvar", "nanstd"):
        assert_rounds(getattr(flow, name)(x, dim), getattr(np, name)(wide, dim, ddof=1))
        assert_rounds(getattr(flow, name)(x, correction=0), getattr(np, name)(wide))
    assert_rounds(x.nancumsum(dim), np.nancumsum(wide, dim))
    factors = x / 64 + 1
    assert_rounds(factors.nanprod(dim), np.nanprod(widened(values_of(factors)), dim))


def test_a_slice_of_nans_alone(device):
    x = flow.tensor([[np.nan, -np.inf], [np.nan, np.nan]], device=device)
    assert_same(x.nanmin(1), np.float32([-np.inf, np.nan]))
    assert_same(x.nanvar(1, correction=0), np.float32([np.nan, np.nan]))
    assert x.nanprod(1).tolist() == x.nancumsum(1)[:, -1].add(1).tolist() == [-np.inf, 1]
    assert x[0].nanargmax() == 1
    with pytest.raises(ValueError, match=r"every element is NaN.*element \[1\]"):
        x.nanargmin(1)


def test_a_large_mean_costs_the_variance_no_digits(device):
    array = with_gaps(5000)
    assert_rounds(flow.tensor(array + 2.0**40, device=device).nanvar(), np.nanvar(array, ddof=1))


def test_complex_numbers_and_integers(device):
    array = with_gaps((9, 4)) + 1j * with_gaps((9, 4), seed=1)
    x = flow.tensor(array, device=device)
    assert_rounds(x.nanstd(0), np.nanstd(array, 0, ddof=1))
    np.testing.assert_allclose(values_of(x.nanprod(0)), np.nanprod(array, 0))
    np.testing.assert_allclose(values_of(x.nancumsum(0)), np.nancumsum(array, 0))
    integers = flow.tensor([2**62 + 1, 2**62, 1], device=device)
    assert (integers.nanargmax(), integers[1:].nanprod(), integers.nanmin()) == (0, 2**62, 1)


@pytest.mark.parametrize("name", ["nanmin", "nanvar", "nanstd", "nanprod", "nanmedian"])
def test_a_nan_gets_no_gradient_and_changes_no_other(name, device):
    x = flow.tensor([2.0, np.nan, 3.0, 7.0], device=device, requires_grad=True)
    y = x.detach()[[0, 2, 3]].requires_grad_()
    getattr(x, name)().backward()
    getattr(y, name[3:])().backward()
    np.testing.assert_allclose(values_of(x.grad), np.insert(values_of(y.grad), 1, 0), 1e-6)
