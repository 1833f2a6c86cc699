"""Data with gaps, in the layouts that the statistics' kernels treat differently."""

import numpy as np
import oneflow as flow

from support import INTEGERS, numpy_dtype, values_of, widened

# Each is a shape, the dimension to reduce, and the order of the dimensions in memory.
LAYOUTS = {
    "one line": ((701,), 0, (0,)),
    "time first": ((97, 5, 9), 0, (0, 1, 2)),
    "time last": ((4, 9, 97), 2, (0, 1, 2)),
    "few columns": ((2, 301, 2), 1, (0, 1, 2)),
    "transposed": ((19, 61, 3), 1, (2, 0, 1)),
    "short lines": ((150, 7), 1, (0, 1)),
}


def with_gaps(shape, dtype="float64", seed=0, share=0.1):
    """Numbers with ties. Floats have NaNs too."""
    rng = np.random.default_rng(seed)
    if dtype in [*INTEGERS, "uint64"]:
        return rng.integers(-50, 50, shape).astype(dtype)
    values = np.round(rng.standard_normal(shape) * 64) / 16
    values[rng.random(shape) < share] = np.nan
    return values.astype(numpy_dtype(dtype))


def laid_out(name, dtype, device, **options):
    """An array, the same tensor, and the dimension to reduce."""
    shape, dim, order = LAYOUTS[name]
    stored = with_gaps([shape[d] for d in order], dtype, **options)
    back = np.argsort(order).tolist()
    return stored.transpose(back), flow.from_numpy(stored).to(device).permute(back), dim


def assert_rounds(tensor, exact, slack=1e-13):
    """It is `exact` rounded to its dtype, but for a relative error of `slack` before that."""
    limits, actual = flow.finfo(tensor.dtype), widened(values_of(tensor))
    assert actual.shape == np.shape(exact)
    exact = np.where(abs(exact) > limits.max, np.copysign(np.inf, exact), exact)
    tolerance = limits.eps / 2 + slack
    np.testing.assert_allclose(actual, exact, rtol=tolerance, atol=max(slack, limits.tiny))
