"""The special functions over their whole domains, against mpmath."""

import mpmath as mp
import numpy as np
import oneflow as flow
import pytest
import torch

SIZES = np.r_[np.geomspace(1e-300, 1e300, 31), np.geomspace(1e-3, 700, 120)]
MODERATE = np.outer([0.99, -0.99], SIZES[SIZES < 700]).ravel()
FRACTIONS = np.r_[SIZES[SIZES < 1], 1 - np.geomspace(1e-15, 0.5, 30)]


def ndtri(p):
    start = flow.special.ndtri(flow.tensor(float(p), dtype=flow.float64)).item()
    return mp.findroot(lambda x: mp.log(mp.ncdf(x)) - mp.log(p), start)


def log_ndtr(x):
    return mp.log(mp.ncdf(x)) if x < 0 else mp.log1p(-mp.ncdf(-x))


# The points, the exact function, and the size below which the error is absolute.
CASES = {
    "digamma": (np.r_[SIZES, MODERATE], mp.digamma, 1),
    "erfinv": (np.r_[FRACTIONS, -FRACTIONS], mp.erfinv, 0),
    "erfcx": (MODERATE[MODERATE > -26], lambda x: mp.exp(x * x) * mp.erfc(x), 0),
    "ndtri": (FRACTIONS[FRACTIONS != 0.5], ndtri, 0),
    "log_ndtr": (MODERATE[MODERATE < 5], log_ndtr, 0),
    "logit": (FRACTIONS, lambda p: mp.log(p / (1 - p)), 0),
    "sinc": (MODERATE, mp.sincpi, 0),
    "i0": (MODERATE, lambda x: mp.besseli(0, x), 0),
    "i1": (MODERATE, lambda x: mp.besseli(1, x), 0),
    "i0e": (SIZES, lambda x: mp.besseli(0, x) * mp.exp(-x), 0),
}


def assert_near(actual, points, exact, floor, rtol=1e-14):
    with mp.workdps(40):
        expected = np.array([float(exact(mp.mpf(x))) for x in points])
    np.testing.assert_allclose(actual.tolist(), expected, rtol=rtol, atol=rtol * floor)


@pytest.mark.parametrize("name", CASES)
def test_a_function_is_accurate(name, device):
    points, exact, floor = CASES[name]
    assert_near(
        getattr(flow.special, name)(flow.tensor(points, device=device)), points, exact, floor
    )


@pytest.mark.parametrize("n", [1, 2, 7, 30])
def test_polygamma_is_accurate(n, device):
    points = MODERATE[(abs(MODERATE) > 1e-3) & (MODERATE > -20)]
    found = flow.polygamma(n, flow.tensor(points, device=device))
    # A power of n + 1 multiplies the rounding error of its base by as much.
    assert_near(found, points, lambda x: mp.polygamma(n, x), 0, rtol=1e-14 * n)


@pytest.mark.parametrize("name", ["erfcx", "log_ndtr", "sinc", "i1", "i0e"])
def test_a_derivative_does_not_cancel(name, device):
    points, exact, _ = CASES[name]
    points = np.r_[
        points[(abs(points) > 1e-4) & (points < 1e3)], [1e5] * (name in ("erfcx", "i0e"))
    ]
    x = flow.tensor(points, device=device, requires_grad=True)
    getattr(flow.special, name)(x).sum().backward()
    with mp.workdps(40):
        expected = [float(mp.diff(exact, mp.mpf(point))) for point in points]
    np.testing.assert_allclose(x.grad.tolist(), expected, rtol=1e-11)


SMALL = np.geomspace(1e-44, 1, 60)[:-1]
POSITIVE = np.r_[np.geomspace(1e-37, 1e37, 25), np.geomspace(0.01, 80, 150)]
BOUNDED = np.outer([1, -1], POSITIVE[POSITIVE < 90]).ravel()
SHARES = np.r_[SMALL, np.linspace(0.01, 0.99, 40), 1 - np.geomspace(1e-7, 0.1, 20)]
# With the neighbors of the zeros, where the terms cancel.
AROUND_ZEROS = np.outer([1, 2, 1.4616321, -2.4570247, -0.504083], [1 - 1e-7, 1, 1 + 1e-7]).ravel()
GAMMA = np.r_[POSITIVE[POSITIVE < 1e35], -0.99 * POSITIVE[POSITIVE < 90], AROUND_ZEROS]
NARROW_CASES = {
    "gammaln": (GAMMA, lambda x: mp.loggamma(x).real),
    "digamma": (GAMMA[abs(GAMMA) > 1e-18], mp.digamma),
    "erfinv": (np.r_[SHARES, -SHARES], mp.erfinv),
    "ndtri": (SHARES[SHARES > 1e-37], ndtri),
    "logit": (SHARES[SHARES > 1e-37], CASES["logit"][1]),
    "erfcx": (np.r_[BOUNDED[BOUNDED > -9], 1e5], CASES["erfcx"][1]),
    "ndtr": (BOUNDED[abs(BOUNDED) < 12], mp.ncdf),
    "log_ndtr": (BOUNDED[BOUNDED < 12], log_ndtr),
    "sinc": (BOUNDED[abs(BOUNDED) > 1e-9], mp.sincpi),
    "i0": (BOUNDED[abs(BOUNDED) > 1e-9], CASES["i0"][1]),
    "i1": (BOUNDED, CASES["i1"][1]),
    "i0e": (POSITIVE[POSITIVE < 1e12], CASES["i0e"][1]),
    "i1e": (np.r_[POSITIVE[POSITIVE < 1e12], 1.5451272], lambda x: mp.besseli(1, x) * mp.exp(-x)),
}


@pytest.mark.parametrize("name", NARROW_CASES)
def test_float32_and_its_derivative_are_within_two_units_in_the_last_place(name, device):
    points, exact = NARROW_CASES[name]
    x = flow.tensor(points, dtype=flow.float32, device=device, requires_grad=True)
    y = getattr(flow.special, name)(x)
    y.sum().backward()

    def slope(point):
        return mp.diff(exact, point, h=abs(point) * mp.mpf(1e-14) + mp.mpf(1e-20) * (name == "i1"))

    def inverse_slope(point):
        return 1 / mp.npdf(ndtri(point))

    with mp.workdps(80):
        for found, function in ((y, exact), (x.grad, inverse_slope if name == "ndtri" else slope)):
            expected = [float(function(mp.mpf(point))) for point in x.tolist()]
            np.testing.assert_allclose(found.tolist(), expected, rtol=2.4e-7, atol=2e-45)


@pytest.mark.parametrize(
    "name", ["gammaln", "digamma", "erfinv", "ndtri", "logit", "erfcx", "ndtr", "i0e", "i1e"]
)
def test_float32_at_poles_and_infinities(name, device):
    points = [0.0, -0.0, 1.0, -1.0, 2.0, -3.0, 1e30, -1e30, np.inf, -np.inf, np.nan]
    found = getattr(flow.special, name)(flow.tensor(points, dtype=flow.float32, device=device))
    expected = getattr(torch.special, name)(torch.tensor(points, dtype=torch.float32).double())
    np.testing.assert_allclose(found.tolist(), expected.float(), rtol=2.4e-7)
