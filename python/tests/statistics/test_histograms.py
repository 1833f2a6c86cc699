"""Histograms, covariances and pairwise distances, against NumPy."""

import numpy as np
import oneflow as flow
import pytest

from gaps import LAYOUTS, assert_rounds, laid_out, with_gaps
from support import values_of, widened

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")


@pytest.mark.parametrize("dtype", ["float32", "float64"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_elements_fall_between_the_edges_that_are_returned(layout, dtype, device):
    array, x, _ = laid_out(layout, dtype, device)
    for weight in (None, x.nan_to_num().abs()):
        hist, edges = x.histogram(30, range=(-3, 4.5), weight=weight)
        weights = None if weight is None else widened(values_of(weight))
        assert_rounds(hist, np.histogram(array, values_of(edges), weights=weights)[0])
        assert hist.equal(x.histogram(edges, weight=weight).hist)
    assert_rounds(x.histc(16, -4, 4), np.histogram(array, 16, (-4, 4))[0])
    density = x.histogram(16, range=(-4, 4), density=True).hist
    assert_rounds(density, np.histogram(array, 16, (-4, 4), density=True)[0])


def test_counts_go_past_what_float32_can_add_one_to():
    assert flow.ones(()).expand(2**25 + 4).histc(2, 0, 1).tolist() == [0, 2**25 + 4]


@pytest.mark.parametrize("dtype", [flow.float32, flow.float64])
def test_ranges_at_the_limits(dtype, device):
    x = flow.tensor([-1, -0.25, 1], dtype=dtype, device=device) * flow.finfo(dtype).max
    assert x.histc(2).tolist() == x.histogram(2).hist.tolist() == [2, 1]
    assert x[2:].histc(3).sum() == x[2:].histogram(3).hist.sum() == 1


def test_covariances_survive_a_large_mean(device):
    array = with_gaps((3, 200), "float32", share=0)
    x, counts = flow.tensor(array + 2**17, device=device), np.arange(200) % 4
    np.testing.assert_allclose(values_of(x.cov()), np.cov(array), atol=1e-4)
    np.testing.assert_allclose(values_of(x.corrcoef()), np.corrcoef(array), atol=1e-5)
    weights = {"fweights": counts, "aweights": np.linspace(1, 2, 200)}
    ours = x.cov(**{name: flow.tensor(each, device=device) for name, each in weights.items()})
    np.testing.assert_allclose(values_of(ours), np.cov(array, **weights), atol=1e-4)


@pytest.mark.parametrize("p", [0, 1, 2, 3.5, np.inf])
@pytest.mark.parametrize("scale", [1, 1e-25, 1e25])
def test_close_rows_keep_their_distance(p, scale, device):
    rng = np.random.default_rng(0)
    a = (rng.standard_normal((2, 30, 5)) * scale).astype(np.float32)
    b = np.concatenate([a[0], a[1] * np.float32(1.0001)])
    exact = np.linalg.norm(widened(a)[:, :, None] - b, p, -1)
    ours = flow.cdist(flow.tensor(a, device=device), flow.tensor(b, device=device), p)
    np.testing.assert_allclose(values_of(ours), exact, rtol=5e-6)


def test_the_totals_of_a_long_input_add_up():
    array = np.random.default_rng(0).random(300_001)
    x, edges = flow.from_numpy(array), np.array([0.1, 0.2, 0.7])
    found = x.histogram(flow.from_numpy(edges), weight=x).hist
    np.testing.assert_allclose(found, np.histogram(array, edges, weights=array)[0], 1e-10)


@pytest.mark.parametrize("other", [2, 1e20, np.inf, np.nan])
def test_one_batch_of_distances_does_not_change_the_gradient_of_another(other, device):
    a, b = np.float32([[0, 0], [1, 2]]), np.float32([[[3, 4], [1, 0]], [[other, 1], [2, 2]]])
    rows = flow.tensor(b, device=device, requires_grad=True)
    flow.cdist(flow.tensor(a, device=device), rows).sum().backward()
    gaps = b[0, :, None] - a
    expected = (gaps / np.linalg.norm(gaps, axis=-1, keepdims=True)).sum(1)
    np.testing.assert_allclose(rows.grad[0].cpu(), expected, rtol=1e-6)
