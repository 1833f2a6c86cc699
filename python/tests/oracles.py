"""Checks each reduction against NumPy in float64."""

import numpy as np

from support import INTEGERS, as_rows, assert_near, assert_same, precision_of, widened


def check_sum(array, tensor, dims):
    rows = widened(as_rows(array, dims)).copy()
    result = tensor.sum(dims)
    if array.dtype.name in INTEGERS:
        assert_same(result, rows.sum(-1))
        return
    assert result.dtype == tensor.dtype
    with np.errstate(invalid="ignore"):
        scale = np.nan_to_num(abs(rows), posinf=0).sum(-1) + abs(rows.imag).sum(-1)
        assert_near(result, rows.sum(-1), precision_of(array.dtype.name) * scale)


def check_extrema(array, tensor, dims):
    rows = widened(as_rows(array, dims))
    for name, find in (("max", np.argmax), ("min", np.argmin)):
        indices = find(rows, -1)
        values = np.take_along_axis(as_rows(array, dims), indices[..., None], -1)[..., 0]
        assert_same(getattr(tensor, f"a{name}")(dims), values)
        pair = getattr(tensor, name)(dims)
        assert_same(pair.values, values)
        assert_same(pair.indices, indices)
