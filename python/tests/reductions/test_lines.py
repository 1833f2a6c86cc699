"""softmax and the scans, on each way in which the CPU cuts a tensor into blocks of lines."""

import numpy as np
import oneflow as flow
import pytest

import oracles
from support import Axis, Layout, assert_same, numpy_dtype, values_of

# The axes in the order of memory, their order in the tensor, and the dimension of the lines.
CASES = {
    "short lines": ((3001, 3), (0, 1), 1),
    "lines of a few vectors": ((150, 77), (0, 1), 1),
    "lines longer than a block": ((3, 9001), (0, 1), 1),
    "narrow slabs": ((301, 7, 3), (0, 1, 2), 1),
    "long, narrow slabs": ((2, 1021, 5), (0, 1, 2), 1),
    "slabs that end inside a vector": ((9, 6, 37), (0, 1, 2), 1),
    "a last tile of one column": ((130, 257), (0, 1), 0),
    "wide slabs": ((2, 6, 4500), (0, 1, 2), 1),
    "cropped": ((20, 9, Axis(35, margin=1)), (0, 1, 2), 1),
    "stepped and wide": ((5, Axis(2500, step=-2)), (0, 1), 0),
    "transposed, along the last": ((70, 90), (1, 0), 1),
    "transposed, along the first": ((37, 5, 21), (2, 1, 0), 0),
    "repeated": ((40, Axis(70, step=0)), (0, 1), 1),
}


def make(case, dtype, device):
    sizes, order, dim = CASES[case]
    axes = tuple(size if isinstance(size, Axis) else Axis(size) for size in sizes)
    return *Layout(axes, order).make(dtype, device), dim


@pytest.mark.parametrize("dtype", ["float16", "float32", "float64"])
@pytest.mark.parametrize("case", CASES)
def test_softmax(case, dtype, device, simd_target):
    array, tensor, dim = make(case, dtype, device)
    oracles.check_exponentials(array, tensor, [dim])


@pytest.mark.parametrize("dtype", ["int32", "float16", "bfloat16", "float32", "complex64"])
@pytest.mark.parametrize("case", CASES)
def test_scans_of_values_that_add_and_multiply_exactly(case, dtype, device, simd_target):
    array, tensor, dim = make(case, "int8", device)
    terms = array.astype(numpy_dtype(dtype))
    total = np.int64 if dtype == "int32" else terms.dtype
    assert_same(tensor.to(getattr(flow, dtype)).cumsum(dim), array.cumsum(dim).astype(total))
    signs = (tensor % 2 * 2 - 1).to(getattr(flow, dtype))
    assert_same(signs.cumprod(dim), (array % 2 * 2 - 1).cumprod(dim).astype(total))


@pytest.mark.parametrize("dtype, eps", [("float16", 2.0**-10), ("bfloat16", 2.0**-7)])
@pytest.mark.parametrize("width", [1, 3, 16])
def test_a_running_total_of_halves_is_rounded_once(width, dtype, eps, device, simd_target):
    # Rounded to float32 first, the total would be a tie, and then go down.
    terms = np.zeros((19, width))
    terms[:3] = [[2.0**8], [2.0**7 * eps], [2.0**-20]]
    totals = flow.tensor(terms.astype(numpy_dtype(dtype)), device=device).cumsum(0)
    assert (values_of(totals)[2:] == 2.0**8 * (1 + eps)).all()


def test_a_running_sum_of_non_negative_terms_never_falls(simd_target):
    rng = np.random.default_rng(0)
    terms = rng.random(10_000) * rng.choice([0, 1e-17, 1], 10_000)
    steps = np.diff(flow.from_numpy(terms).view(-1, 100).cumsum(1).numpy())
    assert (steps >= 0).all()
    assert (steps[terms.reshape(-1, 100)[:, 1:] == 0] == 0).all()


def test_a_scan_overflows_only_where_a_running_total_does(simd_target):
    factors = np.tile([2.0**-1000, 1, 2.0**700, 2.0**700, 2.0**-400], 40)
    assert_same(flow.from_numpy(factors).cumprod(0), factors.cumprod())
    terms = np.tile([-1, 0, 1, 1, -1], 40) * 2.0**1023
    assert_same(flow.from_numpy(terms).cumsum(0), terms.cumsum())


@pytest.mark.parametrize(
    "op, first, steps",
    [
        ("cumprod", 2.0**1000, [2.0**100, 2.0**-100]),
        ("cumprod", 2.0**-1000, [2.0**-100, 2.0**100]),
        ("cumsum", 2.0**1023 * 1.99, [2.0**1019, -(2.0**1019)]),
    ],
)
def test_a_running_total_that_leaves_the_range_stays_there(op, first, steps, simd_target):
    terms = np.full(64, float(op == "cumprod"))
    terms[0], terms[8:10] = first, steps
    with np.errstate(over="ignore"):
        assert_same(getattr(flow.from_numpy(terms), op)(0), getattr(terms, op)())
