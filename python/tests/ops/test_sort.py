import numpy as np
import oneflow as flow
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from support import ORDERED, assert_same, layouts, random_values, widened


def stable_order(a, dim, descending):
    if not descending:
        return np.argsort(widened(a), dim, kind="stable")
    backwards = np.argsort(np.flip(widened(a), dim), dim, kind="stable")
    return a.shape[dim] - 1 - np.flip(backwards, dim)


@settings(max_examples=250)
@given(layout=layouts(10_000, min_size=0), dtype=st.sampled_from(ORDERED), data=st.data())
def test_sorting_is_stable_and_puts_nans_last(layout, dtype, data, device):
    a, x = layout.make(dtype, device, data.draw(st.integers(0, 99)), data.draw(st.booleans()))
    assume(a.ndim > 0)
    dim, descending = data.draw(st.integers(-a.ndim, a.ndim - 1)), data.draw(st.booleans())
    order = stable_order(a, dim, descending)
    values, indices = x.sort(dim, descending)
    assert_same(indices, order)
    assert_same(values, np.take_along_axis(a, order, dim))
    assert_same(x.argsort(dim, descending, stable=True), order)
    k = min(data.draw(st.sampled_from([0, 1, 2, 20, 10_000])), a.shape[dim])
    top = x.topk(k, dim, largest=descending)
    assert_same(top.indices, order.take(range(k), dim))
    assert_same(top.values, np.take_along_axis(a, order.take(range(k), dim), dim))


def test_topk_of_a_rising_line(device):
    assert flow.arange(5000, device=device).topk(3).values.tolist() == [4999, 4998, 4997]


@pytest.mark.parametrize("dtype", ["uint8", "int64", "float32", "float64"])
@pytest.mark.parametrize("shape", [(20_011,), (3, 9000), (7, 300)])
@pytest.mark.parametrize("special", [False, True])
def test_topk_of_long_lines_takes_the_first_of_equal_elements(dtype, shape, special, device):
    array = random_values(np.random.default_rng(1), shape, dtype, special)
    x = flow.tensor(array, device=device)
    for k, largest in ((1, True), (40, False), (150, True)):
        expected = stable_order(array, -1, largest)[..., :k]
        assert_same(x.topk(k, largest=largest).indices, expected)


def test_zero_dimensions(device):
    x = flow.tensor(2.5, device=device)
    assert [t.tolist() for t in (*x.sort(), x.argsort(0), *x.topk(1))] == [2.5, 0, 0, 2.5, 0]


@pytest.mark.parametrize(
    "call, error",
    [
        (lambda x: x.topk(4), RuntimeError),
        (lambda x: x.topk(-1), RuntimeError),
        (lambda x: x.sort(1), IndexError),
        (lambda x: x.cfloat().argsort(), NotImplementedError),
    ],
)
def test_refusals(call, error):
    with pytest.raises(error):
        call(flow.ones(3))
