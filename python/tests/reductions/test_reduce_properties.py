"""Reductions of drawn shapes, strides, dtypes and values."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import oracles
from support import COMPLEX, DTYPES, FLOATS, ORDERED, reductions

# Each check, the dtypes that it is defined for, and the least size of a dimension.
CHECKS = [
    (oracles.check_sum, DTYPES, 0),
    (oracles.check_extrema, ORDERED, 1),
    (oracles.check_truth, DTYPES, 0),
    (oracles.check_product, DTYPES, 0),
    (oracles.check_moments, FLOATS + COMPLEX, 0),
    (oracles.check_norms, FLOATS + COMPLEX, 0),
    (oracles.check_exponentials, FLOATS, 0),
]


@pytest.mark.parametrize("check, dtypes, min_size", CHECKS, ids=[c[0].__name__ for c in CHECKS])
def test_reductions(check, dtypes, min_size, device, simd_target):
    @settings(max_examples=300)
    @given(reductions(dtypes, device, min_size))
    def run(case):
        check(*case)

    run()


@settings(max_examples=300)
@given(data=st.data())
def test_scans(data, device):
    array, tensor, dims = data.draw(reductions(DTYPES, device, min_size=0))
    oracles.check_scans(array, tensor, dims[-1] if dims else 0)
