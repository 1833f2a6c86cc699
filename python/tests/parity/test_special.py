"""The special functions in float64, over their whole domains, against mpmath."""

import mpmath as mp
import numpy as np
import oneflow as flow
import pytest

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
