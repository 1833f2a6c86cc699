"""An integer never passes through a float that cannot hold it. Python's ints are the reference."""

import itertools
import math
import operator
from fractions import Fraction

import numpy as np
import oneflow as flow
import pytest

from support import FLOATS, INTEGERS

RELATIONS = [operator.eq, operator.ne, operator.lt, operator.le, operator.gt, operator.ge]
EDGES = [0, 1, 3, 257, 2049, 2**24 + 1, 1_700_000_001, 2**53 + 1, 2**63 - 513, 2**63 - 1]


@pytest.mark.parametrize("dtype", INTEGERS[1:])
@pytest.mark.parametrize("relation", RELATIONS)
def test_an_integer_is_compared_exactly_with_a_float(device, dtype, relation):
    limits = np.iinfo(dtype)
    integers = [n for edge in EDGES for n in (edge, -edge - 1) if limits.min <= n <= limits.max]
    floats = [*map(float, integers), 2.9999999999, 0.5, math.nan, math.inf, -math.inf, 1e300]
    x = flow.tensor(integers, dtype=getattr(flow, dtype), device=device)
    for number in floats:
        assert relation(x, number).tolist() == [relation(n, number) for n in integers]
    for name in FLOATS:
        y = flow.tensor(floats, dtype=getattr(flow, name), device=device)[:, None]
        rounded = y.flatten().tolist()
        assert relation(x, y).tolist() == [[relation(n, f) for n in integers] for f in rounded]
        assert relation(y, x).tolist() == [[relation(f, n) for n in integers] for f in rounded]


@pytest.mark.parametrize("dtype", FLOATS)
@pytest.mark.parametrize("exponent", [2049, 2**24 + 1, -(2**24) - 1, 2**53 + 1, 2**62, 2**63 - 1])
def test_an_integer_exponent_keeps_its_parity(device, dtype, exponent):
    sign = -1 if exponent % 2 else 1
    for power, creates_graph in itertools.product(
        [exponent, flow.tensor([exponent], device=device)], [False, True]
    ):
        x = flow.tensor([-1.0], dtype=getattr(flow, dtype), device=device, requires_grad=True)
        assert (x**power).item() == sign
        (slope,) = flow.autograd.grad((x**power).sum(), x, create_graph=creates_graph)
        assert slope.item() * exponent * sign < 0


@pytest.mark.parametrize("steps", [1, 2, 5, 8])
@pytest.mark.parametrize(
    ("start", "end"), [(2**60 + 1, 2**60 + 41), (-(2**63), 2**63 - 1), (7, -(2**62)), (-9, 9)]
)
def test_linspace_of_integers_is_exact(device, start, end, steps):
    exact = [int(start + Fraction((end - start) * i, max(steps - 1, 1))) for i in range(steps)]
    assert flow.linspace(start, end, steps, dtype=flow.int64, device=device).tolist() == exact


@pytest.mark.parametrize("wrap", [np.array, list, lambda values: [np.array(values)]])
def test_a_uint64_past_int64_is_refused(wrap):
    values = [np.uint64(1), np.uint64(2**63 + 5)]
    with pytest.raises(OverflowError, match=str(2**63 + 5)):
        flow.tensor(wrap(values), dtype=flow.int64)
    assert flow.tensor(wrap(values), dtype=flow.float64).amax() == 2.0**63


def test_a_masked_array_is_refused_on_every_way_in():
    masked, number = np.ma.array([1.0, 2.0], mask=[0, 1]), np.ma.array(0, mask=True)
    for call in (flow.from_dlpack, flow.from_numpy, flow.tensor, flow.ones(2).add):
        with pytest.raises(TypeError, match="(?i)mask"):
            call(masked)
    for call in (flow.ones(2).sum, flow.ones(2).fill_, flow.ones(2).norm):
        with pytest.raises(TypeError, match="(?i)mask"):
            call(number)


def test_a_complex_base_keeps_the_exponents_parity(device):
    powers = flow.tensor([-1 + 0j, 1j], device=device) ** (2**53 + 1)
    assert powers.tolist() == [-1, 1j]
