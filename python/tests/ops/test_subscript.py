"""x[...] and x[...] = v."""

import numpy as np
import oneflow as flow
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support import DTYPES, assert_same, layouts, random_values

BOUNDS = st.none() | st.integers(-9, 9) | st.sampled_from([2**63 - 1, -(2**63), 2**70])
STEPS = st.sampled_from([None, 1, 2, 3, -1, -2, 2**63 - 1, -(2**63) + 1])


@st.composite
def indices(draw, shape):
    """A valid index on which NumPy and PyTorch agree: it has no int beside an array."""
    rng = np.random.default_rng(draw(st.integers(0, 99)))
    kinds = draw(st.sampled_from(["int slice", "array array slice", "mask slice slice"])).split()
    items, d = [], 0
    while d < len(shape) and draw(st.integers(0, 5)):
        kind, size = draw(st.sampled_from([*kinds, "new", "..."])), shape[d]
        if kind == "new":
            items.append(None)
            continue
        if kind == "..." and not any(item is ... for item in items) and d + 1 < len(shape):
            items.append(...)
            d = draw(st.integers(d + 1, len(shape) - 1))
            kinds.append("to the end")
            continue
        if kind == "int" and size:
            items.append(draw(st.integers(-size, size - 1)))
        elif kind == "array" and size:
            items.append(
                rng.integers(-size, size, draw(st.sampled_from([(1,), (5,), (3, 1), (3, 5)])))
            )
        elif kind == "mask" and not any(isinstance(item, np.ndarray) for item in items):
            items.append(rng.random(shape[d : d + draw(st.integers(1, 2))]) < 0.5)
            d += items[-1].ndim - 1
        else:
            items.append(slice(draw(BOUNDS), draw(BOUNDS), draw(STEPS)))
        d += 1
    return (*items, *[slice(None)] * (len(shape) - d))


def as_tensors(index, device):
    return tuple(flow.tensor(i, device=device) if isinstance(i, np.ndarray) else i for i in index)


@settings(max_examples=400)
@given(layout=layouts(600, min_size=0), dtype=st.sampled_from(DTYPES), data=st.data())
def test_reading(layout, dtype, data, device):
    a, x = layout.make(dtype, device)
    index = data.draw(indices(a.shape))
    assert_same(x[as_tensors(index, device)], a[index])
    assert_same(x[index], a[index])


@settings(max_examples=400)
@given(layout=layouts(600, min_size=0), dtype=st.sampled_from(DTYPES), data=st.data())
def test_writing(layout, dtype, data, device):
    a, x = layout.make(dtype, device)
    if 0 in a.strides:
        x = x.clone()
    a = np.array(a)
    index = data.draw(indices(a.shape))
    places = np.arange(a.size).reshape(a.shape)[index]
    shape = [size if data.draw(st.integers(0, 3)) else 1 for size in places.shape]
    values = random_values(np.random.default_rng(1), shape, dtype)
    x[as_tensors(index, device)] = flow.tensor(values, device=device)
    expected = a.flatten()
    for place, value in zip(places.flat, np.broadcast_to(values, places.shape).flat, strict=True):
        expected[place] = value
    assert_same(x, expected.reshape(a.shape))


def test_ints_are_applied_before_tensors_as_in_pytorch(device):
    a = np.arange(24).reshape(2, 3, 4)
    x = flow.tensor(a, device=device)
    assert_same(x[1, :, [0, 2]], a[1][:, [0, 2]])
    assert_same(x[x[0, 0, 1], :, [0, 2]], a[1][:, [0, 2]])


@pytest.mark.parametrize(
    "index",
    [
        True,
        False,
        (True, [0, 1]),
        [],
        range(2),
        [[0], [1]],
        [True, False],
        np.int8(-1),
        (..., None),
        (),
        np.uint32([1]),
        np.uint64([1]),
    ],
)
def test_other_spellings(index, device):
    a = np.arange(6).reshape(2, 3)
    assert_same(flow.tensor(a, device=device)[index], a[index])


def test_slices_are_views_and_tensors_give_copies(device):
    x = flow.zeros(2, 4, device=device)
    x[:, ::-2].add_(1)
    x[[0]].add_(5)
    x[1, 1:3] += 10
    x[[0, 0], [0, 0]] += 100
    assert x.tolist() == [[100, 1, 0, 1], [0, 11, 10, 1]]


def test_the_kinds_of_value(device):
    x = flow.zeros(6, 2, device=device)
    x[0], x[1], x[[2]] = 1, [2, 3], np.array([4, 5])
    x[3], x[[4]] = flow.tensor([[[6, 7]]]), flow.tensor(8)
    x[x == 0] = np.float64(9)
    assert x.tolist() == [[1, 1], [2, 3], [4, 5], [6, 7], [8, 8], [9, 9]]


def test_values_and_indices_may_overlap_the_target(device):
    x = flow.arange(5000, device=device)
    x[1:] = x[:-1]
    assert x.tolist() == [0, *range(4999)]
    x = flow.tensor([1, 2, 3, 0], device=device)
    x[x] = x[::-1]
    assert x.tolist() == [1, 0, 3, 2]


BAD = [
    (5, IndexError, "index 5 is out of bounds for dimension 0 with size 5"),
    ((0, None, -4), IndexError, "index -4 is out of bounds for dimension 1 with size 3"),
    ([4, 5, 6], IndexError, "index 5 is out of bounds for dimension 0 with size 5"),
    ([-5, -6], IndexError, "index -6 is out of bounds for dimension 0 with size 5"),
    ((0, None, [0, 3]), IndexError, "index 3 is out of bounds for dimension 1 with size 3"),
    (([0, 9], [7, 0]), IndexError, "index 7 is out of bounds for dimension 1 with size 3"),
    (([0, 9], [0, 7]), IndexError, "index 9 is out of bounds for dimension 0 with size 5"),
    (([2**63 - 1], slice(0)), IndexError, "index 9223372036854775807 is"),
    ([-(2**63)], IndexError, "index -9223372036854775808 is"),
    (2**64, IndexError, "out of range"),
    ([2**64], IndexError, "out of range"),
    (np.uint64([2**64 - 1]), IndexError, "out of bounds"),
    ((0, 0, 0), IndexError, "too many indices"),
    ((..., ...), IndexError, "one ellipsis"),
    (([0, 1], [0, 1, 2]), IndexError, "shape mismatch"),
    ([True, False], IndexError, "shape of the mask"),
    (np.uint8([1]), IndexError, "ambiguous"),
    ([0.0], IndexError, "integers or bools"),
    (1.0, IndexError, "must be an int"),
    ("a", IndexError, "must be an int"),
    (slice(None, None, 0), ValueError, "step cannot be zero"),
    (slice(0.5), TypeError, "slice indices"),
    ((None,) * 63, RuntimeError, "at most 64"),
]


@pytest.mark.parametrize("index, error, message", BAD)
def test_a_bad_index_reads_and_writes_nothing(index, error, message, device):
    x = flow.zeros(5, 3, device=device)
    with pytest.raises(error, match=message):
        x[index]
    with pytest.raises(error, match=message):
        x[index] = 1
    assert not x.any()


@pytest.mark.parametrize("index", [[0], ([0], [0])])
def test_every_index_into_nothing_is_bad(index, device):
    x = flow.zeros(0, 3, device=device)
    with pytest.raises(IndexError, match="index 0 is out of bounds for dimension 0 with size 0"):
        x[index]
    with pytest.raises(IndexError, match="with size 0"):
        x[index] = 1


@pytest.mark.parametrize("index", [slice(2), [0, 1], [True, True, False]])
def test_a_bad_value_writes_nothing(index, device):
    x = flow.zeros(3, dtype=flow.int8, device=device)
    for value in (300, [1, 2, 3], flow.ones(2, 2, dtype=flow.int8), 1j, None, "a"):
        with pytest.raises((RuntimeError, TypeError)):
            x[index] = value
    with pytest.raises(TypeError, match="deleted"):
        del x[index]
    assert not x.any()


def test_offsets_past_2_to_the_31():
    a = np.zeros(2**31 + 8, np.int8)
    x = flow.from_numpy(a)
    x[[2**31 + 3]] = 5
    x.index_add_(0, flow.tensor([2**31 + 3]), flow.ones(1, dtype=flow.int8))
    assert (a[2**31 + 3], x[[-5]].item(), x[2**31 :].tolist()[3]) == (6, 6, 6)
    assert x.view(-1, 8)[[2**28], [3]].item() == 6
