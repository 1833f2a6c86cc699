"""group_reduce, against NumPy on each group."""

import functools

import numpy as np
import oneflow as flow
import pytest

from gaps import LAYOUTS, assert_rounds, laid_out, with_gaps
from support import assert_same, values_of, widened

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")

PLAIN = ["sum", "mean", "prod", "amax", "amin", "nansum", "nanmean", "nanprod", "nanmax", "nanmin"]
REFERENCES = {
    **{name: getattr(np, name) for name in [*PLAIN, "any", "all", "count_nonzero"]},
    **{
        name: functools.partial(getattr(np, name), ddof=1)
        for name in ("var", "std", "nanvar", "nanstd")
    },
    "logsumexp": np.logaddexp.reduce,
    "norm": lambda a, d: np.linalg.norm(a, axis=d),
    "count": lambda a, d: (~np.isnan(a)).sum(d),
}


def by_group(function, array, labels, dim):
    groups = range(labels.max() + 1)
    return np.stack([function(np.compress(labels == g, array, dim), dim) for g in groups], dim)


def labels_for(length):
    return np.random.default_rng(0).permutation(np.arange(length) % 4 - 1)


@pytest.mark.parametrize("dtype", ["bfloat16", "float32", "float64"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_op_is_numpys_on_each_group(layout, dtype, device, simd_target):
    array, x, dim = laid_out(layout, dtype, device, share=0.02)
    labels = labels_for(array.shape[dim])
    for op, function in REFERENCES.items():
        ours = flow.group_reduce(x, flow.tensor(labels, device=device), op, dim)
        expected = by_group(function, widened(array), labels, dim)
        (assert_rounds if ours.is_floating_point() else assert_same)(ours, expected)


@pytest.mark.parametrize("dtype", ["bool", "int8", "int64", "uint64"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_integers_stay_exact(layout, dtype, device):
    array, x, dim = laid_out(layout, dtype, device)
    labels = labels_for(array.shape[dim]).astype(np.int8)
    for op in ("sum", "prod", "amax", "nanmin"):
        ours = flow.group_reduce(x, flow.tensor(labels, device=device), op, dim)
        assert_same(ours, by_group(REFERENCES[op], array, labels, dim))


@pytest.mark.parametrize("op", ["argmax", "argmin", "nanargmax", "nanargmin"])
def test_an_index_counts_along_the_whole_dimension(op, device):
    array, x, dim = laid_out("time first", "float32", device, share=0.02)
    labels = labels_for(len(array))
    expected = [
        np.flatnonzero(labels == g)[getattr(np, op)(array[labels == g], 0)] for g in range(3)
    ]
    assert_same(flow.group_reduce(x, flow.tensor(labels, device=device), op, dim), expected)


@pytest.mark.parametrize("shape", [(300_000,), (100_000, 3), (70, 2500), (2500, 70)])
def test_large_inputs_give_the_same_bits_on_any_number_of_threads(shape, device, restore_threads):
    shape = (shape[0] // (1 if device == "cpu" else 10), *shape[1:])
    array = with_gaps(shape) * np.pi
    labels = labels_for(shape[0])
    x, by = flow.tensor(array, device=device), flow.tensor(labels, device=device)
    for op in ("nanmean", "nanvar"):
        flow.set_num_threads(1)
        alone = flow.group_reduce(x, by, op, 0)
        assert_rounds(alone, by_group(REFERENCES[op], array, labels, 0), 1e-12)
        flow.set_num_threads(5)
        assert_same(flow.group_reduce(x, by, op, 0), values_of(alone))


def test_runs_of_equal_labels_in_one_line(device):
    array, labels = with_gaps(1000), np.arange(1000) // 23 % 4 - 1
    x, by = flow.tensor(array, device=device), flow.tensor(labels, device=device)
    for op in ("nanmean", "nanvar", "nanmax", "count"):
        expected = by_group(REFERENCES[op], array, labels, 0)
        assert_rounds(flow.group_reduce(x, by, op, 0).double(), expected)


@pytest.mark.parametrize("length", [0, 2])
def test_an_empty_group(length, device):
    x, labels = flow.ones(length, 4, device=device), flow.full([length], -1, device=device)
    expected = {"sum": 0, "prod": 1, "count": 0, "logsumexp": -np.inf, "all": 1, "norm": 0}
    for op in [*expected, "mean", "nanvar", "amax", "nanmin"]:
        ours = flow.group_reduce(x, labels, op, 0, num_groups=1)
        assert_same(ours.double(), np.full((1, 4), expected.get(op, np.nan), float))
    assert flow.group_reduce(x, labels, "sum", 0).shape == (0, 4)
    for op in ("amax", "argmin"):
        with pytest.raises(ValueError, match="group 0 of labels has no element"):
            flow.group_reduce(x.long(), labels, op, 0, num_groups=1)


@pytest.mark.parametrize(("label", "groups"), [(-2, None), (3, 3), (2**63 - 1, None)])
def test_a_label_out_of_range_is_named(label, groups, device):
    labels = flow.tensor([0, label], device=device)
    with pytest.raises(IndexError, match=f"element 1 is {label}"):
        flow.group_reduce(flow.ones(2, device=device), labels, "sum", 0, num_groups=groups)


@pytest.mark.parametrize("op", ["nansum", "nanmean", "nanprod", "nanmax", "nanvar", "nanstd"])
def test_what_is_left_out_gets_no_gradient(op, device):
    x = flow.tensor([2.0, np.nan, np.inf, 0.0, 7.0], device=device, requires_grad=True)
    y = x.detach()[[0, 3, 4]].requires_grad_()
    flow.group_reduce(x, flow.tensor([0, 0, -1, 0, 0], device=device), op, 0).sum().backward()
    getattr(y, op)().backward()
    np.testing.assert_allclose(values_of(x.grad), np.insert(values_of(y.grad), 1, [0, 0]), 1e-6)


def test_the_composite_ops_on_many_lines(device):
    array = with_gaps((2, 300, 40 if device != "cpu" else 700), share=0)
    labels = labels_for(300)
    x, by = flow.tensor(array, device=device), flow.tensor(labels, device=device)
    for op in ("norm", "count_nonzero", "all"):
        expected = by_group(REFERENCES[op], array, labels, 1)
        assert_rounds(flow.group_reduce(x, by, op, 1).double(), expected.astype(float))
    largest = x.gather(1, flow.group_reduce(x, by, "argmax", 1))
    assert_same(largest, by_group(np.max, array, labels, 1))


@pytest.mark.parametrize("factors", [[1e200, 1e200, 1e-300], [1e-200, 3e-120, 1e300]])
def test_a_scattered_product_does_not_leave_the_range_on_the_way(factors, device):
    src = flow.tensor(factors, dtype=flow.float64, device=device)
    product = src.new_ones(1).scatter_reduce(0, src.new_zeros(3, dtype=flow.int64), src, "prod")
    np.testing.assert_allclose(product.item(), factors[0] * (factors[1] * factors[2]), rtol=1e-15)


@pytest.mark.parametrize("dtype", ["float32", "float64"])
@pytest.mark.parametrize("first", [2.0**100, 2.0**-100])
def test_one_row_of_many_leaves_the_range_on_the_way(dtype, first):
    src = np.ones((20_000, 25), dtype)
    src[:3, 0] = 0, np.inf, np.nan
    index = flow.zeros(src.shape, dtype=flow.int64)
    for row in (5, 12_345, -1):  # In the shares of different threads.
        factors = src.copy()
        factors[row] = [first] * 12 + [1 / first] * 12 + [3]
        start = flow.from_numpy(np.ones((len(src), 2), dtype))
        products = start.scatter(1, index, flow.from_numpy(factors), reduce="multiply")
        expected = src[:, 0].copy()
        expected[row] = 3
        assert_same(products[:, 0], expected)
