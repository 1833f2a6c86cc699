"""Splitting, joining and rearranging."""

import numpy as np
import oneflow as flow
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from support import DTYPES, assert_same, layouts

CASES = {"layout": layouts(2000, min_size=0), "dtype": st.sampled_from(DTYPES), "data": st.data()}


def assert_all_same(tensors, arrays):
    assert isinstance(tensors, tuple)
    for tensor, array in zip(tensors, arrays, strict=True):
        assert_same(tensor, array)


@settings(max_examples=150)
@given(**CASES)
def test_rearranging(layout, dtype, data, device):
    a, x = layout.make(dtype, device)
    dims = [d for d in range(a.ndim) if data.draw(st.booleans())]
    assert_same(x.flip(dims), np.flip(a, dims))
    repeats = data.draw(st.lists(st.integers(0, 2), min_size=a.ndim, max_size=a.ndim + 1))
    assert_same(x.repeat(repeats), np.tile(a, repeats))
    assert_same(x.flatten(), a.flatten())
    places = data.draw(st.permutations(range(a.ndim)))[: len(dims)]
    assert_same(x.movedim(dims, places), np.moveaxis(a, dims, places))
    dim = data.draw(st.integers(-a.ndim - 1, a.ndim))
    assert_same(flow.stack([x, x.flip(dims)], dim), np.stack([a, np.flip(a, dims)], dim))
    if a.ndim >= 2:
        k = data.draw(st.integers(-4, 4))
        assert_same(x.tril(k), np.tril(a, k))
        assert_same(x.clone().triu_(k), np.triu(a, k))
        assert_same(x.diagonal(k, -1, 0), np.diagonal(a, k, -1, 0))


@settings(max_examples=100)
@given(**CASES)
def test_splitting_and_joining(layout, dtype, data, device):
    a, x = layout.make(dtype, device)
    assume(a.ndim > 0)
    dim = data.draw(st.integers(-a.ndim, a.ndim - 1))
    length, n = a.shape[dim], data.draw(st.integers(1, 5))
    cuts = data.draw(st.lists(st.integers(-9, 9), max_size=3))
    assert_all_same(x.tensor_split(n, dim), np.array_split(a, n, dim))
    assert_all_same(x.tensor_split(cuts, dim), np.split(a, cuts, dim))
    size = length // n + 1
    assert_all_same(x.split(size, dim), np.split(a, range(size, length, size), dim))
    assert_same(flow.cat(x.chunk(n, dim), dim), a)
    assert_same(flow.cat(x.split(split_size=size, dim=dim), dim), a)
    assert_same(flow.cat(x.split([0, length // 2, length - length // 2], dim), axis=dim), a)
    if length < 20:
        assert_all_same(x.unbind(dim), list(np.moveaxis(a, dim, 0)))


@pytest.mark.parametrize("how", [2, [1, 3], [], np.int64(2), np.array([1, 3]), (5, 1)])
def test_hsplit_and_vsplit_take_an_int_or_a_list(how, device):
    a = np.arange(16).reshape(4, 4)
    x = flow.tensor(a, device=device)
    for argument in (how, flow.tensor(how, dtype=flow.int64)):
        assert_all_same(flow.hsplit(x, argument), np.hsplit(a, how))
        assert_all_same(x[0].hsplit(argument), np.hsplit(a[0], how))
        assert_all_same(x.vsplit(argument), np.vsplit(a, how))


def test_flip_takes_an_int_a_list_or_a_vector_and_copies(device):
    x = flow.arange(4, device=device).view(2, 2)
    for dims in (1, [-1], flow.tensor([1]), flow.tensor(1, device=device)):
        assert flow.flip(x, dims).tolist() == [[1, 0], [3, 2]]
    assert (x.flip(0, 1).zero_().stride(), x.sum().item()) == ((2, 1), 6)
    with pytest.raises(
        TypeError, match=r"'dims' must be an int or a sequence of ints, but got int64\[1, 1\]"
    ):
        x.flip(flow.tensor([[0]]))


def test_pieces_are_views(device):
    x = flow.zeros(2, 3, device=device)
    for piece in (x.split(2, 1)[1], x.unbind()[0], x.t()[0], x.flatten(), x.diagonal(1)):
        piece += 1
    assert x.tolist() == [[3, 3, 3], [2, 1, 3]]
    assert (
        x[0].expand_as(x).shape == x[0].broadcast_to((2, 3)).shape == x.flatten().view_as(x).shape
    )


def test_cat_promotes_and_skips_empty_vectors(device):
    parts = [flow.empty(0), flow.ones(1, 2, dtype=flow.int8), flow.zeros(1, 1, dtype=flow.double)]
    assert_same(flow.cat([part.to(device) for part in parts], 1), np.array([[1.0, 1, 0]]))


def test_matrices_and_ranges(device):
    assert_same(flow.eye(2, 3, dtype=flow.bool, device=device), np.eye(2, 3, dtype=bool))
    assert_same(flow.eye(0, device=device), np.eye(0, dtype=np.float32))
    for k in (-2, 0, 1):
        assert_same(flow.arange(3, device=device).diag(k), np.diag(np.arange(3), k))
        assert_same(
            flow.arange(6, device=device).view(2, 3).diag(k), np.diag(np.arange(6).reshape(2, 3), k)
        )
    for arguments in ((0, 1, 0), (3, 9, 1), (-1, 2, 7), (5, -5, 1001)):
        x = flow.linspace(*arguments, dtype=flow.float64, device=device)
        np.testing.assert_allclose(x.tolist(), np.linspace(*arguments), atol=1e-14)
    assert flow.linspace(-1e308, 1e308, 3, dtype=flow.float64).tolist() == [-1e308, 0, 1e308]
    assert flow.linspace(0, 2j, 3, device=device).tolist() == [0, 1j, 2j]


HUGE = 2**63 - 1


def test_extreme_diagonals():
    x = flow.ones(2, 2)
    assert [
        t.sum().item() for t in (x.tril(HUGE), x.tril(-HUGE - 1), x.triu(HUGE), x.diag(-HUGE - 1))
    ] == [4, 0, 0, 0]
    assert flow.empty(0, 2**62).tril().shape == (0, 2**62)


@pytest.mark.parametrize(
    "call, error",
    [
        (lambda x: x.hsplit(0), RuntimeError),
        (lambda x: x.hsplit(4), RuntimeError),
        (lambda x: x[0].vsplit(1), RuntimeError),
        (lambda x: x.split(0), RuntimeError),
        (lambda x: x.split([HUGE, HUGE, 4]), RuntimeError),
        (lambda x: x.split([3, -1]), RuntimeError),
        (lambda x: x.chunk(0), RuntimeError),
        (lambda x: x.chunk(2, 2), IndexError),
        (lambda x: x.tensor_split(2**40), RuntimeError),
        (lambda x: x[0, 0].split(1), RuntimeError),
        (lambda x: x[0, 0].unbind(), IndexError),
        (lambda x: flow.empty(2**60, 0).unbind(), RuntimeError),
        (lambda x: flow.cat([]), ValueError),
        (lambda x: flow.cat(x), TypeError),
        (lambda x: flow.cat([x, None]), TypeError),
        (lambda x: flow.stack(range(2)), TypeError),
        (lambda x: flow.cat([x, x.T]), RuntimeError),
        (lambda x: flow.cat([x, x[0]]), RuntimeError),
        (lambda x: flow.cat([x[0, 0]]), RuntimeError),
        (lambda x: flow.cat([flow.empty(0, 2**62)] * 4, 1), RuntimeError),
        (lambda x: flow.stack([x, x[:1]]), RuntimeError),
        (lambda x: flow.stack([x], 3), IndexError),
        (lambda x: x.flip(0, -2), RuntimeError),
        (lambda x: x.flip(2), IndexError),
        (lambda x: x.repeat(2), RuntimeError),
        (lambda x: x.repeat(1, -1), RuntimeError),
        (lambda x: x.repeat(2**63 - 1, 0), RuntimeError),
        (lambda x: x.repeat(2**32, 2**32), RuntimeError),
        (lambda x: x.flatten(1, 0), RuntimeError),
        (lambda x: x.movedim([0, 1], [0, 0]), RuntimeError),
        (lambda x: x[None].t(), RuntimeError),
        (lambda x: x[0].diag(-HUGE - 1), RuntimeError),
        (lambda x: x[0].tril(), RuntimeError),
        (lambda x: x.imag, RuntimeError),
        (lambda x: flow.eye(-1), RuntimeError),
        (lambda x: flow.linspace(0, 1, -1), RuntimeError),
    ],
)
def test_refusals(call, error):
    with pytest.raises(error):
        call(flow.ones(2, 6))
