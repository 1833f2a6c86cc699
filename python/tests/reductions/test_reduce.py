"""The rules of sum, amax, amin, max and min."""

import math

import numpy as np
import oneflow as flow
import pytest

from support import (
    COMPLEX,
    DTYPES,
    FLOATS,
    INTEGERS,
    assert_same,
    numpy_dtype,
    run_python,
    values_of,
)

NAN, INF = math.nan, math.inf


@pytest.fixture
def x(device):
    return flow.arange(24, device=device).reshape(2, 3, 4)


@pytest.mark.parametrize("op", [flow.sum, flow.amax, flow.amin, flow.max, flow.min])
def test_a_dimension_is_checked_at_both_ends(op, x):
    for good in (-3, 2):
        op(x, good)
    for bad in (-4, 3):
        with pytest.raises(IndexError, match=rf"range of \[-3, 2\], but got {bad}\)"):
            op(x, [0, bad])
    with pytest.raises(RuntimeError, match="dim 2 appears multiple times"):
        op(x, [2, -1])


def test_no_dim_none_and_empty_all_mean_every_dimension(x):
    assert [r.item() for r in (x.sum(), x.sum(None), x.sum([]), x.sum(dim=()))] == [276] * 4
    assert x.amax(keepdim=True).shape == (1, 1, 1)
    assert [r.item() for r in (*x.max(None), *x.max([]))] == [23] * 4


def test_oneflow_and_numpy_spellings(x):
    array = np.arange(24).reshape(2, 3, 4)
    assert_same(flow.reduce_sum(x, axis=[0, 2], keepdims=True), array.sum((0, 2), keepdims=True))
    assert_same(flow.reduce_max(x, 1), array.max(1))
    assert_same(flow.reduce_min(x, dim=-1, keepdim=True), array.min(-1, keepdims=True))


@pytest.mark.parametrize("dtype", DTYPES)
def test_the_dtype_of_a_sum(dtype, device):
    result = flow.ones(3, dtype=getattr(flow, dtype), device=device).sum()
    assert result.dtype == getattr(flow, "int64" if dtype in INTEGERS else dtype)
    assert (result.item(), result.device.type) == (3, device)


def test_sum_converts_each_element_to_dtype_first(device):
    x = flow.tensor([0.75, 0.75, -2.5], device=device)
    assert x.sum(dtype=flow.int32).item() == -2
    assert flow.tensor([1, -1], device=device).sum(dtype=flow.bool).item() is True
    assert flow.tensor([100, 100], device=device).sum(dtype=flow.int8).item() == -56
    assert (
        flow.full((3000, 2), 6e4, dtype=flow.half, device=device).sum(0, dtype=flow.float).tolist()
        == [1.8e8] * 2
    )


def test_every_true_byte_counts_once(device):
    flags = flow.tensor([0, 1, 2, 255] * 40, dtype=flow.uint8, device=device).view(flow.bool)
    assert flags.sum().item() == 120
    assert flags.max(0).indices.item() == 1


def test_a_zero_dimensional_tensor_counts_as_having_one_dimension(device):
    x = flow.tensor(2.5, device=device)
    assert [x.sum(0).tolist(), x.amax(-1, True).tolist(), x.min(0).indices.tolist()] == [
        2.5,
        2.5,
        0,
    ]
    with pytest.raises(IndexError):
        x.sum(1)


def test_empty_tensors(device):
    x = flow.ones(0, 3, device=device)
    assert x.sum(0).tolist() == [0, 0, 0]
    assert x.sum(1).shape == x.amax(1).shape == x.min(1).indices.shape == (0,)
    for op in (flow.amax, flow.min):
        with pytest.raises(IndexError, match="dim 0 to have non-zero size"):
            op(x, 0)
        with pytest.raises(RuntimeError, match="non-zero size"):
            op(x)


@pytest.mark.parametrize("dtype", FLOATS)
@pytest.mark.parametrize("nan", [NAN, -NAN])
def test_the_first_nan_wins(dtype, nan, device, simd_target):
    x = flow.tensor([INF, -INF] * 50 + [nan, 0, nan], dtype=getattr(flow, dtype), device=device)
    assert all(math.isnan(op(x).item()) for op in (flow.sum, flow.amax, flow.amin, flow.max))
    assert x.max(0).indices.item() == x.min(0).indices.item() == 100


def test_zeros_of_either_sign_tie(device):
    x = flow.tensor([-0.0, 0.0, -0.0], device=device)
    assert x.max(0).indices.item() == x.min(0).indices.item() == 0
    assert math.copysign(1, flow.tensor([-0.0] * 8, device=device).sum().item()) == 1


def test_an_index_is_row_major_over_the_dimensions_in_ascending_order(device):
    x = flow.tensor([[0, 0, 0], [9, 0, 9]], device=device)
    assert x.max([1, 0]).indices.item() == 3
    assert x.T.max([1, 0]).indices.item() == 1


def test_the_pair_is_a_named_tuple(x):
    pair = x.min(0)
    values, indices = pair
    assert isinstance(pair, flow.return_types.min)
    assert (pair.values is values, pair.indices is indices) == (True, True)
    assert repr(pair).startswith("oneflow.return_types.min(values=tensor(")


@pytest.mark.parametrize("dtype", COMPLEX)
@pytest.mark.parametrize("op", [flow.amax, flow.min, lambda x: x.max(0), lambda x: x.max(x)])
def test_complex_numbers_have_no_order(dtype, op, device):
    with pytest.raises(RuntimeError, match="no order"):
        op(flow.ones(2, dtype=getattr(flow, dtype), device=device))


def test_with_another_tensor_max_and_min_are_elementwise(device):
    a, b = np.array([[1.0], [NAN], [5.0]], np.float32), np.array([0, 2, 7], np.int8)
    x, y = flow.tensor(a, device=device), flow.tensor(b, device=device)
    assert_same(flow.max(x, y), np.maximum(a, b))
    assert_same(y.min(other=x), np.minimum(a, b))
    assert y.max(flow.tensor(1)).tolist() == [1, 2, 7]
    with pytest.raises(RuntimeError, match=r"tensor a \(3\) must match .* b \(2\)"):
        y.max(flow.ones(2, device=device))


@pytest.mark.parametrize("dtype", ["float16", "bfloat16"])
def test_every_half_is_read_exactly(dtype, device, simd_target):
    halves = np.arange(2**16, dtype=np.uint16).view(numpy_dtype(dtype)).reshape(1, -1)
    x = flow.tensor(halves, device=device)
    for result in (x.sum(0), x.amax(0), x.amin(0), x.max(0).values):
        assert_same(result, halves[0])


@pytest.mark.parametrize(
    "shape, dim", [((2**22,), 0), ((2**20, 4), 0), ((2**12, 2**10), 0), ((2**12, 255), 1)]
)
def test_a_float32_sum_does_not_drift(shape, dim, device):
    value = float(np.float32(0.1))
    sums = values_of(flow.full(shape, value, device=device).sum(dim))
    np.testing.assert_allclose(sums.astype(np.float64), value * shape[dim], rtol=1e-6)


@pytest.mark.parametrize(
    "view", ["a", "a.T", "a[:, ::2]", "a[::-1]", "a.reshape(-1, 2**17)[:, 1:]"]
)
def test_a_reduction_copies_none_of_its_input(view, device):
    if device != "cpu":
        pytest.skip("test_cuda.py measures the device's pool")
    grown = run_python(f"""
import numpy as np, oneflow as flow
def peak():
    return int(open("/proc/self/status").read().split("VmHWM:")[1].split()[0]) * 1024
def reduce(x):
    for dim in (None, 1, 0) if x.shape[1] < 10_000 else (None, 1):
        x.sum(dim), x.max(dim), x.sum(dim, dtype=flow.double)
a = np.ones((2**13, 2**12), np.float32)
reduce(flow.ones(512, 512))  # Starts the threads, and pages in the code.
before = peak()
reduce(flow.from_numpy({view}))
print(peak() - before)
""")
    outputs = 2**13 * (4 + 12 + 8)
    assert int(grown) <= outputs + 2**27 // 100
