"""Copies and casts."""

import math

import numpy as np
import oneflow as flow
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support import COMPLEX, DTYPES, assert_same, layouts, numpy_dtype


@pytest.mark.parametrize("source", DTYPES)
def test_every_pair_of_dtypes(source, device, simd_target):
    array = (np.arange(200) * 0.625).astype(numpy_dtype(source))
    for target in DTYPES:
        expected = (
            (array.real if source in COMPLEX else array)
            .astype(np.float64)
            .astype(numpy_dtype(target))
        )
        assert_same(flow.tensor(array, device=device).to(getattr(flow, target)), expected)


@settings(max_examples=200)
@given(layout=layouts(20_000, min_size=0), dtype=st.sampled_from(DTYPES))
def test_copies_of_any_layout(layout, dtype, device):
    array, tensor = layout.make(dtype, device)
    assert_same(tensor.clone(), array)
    assert_same(tensor.contiguous(), array)
    assert tensor.contiguous().is_contiguous()
    assert_same(
        tensor.cdouble(),
        array.astype(np.float32 if dtype == "bfloat16" else dtype).astype(np.complex128),
    )
    assert_same(flow.from_numpy(array).to(device, copy=True), array)


@pytest.mark.parametrize("dtype", ["float16", "bfloat16"])
def test_every_half_and_every_tie_between_halves(dtype, device, simd_target):
    halves = np.arange(2**16, dtype=np.uint16).view(numpy_dtype(dtype))
    with np.errstate(invalid="ignore", over="ignore"):
        exact = halves.astype(np.float32)
        assert_same(flow.tensor(halves, device=device).float(), exact)
        ties = (exact[:-1].astype(np.float64) / 2 + exact[1:] / np.float64(2)).astype(np.float32)
        for values in (exact, ties, np.nextafter(ties, 0), np.nextafter(ties, np.inf)):
            assert_same(
                flow.tensor(values, device=device).to(getattr(flow, dtype)),
                values.astype(halves.dtype),
            )


def test_a_double_is_rounded_to_a_half_once(device):
    assert (
        flow.tensor(1 + 2**-11 + 2**-40, dtype=flow.double, device=device).half().item()
        == 1 + 2**-10
    )


def test_floats_saturate_as_integers(device, simd_target):
    x = flow.tensor([math.nan, math.inf, -1e30, -1.9] * 9, device=device)
    assert x.int().tolist() == [0, 2**31 - 1, -(2**31), -1] * 9
    assert x.long().tolist() == [0, 2**63 - 1, -(2**63), -1] * 9
    wide = flow.tensor([math.nan, math.inf, -1e30, -1.9, 300.7, -4e4, 2.0**31] * 9, device=device)
    whole = np.array([0, 2**31 - 1, -(2**31), -1, 300, -40_000, 2**31 - 1] * 9)
    for name in ("int8", "uint8", "int16", "uint16"):
        assert wide.to(getattr(flow, name)).tolist() == whole.astype(name).tolist()


def test_the_shorthands():
    names = [
        "bool",
        "byte",
        "char",
        "short",
        "int",
        "long",
        "half",
        "bfloat16",
        "float",
        "double",
        "cfloat",
        "cdouble",
    ]
    assert [getattr(flow.ones(1), name)().dtype for name in names] == [
        getattr(flow, d) for d in DTYPES
    ]


def test_to_returns_the_tensor_itself_if_nothing_changes(device):
    x = flow.ones(2, device=device)
    for same in (
        x.to(),
        x.to(device),
        x.to(x.dtype),
        x.to(x),
        x.to(dtype=x.dtype),
        x.float(),
        x.contiguous(),
    ):
        assert same is x
    assert x.to(x, copy=True).data_ptr() != x.data_ptr()
    assert x.to("cpu", flow.int8).dtype == x.to(flow.ones(1, dtype=flow.int8)).dtype == flow.int8


@pytest.mark.parametrize("dtype", ["uint8", "int16", "int32", "int64"])
@pytest.mark.parametrize("long_side", [3, 17, 64, 131])
def test_transposing_copies_of_every_narrow_width(long_side, dtype, simd_target):
    for short_side in range(2, 20):
        for gap in (0, 1):
            stored = np.random.default_rng(0).integers(100, size=(long_side, short_side + gap))
            for view in (stored.astype(dtype)[:, gap:], stored.astype(dtype)[::-1, gap:]):
                assert_same(flow.from_numpy(view).T.contiguous(), view.T)
                assert_same(flow.from_numpy(view.T.copy()).T.contiguous(), view)
