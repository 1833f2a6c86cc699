"""Tensors from sizes, ranges and Python data."""

import math

import numpy as np
import oneflow as flow
import pytest

from support import DTYPES, assert_same, numpy_dtype


@pytest.mark.parametrize("dtype", DTYPES)
def test_filled_tensors(dtype, device):
    options = {"dtype": getattr(flow, dtype), "device": device}
    model = flow.empty(3, 5, **options).T
    for name, value in (("zeros", 0), ("ones", 1)):
        assert_same(
            getattr(flow, name)(5, 3, **options), np.full((5, 3), value, numpy_dtype(dtype))
        )
        like = getattr(flow, f"{name}_like")(model)
        assert_same(like, np.full((5, 3), value, numpy_dtype(dtype)))
        assert (like.stride(), like.device) == ((1, 5), model.device)
    assert_same(flow.full([], 7, **options), np.array(7).astype(numpy_dtype(dtype)))
    assert flow.full_like(model, 2.5, dtype=flow.double).tolist() == [[2.5] * 3] * 5


def test_a_value_picks_the_default_dtype():
    expected = [flow.bool, flow.int64, flow.float32, flow.complex64]
    assert [flow.full((1,), value).dtype for value in (True, 1, 1.0, 1j)] == expected
    assert [flow.tensor([False, value]).dtype for value in (True, 1, 1.0, 1j)] == expected
    assert flow.tensor([]).dtype == flow.float32
    assert flow.tensor([np.float64(1), 2.0]).dtype == flow.float64
    assert flow.tensor(np.int8(1)).dtype == flow.int8


@pytest.mark.parametrize(
    "size, message",
    [
        ((2, -3), "negative dimension -3"),
        ((2**40, 2**40), "overflows"),
        ((0, 2**40, 2**40), "overflows"),
        ((2**62,), "overflows"),
        ((1,) * 65, "at most 64"),
    ],
)
def test_impossible_sizes(size, message, device):
    with pytest.raises(RuntimeError, match=message):
        flow.empty(size, device=device)


@pytest.mark.parametrize(
    "value, dtype",
    [
        (256, "uint8"),
        (-1, "uint8"),
        (math.nan, "int32"),
        (2.0**63, "int64"),
        (7e4, "half"),
        (1j, "float"),
    ],
)
def test_a_fill_value_must_fit(value, dtype):
    with pytest.raises(RuntimeError, match="without overflow"):
        flow.full((2,), value, dtype=getattr(flow, dtype))


@pytest.mark.parametrize(
    "bounds", [(5,), (0,), (2, 11, 3), (5, -5, -2), (2**62, 2**62 + 3), (0.5, 3), (1, 0, -0.25)]
)
def test_arange(bounds, device):
    expected = np.arange(*bounds)
    assert_same(
        flow.arange(*bounds, device=device),
        expected.astype("float32" if expected.dtype == float else "int64"),
    )


def test_arange_across_all_of_int64(device):
    assert flow.arange(-(2**63), 2**63 - 1, 2**62, device=device).tolist() == [
        -(2**63),
        -(2**62),
        0,
        2**62,
    ]


@pytest.mark.parametrize(
    "bounds, dtype, message",
    [
        ((0, 1, 0), None, "nonzero"),
        ((0, 5, -1), None, "does not lead"),
        ((math.inf,), None, "finite"),
        ((0, math.nan), None, "finite"),
        ((1e300,), None, "too many"),
        ((300,), flow.uint8, "299 cannot"),
    ],
)
def test_bad_ranges(bounds, dtype, message):
    with pytest.raises(RuntimeError, match=message):
        flow.arange(*bounds, dtype=dtype)


def test_nested_data_may_mix_numbers_arrays_and_tensors(device):
    data = [
        (1, 2.5),
        np.array([3, 4], ">i2"),
        flow.tensor([5, 6], device=device),
        range(2),
        [np.int8(7), flow.tensor(8)],
    ]
    x = flow.tensor(data, device=device)
    assert (x.tolist(), x.dtype, x.device.type) == (
        [[1, 2.5], [3, 4], [5, 6], [0, 1], [7, 8]],
        flow.float32,
        device,
    )


@pytest.mark.parametrize(
    "data, dtype, error, message",
    [
        ([[1], [1, 2]], None, ValueError, r"length 1 at dim 1 \(got 2\)"),
        ([[1], np.ones(2)], None, ValueError, r"shape \[1\] at dim 1"),
        ([[1], 2], None, TypeError, "expected a sequence"),
        ([1, [2]], None, TypeError, "expected a number"),
        (["a"], None, TypeError, "has 'a'"),
        (None, None, TypeError, "has None"),
        ({1: 2}, None, TypeError, "dict"),
        ([1j], flow.float, TypeError, "complex"),
        (2**70, None, ValueError, "out of range"),
        ([300], flow.uint8, RuntimeError, "overflow"),
        (range(2**60), None, MemoryError, "bytes"),
    ],
)
def test_bad_data(data, dtype, error, message):
    with pytest.raises(error, match=message):
        flow.tensor(data, dtype=dtype)


def test_a_list_that_holds_itself():
    data = []
    data.append(data)
    with pytest.raises(ValueError, match="nested more than 64"):
        flow.tensor(data)


def test_a_huge_int_fits_a_float():
    assert flow.tensor([2**70, 0.5]).tolist() == [2.0**70, 0.5]


def test_filling_a_view_writes_only_its_elements(device):
    x = flow.zeros(2, 3, device=device)
    column = x.narrow(1, 1, 1)
    assert column.fill_(4) is column
    assert x.tolist() == [[0, 4, 0], [0, 4, 0]]
    with pytest.raises(RuntimeError, match="share memory"):
        column.expand(2, 2).zero_()
