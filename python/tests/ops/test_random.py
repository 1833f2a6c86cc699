import math

import numpy as np
import oneflow as flow
import pytest

from support import COMPLEX, FLOATS, values_of, widened

COUNT = 100_001
# Five standard errors of a mean of unit variance.
SLACK = 5 / math.sqrt(COUNT)


@pytest.fixture(autouse=True)
def seed():
    flow.manual_seed(1)


@pytest.mark.parametrize("dtype", FLOATS)
def test_rand_is_uniform_and_never_one(dtype, device):
    values = widened(values_of(flow.rand(COUNT, dtype=getattr(flow, dtype), device=device)))
    assert 0 <= values.min() and values.max() < 1
    np.testing.assert_allclose(np.histogram(values, 8, (0, 1))[0] / COUNT, 1 / 8, atol=SLACK / 3)


@pytest.mark.parametrize("dtype", FLOATS + COMPLEX)
def test_randn_has_mean_zero_and_variance_one(dtype, device):
    values = widened(
        values_of(flow.randn_like(flow.empty(COUNT, dtype=getattr(flow, dtype), device=device)))
    )
    assert abs(values.mean()) < SLACK
    assert abs(values.var() - 1) < SLACK * math.sqrt(2)
    assert abs((values[1:] * values[:-1]).mean()) < SLACK


def test_randint_covers_its_range(device):
    assert set(flow.randint(-2, 3, (500,), device=device).tolist()) == {-2, -1, 0, 1, 2}
    assert set(flow.randint_like(flow.empty(99, dtype=flow.bool, device=device), 2).tolist()) == {
        False,
        True,
    }
    wide = values_of(flow.randint(-(2**63), 2**63 - 1, (COUNT,), device=device))
    assert abs((wide / 2.0**63).mean()) < SLACK


def test_a_seed_fixes_the_values_for_any_device_and_thread_count(device, restore_threads):
    first = [flow.rand(COUNT).tolist() for _ in range(2)]
    flow.manual_seed(1)
    flow.set_num_threads(3)
    assert [flow.rand(COUNT, device=device).tolist() for _ in range(2)] == first
    assert first[0] != first[1]
    flow.manual_seed(2**64 - 1)
    assert flow.rand(COUNT).tolist() != first[0]


@pytest.mark.parametrize(
    "call, error",
    [
        (lambda: flow.rand(2, dtype=flow.int32), NotImplementedError),
        (lambda: flow.randint(3, 3, (2,)), RuntimeError),
        (lambda: flow.randint(257, (2,), dtype=flow.uint8), RuntimeError),
        (lambda: flow.randint(2**12, (2,), dtype=flow.half), RuntimeError),
        (lambda: flow.manual_seed(2**64), ValueError),
    ],
)
def test_bad_requests(call, error):
    with pytest.raises(error):
        call()


def test_randperm_gives_each_order_as_often(device):
    flow.manual_seed(0)
    assert sorted(flow.randperm(1000, device=device).tolist()) == list(range(1000))
    assert flow.randperm(0, device=device).shape == (0,)
    orders = [tuple(flow.randperm(3).tolist()) for _ in range(3000)]
    counts = [orders.count(order) for order in set(orders)]
    assert (len(counts), min(counts) > 420, max(counts) < 580) == (6, True, True)
    for n, dtype in ((-1, flow.int64), (257, flow.uint8), (2050, flow.float16)):
        with pytest.raises(RuntimeError):
            flow.randperm(n, dtype=dtype)


def test_drawing_in_place_touches_only_the_view(device):
    flow.manual_seed(0)
    x = flow.zeros(20_000, 3, device=device)
    x[:, 0].normal_(5, 2)
    x[::-1, 2].uniform_(-3, 1)
    normal, untouched, uniform = x.numpy(force=True).T
    assert (normal.mean(), normal.std()) == pytest.approx((5, 2), abs=0.06)
    assert (uniform.min(), uniform.mean(), uniform.max()) == pytest.approx((-3, -1, 1), abs=0.04)
    assert not untouched.any()


def test_uniform_never_rounds_up_to_its_bound(device):
    x = flow.empty(5000, dtype=flow.bfloat16, device=device).uniform_(100, 101)
    assert set(x.tolist()) == {100, 100.5}


@pytest.mark.parametrize(
    "draw",
    [
        lambda x: x.normal_(0, -1),
        lambda x: x.uniform_(1, 0),
        lambda x: x.uniform_(0, 1e39),
        lambda x: x.view(flow.int32).normal_(),
    ],
)
def test_a_bad_distribution_draws_nothing(draw):
    x = flow.zeros(3)
    with pytest.raises(RuntimeError):
        draw(x)
    assert x.tolist() == [0, 0, 0]
