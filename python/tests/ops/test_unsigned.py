"""uint16, uint32 and uint64, against NumPy, over their whole ranges."""

import bisect
import itertools
import operator
import pickle

import numpy as np
import oneflow as flow
import pytest

from samples import samples
from support import assert_same

WIDE = ["uint16", "uint32", "uint64"]
SIGNED = ["int8", "int32", "int64"]
COMPARISONS = [operator.eq, operator.ne, operator.lt, operator.le, operator.gt, operator.ge]


def anywhere(dtype, *shape, seed=0):
    """Integers from all of the dtype's range, its ends and its middle too."""
    limits = np.iinfo(dtype)
    array = np.random.default_rng(seed).integers(limits.min, limits.max, shape, dtype, True)
    array.flat[:4] = [limits.max, limits.min, limits.max // 2, limits.max // 2 + 1]
    return array


@pytest.mark.parametrize("dtype", WIDE)
def test_values_come_in_and_go_out_unchanged(dtype):
    array = anywhere(dtype, 9)
    tensor = flow.from_numpy(array)
    assert tensor.dtype == getattr(flow, dtype) and not tensor.dtype.is_signed
    assert tensor.tolist() == array.tolist()
    assert operator.index(tensor[0]) == tensor[0].item() == flow.iinfo(tensor.dtype).max
    assert str(array[0]) in repr(tensor)
    assert_same(flow.tensor(array.tolist(), dtype=tensor.dtype), array)
    assert_same(flow.tensor([*array]), array)
    assert_same(flow.tensor(array.astype(array.dtype.newbyteorder())), array)
    assert_same(flow.from_dlpack(array), array)
    assert_same(flow.from_numpy(np.from_dlpack(tensor)), array)
    assert_same(pickle.loads(pickle.dumps(tensor)), array)


@pytest.mark.parametrize("dtype", WIDE)
def test_conversions(dtype, device):
    array = anywhere(dtype, 99)
    tensor = flow.tensor(array, device=device)
    for other in [*WIDE, *SIGNED, "bool", "float32", "float64", "complex128"]:
        assert_same(tensor.to(getattr(flow, other)), array.astype(other))
    floats = array.astype(np.float64) * 0.999
    assert_same(flow.tensor(floats, device=device).to(tensor.dtype), floats.astype(dtype))


@pytest.mark.parametrize(("left", "right"), [*itertools.product(WIDE, WIDE + SIGNED)])
def test_arithmetic_promotes_as_numpy_does_and_comparisons_are_exact(left, right, device):
    a, b = anywhere(left, 70), anywhere(right, 70, seed=1)[::-1] | 1
    a[5:9] = b[5:9].astype(left)
    x, y = flow.tensor(a, device=device), flow.tensor(b, device=device)
    functions = [operator.add, operator.sub, operator.mul]
    if np.result_type(a, b).kind != "f":
        functions += [operator.floordiv, operator.mod, operator.xor]
    for function in functions:
        assert_same(function(x, y), function(a, b))
    assert_same(flow.maximum(x, y), np.maximum(a, b))
    for compare in COMPARISONS:
        assert compare(x, y).tolist() == [*map(compare, a.tolist(), b.tolist())]


@pytest.mark.parametrize("dtype", [*WIDE, "int64"])
def test_comparisons_with_numbers_are_exact(dtype, device):
    array = anywhere(dtype, 9)
    tensor = flow.tensor(array, device=device)
    numbers = [-1, 2**63 - 1, 2**63, 2**64 - 1, 2.0**63, 2.0**64, -0.5, float("nan")]
    for compare, number in itertools.product(COMPARISONS, numbers):
        assert compare(tensor, number).tolist() == [compare(n, number) for n in array.tolist()]


@pytest.mark.parametrize("dtype", WIDE)
def test_bits_and_divisors(dtype, device):
    a = anywhere(dtype, 70)
    x = flow.tensor(a, device=device)
    for function in (operator.invert, operator.neg, abs, lambda v: v >> 3, lambda v: v << 3):
        assert_same(function(x), function(a))
    assert_same(x**3, a**3)
    assert_same(x.gcd(x.flip(0)), np.gcd(a, a[::-1]))
    assert_same(x.clamp(7, int(a[3]) + 9), a.clip(7, int(a[3]) + 9))
    assert x.isclose(x // 2, atol=1).tolist() == (a <= 2).tolist()


@pytest.mark.parametrize("dtype", WIDE)
@pytest.mark.parametrize("dim", [None, 0, 1])
def test_reductions(dtype, dim, device):
    for array in (anywhere(dtype, 301, 259), np.full((70_000, 2), np.iinfo(dtype).max, dtype)):
        x = flow.tensor(array, device=device)
        total = "uint64" if dtype == "uint64" else "int64"
        assert_same(x.sum(dim), array.sum(dim, total))
        assert_same(x.prod(dim), array.prod(dim, total))
        assert_same(x.amax(dim), array.max(dim))
        assert_same(x.aminmax(dim=dim).min, array.min(dim))
        assert_same(x.argmax(dim), array.argmax(dim))
        assert_same(x.min(dim).values, array.min(dim))
        assert_same(x.count_nonzero(dim), np.count_nonzero(array, dim))
        np.testing.assert_allclose(x.mean(dim, dtype=flow.float64).tolist(), array.mean(dim))


@pytest.mark.parametrize("dtype", WIDE)
def test_order_scans_and_products(dtype, device):
    a = anywhere(dtype, 9, 70)
    x = flow.tensor(a, device=device)
    assert_same(x.sort().values, np.sort(a))
    assert_same(x.topk(2).values, np.sort(a)[:, :-3:-1])
    assert_same(x.unique(), np.unique(a))
    assert_same(flow.searchsorted(x[0].msort(), x), np.searchsorted(np.sort(a[0]), a))
    assert_same(x.cumsum(1, dtype=x.dtype), a.cumsum(1, dtype))
    assert_same(x @ x.T, a @ a.T)
    assert_same(x[0].index_add(0, x[1] % 70, x[2]), a[0] + (a[1] % 70 == np.c_[:70]) @ a[2])


def test_a_number_that_no_dtype_of_the_op_holds_is_refused(device):
    signed = flow.ones(2, dtype=flow.int64, device=device)
    for call in (
        lambda: signed + 2**63,
        lambda: signed.add(signed, alpha=2**63),
        lambda: signed.clamp(max=2**63),
        lambda: signed.to(flow.uint64) // -2,
        lambda: flow.arange(2**63, 2**63 + 2),
        lambda: flow.full((1,), 2**63),
    ):
        with pytest.raises(RuntimeError, match="without overflow"):
            call()


def test_a_huge_index_does_not_count_from_the_end(device):
    x = flow.arange(3, device=device)
    index = flow.tensor([2**64 - 1], dtype=flow.uint64, device=device)
    for call in (x.__getitem__, x.take, lambda i: x[i[0]], lambda i: x.take_along_dim(i, 0)):
        with pytest.raises(IndexError):
            call(index)


def outcome(sample, dtype, device):
    def tensor(array):
        values = np.floor(abs(array) * 6).astype(dtype) if array.dtype.kind == "f" else array
        return flow.tensor(values, device=device)

    try:
        return sample.call([*map(tensor, sample.arrays())])
    except (RuntimeError, TypeError, ValueError) as error:
        return type(error)


@pytest.mark.parametrize("dtype", WIDE)
def test_every_op_on_small_numbers_gives_what_it_does_for_int64(dtype, device):
    for sample in samples():
        is_about_bits = sample.op.name in ("view", "element_size", "itemsize", "nbytes", "data_ptr")
        is_arbitrary = "empty" in sample.op.name or sample.op.location.file.stem == "random"
        if is_about_bits or is_arbitrary or "min" in sample.arguments:
            continue
        actual, expected = (outcome(sample, each, device) for each in (dtype, "int64"))
        if isinstance(expected, type) or isinstance(actual, type):
            assert actual == expected, sample
            continue
        for ours, wanted in zip(actual, expected, strict=True):
            if isinstance(ours, flow.Tensor):
                np.testing.assert_array_equal(
                    ours.numpy(force=True), wanted.to(ours.dtype).numpy(force=True), str(sample)
                )


@pytest.mark.parametrize("dtype", WIDE)
def test_division_of_each_extreme_alone(dtype, device):
    """Beside a number from the middle of the range, it would miss the path for small numbers."""
    top = int(np.iinfo(dtype).max)
    for a, b in itertools.product([5, 10, top - 2**15, top], repeat=2):
        x, y = (flow.tensor([n], dtype=getattr(flow, dtype), device=device) for n in (a, b))
        assert [(x // y).item(), (x % y).item(), x.fmod(y).item()] == [a // b, a % b, a % b]


@pytest.mark.parametrize("right", [False, True])
def test_a_search_between_uint64_and_int64_is_exact(right, device):
    shared = [0, 2**53, 2**53 + 1, 2**63 - 1]
    lists = {flow.uint64: [*shared, 2**63, 2**64 - 1], flow.int64: [-(2**63), -1, *shared]}
    search = bisect.bisect_right if right else bisect.bisect_left
    for pair in itertools.permutations(lists):
        edges, values = (flow.tensor(lists[dtype], dtype=dtype, device=device) for dtype in pair)
        expected = [search(edges.tolist(), value) for value in values.tolist()]
        assert flow.searchsorted(edges, values, right=right).tolist() == expected


@pytest.mark.parametrize("numbers", [[2**64 - 1], [2**64 - 1, 3], [2**63 + 1, 1]])
def test_a_count_past_int64_is_refused(numbers, device):
    x = flow.tensor(numbers, dtype=flow.uint64, device=device)
    with pytest.raises(RuntimeError, match="too many bins"):
        x.bincount()
    with pytest.raises(RuntimeError, match="overflow|too large|allocate"):
        x.repeat_interleave(x)
