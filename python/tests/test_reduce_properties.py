"""Reductions of drawn shapes, strides, dtypes and values."""

from hypothesis import given, settings
from hypothesis import strategies as st

from oracles import check_extrema, check_sum
from support import DTYPES, ORDERED, reductions


@settings(max_examples=400)
@given(data=st.data())
def test_sum(data, device, simd_target):
    check_sum(*data.draw(reductions(DTYPES, device, min_size=0)))


@settings(max_examples=400)
@given(data=st.data())
def test_extrema(data, device, simd_target):
    check_extrema(*data.draw(reductions(ORDERED, device)))
