"""One case for each way in which the engines cut up a reduction."""

import numpy as np
import oneflow as flow
import pytest

import oracles
from support import Axis, Layout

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
    "strided rows": ([20, Axis(9000, step=2)], [1]),
    "strided columns": ([50, Axis(2000, step=3)], [0]),
    "backwards": ([Axis(70, step=-1), Axis(900, step=-1)], [1]),
    "backwards columns": ([Axis(700, step=-1), Axis(9, step=-1)], [0]),
    "repeated": ([Axis(500, step=0), 100], [0]),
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
