"""The accuracy of the math library's functions, in units of the last place."""

import math

import numpy as np
import oneflow as flow
import pytest

from support import COMPLEX, assert_near, assert_same, random_values, values_of, widened

FUNCTIONS = {
    "exp": np.exp,
    "expm1": np.expm1,
    "log": np.log,
    "log1p": np.log1p,
    "log2": np.log2,
    "sin": np.sin,
    "cos": np.cos,
    "tanh": np.tanh,
    "sqrt": np.sqrt,
    "rsqrt": lambda x: 1 / np.sqrt(x),
    "sigmoid": lambda x: 1 / (1 + np.exp(-x)),
    "erf": lambda x: np.array([math.erf(value) for value in x], np.longdouble),
}


def over_the_whole_range(dtype):
    rng, limits = np.random.default_rng(0), np.finfo(dtype)
    exponents = rng.uniform(limits.minexp - limits.nmant, limits.maxexp - 0.01, 2000)
    edge = math.log(limits.max)
    sizes = [2.0**exponents, rng.uniform(0, 4, 2000), rng.uniform(0, 1.2 * edge, 2000)]
    sizes.append([0, 1, np.inf, np.nan, limits.max, edge - 0.01, edge + 0.01])
    return np.concatenate([*sizes, -np.concatenate(sizes)]).astype(dtype)


def assert_within_ulps(result, exact, ulps):
    actual = values_of(result)
    with np.errstate(all="ignore"):
        rounded = exact.astype(actual.dtype)
        is_near = abs(actual - exact) <= ulps * np.spacing(abs(rounded)).astype(np.longdouble)
    good = is_near | (actual == rounded) | (np.isnan(actual) & np.isnan(rounded))
    assert good.all(), f"got {actual[~good][:5]}, but expected {rounded[~good][:5]}"


@pytest.mark.parametrize("dtype", ["float32", "float64"])
@pytest.mark.parametrize("op", FUNCTIONS)
def test_within_four_ulps(op, dtype, device, simd_target):
    a = over_the_whole_range(dtype)
    with np.errstate(all="ignore"):
        exact = FUNCTIONS[op](a.astype(np.longdouble))
    assert_within_ulps(getattr(flow, op)(flow.tensor(a, device=device)), exact, 4)


@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_powers(dtype, device, simd_target):
    a = over_the_whole_range(dtype)
    a = a[np.isfinite(a) & (a != 0)]
    x = flow.tensor(a, device=device)
    b = np.random.default_rng(1).permutation(over_the_whole_range(dtype))[: len(a)]
    with np.errstate(all="ignore"):
        assert_within_ulps(x ** flow.tensor(b, device=device), a.astype(np.longdouble) ** b, 4)
        for power in (0, 1, 2, 3, 7, -1, -2, 0.5, -0.5, 1.5):
            assert_within_ulps(x**power, a.astype(np.longdouble) ** power, 4)
    assert (2.0 ** flow.arange(20, device=device)).tolist() == [2**n for n in range(20)]


@pytest.mark.parametrize("op", FUNCTIONS)
def test_a_result_does_not_depend_on_its_place(op, device, simd_target):
    x = flow.linspace(0.1, 9, 37, device=device)
    alone = flow.stack([getattr(flow, op)(element) for element in x])
    assert_same(getattr(flow, op)(x), values_of(alone))


@pytest.mark.parametrize("dtype", COMPLEX)
@pytest.mark.parametrize("op", [op for op in FUNCTIONS if op != "erf"])
def test_complex_numbers(op, dtype, device):
    a = random_values(np.random.default_rng(0), 100, dtype)
    x = flow.tensor(a, device=device)
    exact = FUNCTIONS[op](widened(a))
    assert_near(getattr(flow, op)(x), exact, 20 * flow.finfo(x.dtype).eps * abs(exact))
    if op in ("expm1", "log1p"):
        assert getattr(flow, op)(x[0] * 1e-20).item() == pytest.approx(
            a[0] * 1e-20, rel=1e-6, abs=0
        )


def test_complex_numbers_on_the_axes(device):
    z = flow.tensor([-4, complex(-4, -0.0), 0, 1.570796326j], dtype=flow.cdouble, device=device)
    assert z[:3].sqrt().tolist() == [2j, -2j, 0]
    assert z[3].tanh().item() == pytest.approx(1j * math.tan(1.570796326), rel=1e-14)


def test_integers_give_float32_and_halves_stay(device):
    assert_same(flow.tensor([0, 4, 9], device=device).sqrt(), np.float32([0, 2, 3]))
    assert_same(flow.ones(3, dtype=flow.half, device=device).exp_(), np.float16([math.e] * 3))


@pytest.mark.parametrize(("dtype", "count"), [(flow.float32, 11), (flow.float64, 23)])
def test_log10_and_exp2_are_exact_at_whole_powers_on_the_cpu(dtype, count):
    powers = [*range(count)]
    assert flow.tensor([10.0**n for n in powers], dtype=dtype).log10().tolist() == powers
    assert flow.tensor(powers, dtype=dtype).exp2().tolist() == [2**n for n in powers]
