"""moving_reduce, against NumPy on each window."""

import numpy as np
import oneflow as flow
import pytest

from gaps import LAYOUTS, assert_rounds, laid_out, with_gaps
from support import assert_same, values_of, widened

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")

REFERENCES = {
    "sum": np.nansum,
    "mean": np.nanmean,
    "var": lambda a, d: np.nanvar(a, d, ddof=1),
    "std": lambda a, d: np.nanstd(a, d, ddof=1),
    "amax": np.nanmax,
    "amin": np.nanmin,
}


def windows_of(array, window, dim, center=False):
    lead = window // 2 if center else window - 1
    sides = [(lead, window - 1 - lead) if d == dim else (0, 0) for d in range(array.ndim)]
    padded = np.pad(widened(array).astype(float), sides, constant_values=np.nan)
    return np.lib.stride_tricks.sliding_window_view(padded, window, dim)


def check(array, x, window, dim, ops=REFERENCES, min_count=None, center=False):
    windows = windows_of(array, window, dim, center)
    counts = (~np.isnan(windows)).sum(-1)
    options = {"min_count": min_count, "center": center}
    assert_same(flow.moving_reduce(x, window, "count", dim, **options), counts)
    for op in ops:
        expected = np.where(counts >= (min_count or window), REFERENCES[op](windows, -1), np.nan)
        assert_rounds(flow.moving_reduce(x, window, op, dim, **options), expected, 1e-12)


@pytest.mark.parametrize("dtype", ["float16", "float32", "float64", "int8"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_op_is_numpys_on_each_window(layout, dtype, device, simd_target):
    array, x, dim = laid_out(layout, dtype, device)
    check(array, x, 1, dim, ["sum"])
    check(array, x, 4, dim, center=True)
    check(array, x, 7, dim, min_count=2)
    check(array, x, array.shape[dim], dim, ["mean", "amin"], min_count=1, center=True)


@pytest.mark.parametrize("window", [33, 1024, 1025, 2500])
@pytest.mark.parametrize("shape", [(5300,), (2600, 2), (2, 2501)])
def test_long_windows(shape, window, device):
    array = with_gaps(shape, "float32")
    x, dim = flow.tensor(array, device=device), int(np.argmax(shape))
    check(array, x, window, dim, ["var"], min_count=3, center=window % 2 == 1)


@pytest.mark.parametrize("window", [5, 1100])
def test_the_bits_depend_only_on_the_line(window, restore_threads):
    x = flow.tensor(with_gaps((20_000, 17)) * np.pi)
    flow.set_num_threads(1)
    alone = values_of(flow.moving_reduce(x, window, "var", 0, min_count=2))
    flow.set_num_threads(5)
    assert_same(flow.moving_reduce(x.T.contiguous(), window, "var", 1, min_count=2).T, alone)
    assert_same(flow.moving_reduce(x[:, 3], window, "var", 0, min_count=2), alone[:, 3])


@pytest.mark.parametrize("op", REFERENCES)
@pytest.mark.parametrize("outlier", [1e30, np.inf, -np.inf])
def test_an_outlier_leaves_no_trace_once_it_is_out_of_the_window(op, outlier, device):
    x = flow.tensor(with_gaps(60, "float32") / 3, device=device)
    clean = values_of(flow.moving_reduce(x, 7, op, 0, min_count=2))
    x[17] = outlier
    after = flow.moving_reduce(x, 7, op, 0, min_count=2)
    assert_same(after[:17], clean[:17])
    assert_same(after[24:], clean[24:])
    check(values_of(x), x, 7, 0, [op], min_count=2)


def test_a_constant_window_has_no_variance_at_all(device):
    x = flow.tensor([1e9, -3.0] + [0.1] * 20, dtype=flow.float64, device=device)
    assert flow.moving_reduce(x, 5, "std", 0)[6:].tolist() == [0] * 16


@pytest.mark.parametrize("op", REFERENCES)
def test_the_gradient_leaves_out_nans_and_short_windows(op, device):
    values = [2.0, 5.0, np.nan, 3.5, np.nan, np.nan, 1.0, 9.0, 4.0]
    x, y = (
        flow.tensor(values, dtype=flow.float64, device=device, requires_grad=True) for _ in "xy"
    )
    flow.moving_reduce(x, 3, op, 0, min_count=2).sum().backward()
    for end in (2, 3, 4, 8, 9):
        window = y[max(end - 3, 0) : end]
        getattr(window[~window.isnan()], op)().backward()
    np.testing.assert_allclose(values_of(x.grad), values_of(y.grad), atol=1e-12)
