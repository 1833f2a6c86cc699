"""Each distribution against its formula. The seed is fixed, and a limit is rarely exceeded."""

import itertools
import math

import numpy as np
import oneflow as flow
import pytest

from support import FLOATS

COUNT = 20_001


@pytest.fixture(autouse=True)
def seed():
    flow.manual_seed(1)


def normal_cdf(x):
    return (1 + np.vectorize(math.erf)(x / math.sqrt(2))) / 2


def assert_follows(tensor, cdf, rounding=0.0):
    """The Kolmogorov-Smirnov test at a level of 1e-5, and no correlation between neighbors."""
    levels = cdf(tensor.double().numpy(force=True).ravel())
    distance = np.abs(np.sort(levels) - (np.arange(levels.size) + 0.5) / levels.size).max()
    assert distance < 2.5 / math.sqrt(levels.size) + rounding
    assert abs(np.corrcoef(levels[1:], levels[:-1])[0, 1]) < 5 / math.sqrt(levels.size)


def assert_frequencies(outcomes, probabilities):
    """Each count is within five standard deviations, so an impossible outcome never occurs."""
    outcomes, p = np.asarray(outcomes, np.int64), np.asarray(probabilities, np.float64)
    counts = np.bincount(outcomes, minlength=len(p))
    assert (np.abs(counts - outcomes.size * p) <= 5 * np.sqrt(outcomes.size * p * (1 - p))).all()


@pytest.mark.parametrize("dtype", FLOATS)
@pytest.mark.parametrize(
    "method, arguments, cdf",
    [
        ("exponential_", (2.5,), lambda x: -np.expm1(-2.5 * x)),
        ("cauchy_", (1, 3), lambda x: 0.5 + np.arctan((x - 1) / 3) / np.pi),
        ("log_normal_", (-1, 0.5), lambda x: normal_cdf((np.log(x) + 1) / 0.5)),
    ],
)
def test_a_continuous_distribution(method, arguments, cdf, dtype, device):
    x = flow.zeros(COUNT, 2, dtype=getattr(flow, dtype), device=device)
    getattr(x[:, 0], method)(*arguments)
    assert_follows(x[:, 0], cdf, flow.finfo(x.dtype).eps)
    assert not x[:, 1].any()


def test_normal_takes_each_elements_own_parameters(device):
    mean, std = (flow.linspace(a, 9, COUNT, device=device) for a in (-9, 0.1))
    assert_follows((flow.normal(mean, std) - mean) / std, normal_cdf)
    assert_follows((flow.normal(mean, 3) - mean) / 3, normal_cdf)
    assert_follows(flow.normal(mean) - mean, normal_cdf)
    assert_follows((flow.normal(2, std) - 2) / std, normal_cdf)
    assert_follows((flow.normal(flow.tensor(2.0), std) - 2) / std, normal_cdf)
    assert_follows((flow.normal(2, 3, (COUNT,), device=device) - 2) / 3, normal_cdf)
    table = flow.normal(mean[:100, None].double(), std[-200:])
    assert (table.shape, table.dtype) == ((100, 200), flow.float64)
    assert_follows((table - mean[:100, None]) / std[-200:], normal_cdf)


@pytest.mark.parametrize("dtype", ["bool", "int8", "bfloat16", "float64"])
@pytest.mark.parametrize("p", [0, 0.002, 0.3, 1])
def test_bernoulli_has_its_probability(p, dtype, device):
    x = flow.empty(COUNT, dtype=getattr(flow, dtype), device=device)
    for probability in (p, flow.tensor([float(p)])):
        assert_frequencies(x.bernoulli_(probability).tolist(), [1 - p, p])


@pytest.mark.parametrize("dtype", FLOATS)
def test_bernoulli_takes_each_elements_own_probability(dtype, device):
    p = flow.tensor([0, 2**-11, 0.75, 1], dtype=getattr(flow, dtype), device=device)
    drawn = flow.bernoulli(p.expand(COUNT, 4))
    assert drawn.dtype == p.dtype
    for column, each in zip(drawn.T.tolist(), p.tolist(), strict=True):
        assert_frequencies(column, [1 - each, each])


@pytest.mark.parametrize("dtype", ["int16", "int64", "float32"])
def test_geometric_counts_the_trials(dtype, device):
    x = flow.empty(COUNT, dtype=getattr(flow, dtype), device=device).geometric_(0.3)
    head = [0.7**failures * 0.3 for failures in range(9)]
    assert_frequencies(x.clamp(max=10).tolist(), [0, *head, 1 - sum(head)])


@pytest.mark.parametrize("dtype", [flow.int8, flow.int64])
def test_geometric_does_not_wrap_around(dtype, device):
    x = flow.empty(9, dtype=dtype, device=device).geometric_(1e-300)
    assert x.tolist() == pytest.approx([flow.iinfo(dtype).max] * 9)


def test_random_covers_its_range(device):
    def drawn(dtype, *bounds):
        return flow.empty(COUNT, 2, dtype=dtype, device=device)[:, 0].random_(*bounds)

    assert_frequencies(drawn(flow.int8).tolist(), [1 / 128] * 128)
    assert_frequencies(drawn(flow.bfloat16).tolist(), [1 / 257] * 257)
    assert_frequencies(drawn(flow.float32, 3).tolist(), [1 / 3] * 3)
    assert_frequencies((drawn(flow.int32, -2, 2) + 2).tolist(), [1 / 4] * 4)
    assert_follows(drawn(flow.int64), lambda x: x / 2**63)
    assert_follows(drawn(flow.int64, -(2**63), None), lambda x: x / 2**64 + 0.5)


WEIGHTS = np.array([[0, 1, 2, 0, 5, 0], [4, 0, 0, 1, 1, 2]])
SCALES = [(dtype, 1) for dtype in FLOATS]
SCALES += [("float16", 1e4), ("float32", 6e37), ("float64", 3e307), ("float64", 5e-324)]


@pytest.mark.parametrize("dtype, scale", SCALES)
def test_multinomial_with_replacement(dtype, scale, device):
    weights = flow.tensor(WEIGHTS.T * scale, device=device).to(getattr(flow, dtype)).T
    for drawn, row in zip(weights.multinomial(COUNT, True).tolist(), WEIGHTS, strict=True):
        assert_frequencies(drawn, row / 8)
    assert_frequencies(weights[0].expand(COUNT, 6).multinomial(1)[:, 0].tolist(), WEIGHTS[0] / 8)


@pytest.mark.parametrize("dtype, scale", SCALES)
def test_multinomial_without_replacement_draws_in_order(dtype, scale, device):
    w, rows = WEIGHTS[1], 4000
    weights = flow.tensor(w * scale, device=device).to(getattr(flow, dtype))
    first, second = weights.expand(rows, 6).multinomial(2).numpy(force=True).T
    pairs = itertools.product(range(6), repeat=2)
    expected = [w[i] / 8 * w[j] / (8 - w[i]) * (i != j) for i, j in pairs]
    assert_frequencies(6 * first + second, expected)


@pytest.mark.parametrize("size", [1, 2, 3, 7, 8, 9])
def test_multinomial_finds_every_position(size, device):
    drawn = flow.eye(size, device=device).multinomial(3, replacement=True)
    assert drawn.tolist() == [[i] * 3 for i in range(size)]


def test_empty_tensors(device):
    nothing = flow.empty(0, 3, device=device)
    for replacement in (False, True):
        assert nothing.multinomial(2, replacement).shape == (0, 2)
    assert flow.bernoulli(nothing).shape == flow.normal(nothing, nothing).shape == (0, 3)


def test_the_gradients_are_zero_as_in_pytorch(x, w):
    (flow.normal(x, w) + flow.bernoulli(x / 4)).sum().backward()
    assert x.grad.tolist() == w.grad.tolist() == [0, 0, 0]


@pytest.mark.parametrize(
    "draw, message",
    [
        (lambda x: flow.bernoulli(x + 1), "input must be a probability from 0 to 1, but one is 2"),
        (lambda x: x.bernoulli_(x - 0.5), "p must be a probability from 0 to 1, but one is -0.5"),
        (lambda x: x.bernoulli_(x / x), "but one is -?nan"),
        (lambda x: x.bernoulli_(math.nan), "p must be a probability"),
        (lambda x: x.bernoulli_(x.expand(2, 3)), "broadcast"),
        (lambda x: x.long().bernoulli(), "floating-point"),
        (lambda x: flow.normal(x, x - 1), "std must be at least 0, but one is -1"),
        (lambda x: flow.normal(x, -1), "std must be at least 0"),
        (lambda x: flow.multinomial(x - 1, 1), "finite weight of at least 0, but one is -1"),
        (lambda x: flow.multinomial(1 / x, 1), "but one is inf"),
        (lambda x: flow.multinomial(x / x, 1), "but one is -?nan"),
        (lambda x: flow.multinomial(x.diag(), 1, True), "a row of input are all 0"),
        (lambda x: flow.multinomial(x, 3), "only 2 weights above 0"),
        (lambda x: flow.multinomial(x, 0), "num_samples must be at least 1"),
        (lambda x: flow.multinomial(x[:0], 1), "at least one category"),
        (lambda x: flow.multinomial(x[1], 1), "dimension"),
        (lambda x: x.exponential_(0), "lambd must be greater than 0"),
        (lambda x: x.cauchy_(0, math.nan), "sigma must be greater than 0"),
        (lambda x: x.log_normal_(0, 0), "std must be greater than 0"),
        (lambda x: x.geometric_(1), "p must be greater than 0 and less than 1"),
        (lambda x: x.random_(2, 2), "to must be greater than 2"),
        (lambda x: x.random_(2**24 + 2), "float32 holds the integers"),
        (lambda x: x.random_(2**24 + 1, None), "float32 holds the integers"),
    ],
)
def test_bad_parameters_change_nothing(draw, message, device):
    x, state = flow.tensor([0, 0.5, 1], device=device), flow.get_rng_state()
    with pytest.raises(RuntimeError, match=message):
        draw(x)
    assert x.tolist() == [0, 0.5, 1] and flow.equal(flow.get_rng_state(), state)
