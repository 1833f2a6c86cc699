"""One case for each way in which the engines cut up a reduction."""

import numpy as np
import oneflow as flow
import pytest

import oracles
from support import COMPLEX, DTYPES, FLOATS, Axis, Layout, assert_near, assert_same, numpy_dtype

CASES = {
    "whole": ([600_011], [0]),
    "long rows": ([3, 70_001], [1]),
    "rows": ([300, 1000], [1]),
    "short rows": ([9001, 4], [1]),
    "odd short rows": ([9001, 3], [1]),
    "columns": ([130, 4200], [0]),
    "narrow columns": ([150_001, 4], [0]),
    "odd narrow columns": ([50_001, 5], [0]),
    "short columns": ([4, 20_000], [0]),
    "channels first": ([9, 5, 64, 64], [0, 2, 3]),
    "channels last": ([9, 33, 33, 64], [0, 1, 2]),
    "middle": ([5, 70, 1100], [1]),
    "small blocks": ([3000, 4, 3], [1]),
    "few results of short rows": ([3000, 3, 4], [0, 2]),
    "few results of short columns": ([3000, 2, 3, 4], [0, 2]),
    "whole with gaps": ([3000, Axis(6, margin=1)], [0, 1]),
    "rows with gaps": ([100, Axis(1001, margin=1)], [1]),
    "narrow columns with gaps": ([5000, Axis(3, margin=1)], [0]),
    "narrow columns with wide gaps": ([5003, Axis(2, margin=3)], [0]),
    "slabs of narrow columns with gaps": ([3, 2535, Axis(2, margin=1)], [1]),
    "strided rows": ([20, Axis(9000, step=2)], [1]),
    "strided columns": ([50, Axis(2000, step=3)], [0]),
    "backwards": ([Axis(70, step=-1), Axis(900, step=-1)], [1]),
    "backwards columns": ([Axis(700, step=-1), Axis(9, step=-1)], [0]),
    "repeated": ([Axis(500, step=0), 100], [0]),
    "rows of one batch": ([700, 13], [1]),
    "many axes": ([3, 2, 2, 3, 2, 2, 2, 3, 2, 2, 2, 5], [0, 2, 4, 6, 8, 10]),
    "many axes, by rows": ([3, 2, 2, 3, 2, 2, 2, 3, 2, 2, 2, 5], [1, 3, 5, 7, 9, 11]),
}


@pytest.mark.parametrize("dtype", ["uint8", "int64", "float16", "float32", "float64"])
@pytest.mark.parametrize("case", CASES)
def test_matches_numpy(case, dtype, device, simd_target):
    sizes, dims = CASES[case]
    axes = tuple(size if isinstance(size, Axis) else Axis(size) for size in sizes)
    array, tensor = Layout(axes, tuple(range(len(axes)))).make(dtype, device)
    checks = [oracles.check_sum, oracles.check_extrema, oracles.check_truth]
    if dtype == "float32":
        checks += [oracles.check_moments, oracles.check_exponentials]
    for check in checks:
        check(array, tensor, dims)


@pytest.mark.parametrize("dtype", DTYPES)
@pytest.mark.parametrize(
    "axes, dims",
    [
        ((Axis(2), Axis(16_400)), [1]),
        ((Axis(9), Axis(101, margin=1)), [1]),
        ((Axis(300), Axis(3)), [1]),
        ((Axis(50), Axis(11)), [1]),
        ((Axis(1100), Axis(13)), [0]),
        ((Axis(30), Axis(3), Axis(6, step=-2)), [0, 2]),
    ],
    ids=["long rows", "unaligned rows", "short rows", "one batch", "columns", "several axes"],
)
def test_every_reducer_on_each_kind_of_layout(axes, dims, dtype, device):
    checks = [oracles.check_sum, oracles.check_truth, oracles.check_product]
    checks += [oracles.check_extrema] * (dtype not in COMPLEX)
    checks += [oracles.check_moments, oracles.check_norms] * (dtype in FLOATS + COMPLEX)
    checks += [oracles.check_exponentials] * (dtype in FLOATS)
    for special in (False, True):
        array, tensor = Layout(axes, tuple(range(len(axes)))).make(dtype, device, 3, special)
        for check in checks:
            check(array, tensor, dims)


@pytest.mark.parametrize("scale", [1e-42, 1e-30, 1e-15, 1e15, 1e30])
@pytest.mark.parametrize("length", [3, 13, 300])
def test_float32_far_from_one(scale, length, device):
    rng = np.random.default_rng(0)
    array = (rng.standard_normal((20, length)) * scale).astype(np.float32)
    array[::2, 1::2] = rng.standard_normal((10, length // 2))
    tensor, exact = flow.tensor(array, device=device), array.astype(np.float64)
    oracles.check_product(array, tensor, [1])
    assert_near(tensor.std(1), exact.std(1, ddof=1), 1e-6 * exact.std(1, ddof=1))
    for order in (2, 3, 0.5, -0.5, 0.25):
        with np.errstate(divide="ignore"):
            norm = (abs(exact) ** order).sum(1) ** (1 / order)
        assert_near(tensor.norm(order, 1), norm, 2e-6 * norm)


def test_terms_that_rise_slowly_do_not_drift(device):
    """Each batch of terms rescales the sum of those before it."""
    array = np.linspace(1, 2, 40_000, dtype=np.float32)[:, None]
    tensor, exact = flow.tensor(array, device=device).expand(-1, 40), array.astype(np.float64)
    assert_near(tensor.logsumexp(0), np.full(40, np.log(np.exp(exact).sum())), 2e-6)
    norm = (exact**1.5).sum() ** (1 / 1.5)
    assert_near(tensor.norm(1.5, 0), np.full(40, norm), 3e-7 * norm)


@pytest.mark.parametrize("dtype", ["bfloat16", "float32", "float64"])
@pytest.mark.parametrize("length", [129, 1025, 8193, 28_672, 57_344, 57_345])
def test_softmax_of_rows_around_the_limits_of_a_gpu(length, dtype, device):
    array, tensor = Layout((Axis(3), Axis(length)), (0, 1)).make(dtype, device)
    oracles.check_exponentials(array, tensor, [1])


@pytest.mark.parametrize("dtype", ["float16", "float32", "float64"])
def test_short_rows_take_nothing_from_between_them(dtype, device, simd_target):
    values = np.random.default_rng(0).integers(-9, 9, (37, 17)).astype(dtype)
    for pitch in range(2, 18):
        for length in range(max(2, pitch - 3), pitch + 1):
            array = values[:, :pitch].copy()
            array[:, length:] = np.nan
            tensor = flow.tensor(array, device=device)[:, :length]
            oracles.check_sum(array[:, :length], tensor, [1])
            oracles.check_extrema(array[:, :length], tensor, [1])


@pytest.mark.parametrize("dtype", ["uint8", "float32", "float64"])
@pytest.mark.parametrize(
    "axes, order, dims",
    [
        ((20, 130, 5, 51), (0, 1, 3, 2), [0]),
        ((54, 13, 6, 10), (3, 2, 1, 0), [3]),
        ((40, 30, 7, 5), (2, 1, 0, 3), [3]),
        ((90, 11, 3, 40), (1, 2, 0, 3), [3]),
        ((70, 900, Axis(3, margin=1)), (0, 1, 2), [0]),
        ((3, 20, Axis(50, step=-1), Axis(9, step=2)), (3, 1, 0, 2), [1]),
        ((600, Axis(70, step=3)), (0, 1), [0]),
        ((5, 35, Axis(244, step=-1)), (2, 1, 0), [2]),
        ((301, 3, 270), (2, 1, 0), [1]),
        ((20, 7, 400, 3), (2, 0, 1, 3), [3]),
        ((1100, 12, Axis(5, step=2)), (0, 1, 2), [1]),
        ((40, 300, Axis(2, margin=4)), (0, 1, 2), [0]),
    ],
)
def test_kept_axes_that_do_not_simply_join(axes, order, dims, dtype, device, restore_threads):
    axes = tuple(size if isinstance(size, Axis) else Axis(size) for size in axes)
    array, tensor = Layout(axes, order).make(dtype, device, special=True)
    for threads in (1, 3):
        flow.set_num_threads(threads)
        oracles.check_sum(array, tensor, dims)
        oracles.check_extrema(array, tensor, dims)


@pytest.mark.parametrize("dtype", ["bool", "uint8", "int8", "int16"])
@pytest.mark.parametrize("length", [127, 128, 129, 1000])
def test_the_first_extremum_of_narrow_integers_at_each_position(length, dtype, device, simd_target):
    rows = np.triu(np.ones((length, length), dtype))
    assert flow.tensor(rows, device=device).argmax(1).tolist() == list(range(length))
    assert flow.tensor(rows == 0, device=device).argmin(1).tolist() == list(range(length))


@pytest.mark.parametrize("dtype", ["bfloat16", "float32", "complex64"])
@pytest.mark.parametrize("length", [3, 7, 13, 33, 601, 20_001])
def test_a_sum_overflows_only_if_its_result_does(length, dtype, device, simd_target):
    signs = np.ones((11, length))
    signs[:, : length // 2] = -1
    signs[1:] = np.random.default_rng(0).permuted(signs[1:], axis=1)
    signs[7], signs[8, 1], signs[9, 2], signs[10] = 1, np.nan, -np.inf, 2.0**-127
    array = (signs * 2.0**127).astype(numpy_dtype(dtype))
    by_rows, by_columns = (flow.tensor(a.copy(), device=device) for a in (array, array.T))
    for op in ("sum", "mean", "nansum"):
        with np.errstate(over="ignore"):
            exact = getattr(np, op)(signs, 1) * 2.0**127
            expected = exact.astype(array.dtype)
        assert_same(getattr(by_rows, op)(1), expected)
        assert_same(getattr(by_columns, op)(0), expected)


@pytest.mark.parametrize("length", [3, 40, 5000])
def test_two_norms_of_float64_at_every_scale_side_by_side(length, device, simd_target):
    scales = 2.0 ** np.array([-1060, -540, -500, -449, 0, 440, 460, 520, 1000, -np.inf])
    unit = np.random.default_rng(0).integers(1, 9, length)
    rows, expected = np.outer(scales, unit), scales * np.linalg.norm(unit)
    for array, dim in [(rows, 1), (rows.T.copy(), 0)]:
        assert_near(flow.tensor(array, device=device).norm(dim=dim), expected, 1e-15 * expected)
