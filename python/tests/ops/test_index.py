"""gather, scatter and their kin."""

import numpy as np
import oneflow as flow
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from support import DTYPES, INTEGERS, assert_same, layouts, random_values, values_of, widened

CASES = {"layout": layouts(3000), "dtype": st.sampled_from(DTYPES), "data": st.data()}


def draw_dim(data, a):
    assume(a.ndim > 0)
    return data.draw(st.integers(-a.ndim, a.ndim - 1)), np.random.default_rng(
        data.draw(st.integers(0, 9))
    )


def resized(shape, dim, size):
    shape = list(shape)
    shape[dim] = size
    return shape


def added_in_order(a, places, values):
    """In 64 bits, and rounded once."""
    totals = widened(a).flatten()
    np.add.at(totals, places.flatten(), widened(values).flatten())
    return totals.reshape(a.shape)


def assert_rounded_from(tensor, totals):
    assert_same(tensor, values_of(flow.tensor(totals).to(tensor.dtype)))


@settings(max_examples=150)
@given(**CASES)
def test_reading_along_a_dimension(layout, dtype, data, device):
    a, x = layout.make(dtype, device)
    dim, rng = draw_dim(data, a)
    count = data.draw(st.sampled_from([0, 1, 7]))
    index = rng.integers(0, a.shape[dim], resized(a.shape, dim, count)[::-1]).T
    assert_same(x.gather(dim, flow.tensor(index, device=device)), np.take_along_axis(a, index, dim))
    vector = rng.integers(0, a.shape[dim], count, np.int32)
    assert_same(x.index_select(dim, flow.tensor(vector, device=device)), a.take(vector, dim))
    column = vector.reshape(resized([1] * a.ndim, dim, count)) - a.shape[dim]
    assert_same(
        x.take_along_dim(flow.tensor(column, device=device), dim),
        np.take_along_axis(a, column, dim),
    )


@settings(max_examples=150)
@given(**CASES)
def test_writing_along_a_dimension(layout, dtype, data, device):
    a, x = layout.make(dtype, device)
    dim, rng = draw_dim(data, a)
    shape = resized(a.shape, dim, data.draw(st.sampled_from([1, 3, 9])))
    index = rng.integers(0, min(a.shape[dim], data.draw(st.sampled_from([2, 999]))), shape)
    values = random_values(rng, shape, dtype)
    i, v = flow.tensor(index, device=device), flow.tensor(values, device=device)
    numbered = np.arange(a.size).reshape(a.shape)
    places = np.take_along_axis(numbered, index, dim)

    expected = a.flatten()
    for place, value in zip(places.flat, values.flat, strict=True):
        expected[place] = value
    assert_same(x.scatter(dim, i, v), expected.reshape(a.shape))
    expected[places.flatten()] = 1
    assert_same(x.scatter(dim, i, 1), expected.reshape(a.shape))
    assert_rounded_from(x.scatter_add(dim, i, v), added_in_order(a, places, values))
    vector = rng.integers(0, min(a.shape[dim], 4), shape[dim])
    result = x.index_add(dim, flow.tensor(vector, device=device), v)
    assert_rounded_from(result, added_in_order(a, numbered.take(vector, dim), values))


def test_an_index_may_be_smaller_than_the_input_and_the_source(device):
    x = flow.arange(9, device=device).view(3, 3)
    index = flow.tensor([[2], [0]], device=device)
    assert x.gather(1, index).tolist() == [[2], [3]]
    assert x.scatter(1, index, -x).tolist() == [[0, 1, 0], [-3, 4, 5], [6, 7, 8]]
    assert x.take_along_dim(index).tolist() == [2, 0]


def test_zero_dimensions(device):
    x, zero = flow.tensor(3.0, device=device), flow.tensor(0, device=device)
    results = [
        x.gather(0, zero),
        x.index_select(-1, zero[None]),
        x.scatter(0, zero, 5),
        x.scatter_add(0, zero, x),
        x.index_add(0, zero, x, alpha=2),
    ]
    assert [r.tolist() for r in results] == [3, 3, 5, 6, 9]
    assert (x.nonzero().shape, zero.nonzero().shape, x.masked_select(x > 0).tolist()) == (
        (1, 0),
        (0, 0),
        [3],
    )


@pytest.mark.parametrize("dtype, count", [("float16", 4096), ("bfloat16", 4096), ("float32", 64)])
@pytest.mark.parametrize("rows", [1, 100_000])
def test_sums_do_not_stall(dtype, count, rows, device):
    dtype = getattr(flow, dtype)
    start = 2.0**24 if dtype == flow.float32 else 0
    x = flow.full((rows,), start, dtype=dtype, device=device)
    index, ones = flow.zeros(count, dtype=flow.int64, device=device), x.new_ones(count)
    for result in (
        x.scatter_add(0, index, ones),
        x.index_add(0, index, ones),
        x.index_put([index], ones, True),
    ):
        assert result[0].item() == start + count


def test_sums_have_the_same_bits_with_any_threads_and_any_size_of_target(restore_threads):
    rng = np.random.default_rng(0)
    index, values = rng.integers(0, 50, 600), rng.standard_normal((600, 700), np.float32)
    totals = np.zeros((50, 700))
    np.add.at(totals, index, values)
    for threads, rows in ((1, 50), (3, 50), (1, 6000), (3, 6000)):
        flow.set_num_threads(threads)
        x = flow.zeros(rows, 700).index_add_(0, flow.tensor(index), flow.tensor(values))
        assert_same(x[:50], totals.astype(np.float32))
        x = flow.zeros(700, rows).index_add_(1, flow.tensor(index), flow.tensor(values).T)
        assert_same(x[:, :50].T, totals.astype(np.float32))


CALLS = {
    "gather": lambda x, i: x.gather(1, i[None]),
    "index_select": lambda x, i: x.index_select(-1, i),
    "take_along_dim": lambda x, i: x.take_along_dim(i[None], 1),
    "scatter_": lambda x, i: x.scatter_(1, i[None], 1),
    "scatter_ a tensor": lambda x, i: x.scatter_(1, i[None], x.new_ones(1, len(i))),
    "scatter_add_": lambda x, i: x.scatter_add_(1, i[None], x.new_ones(1, len(i))),
    "index_add_": lambda x, i: x.index_add_(1, i, x.new_ones(2, len(i))),
    "index_put_": lambda x, i: x.index_put_([i * 0, i], x.new_ones(()), accumulate=True),
}


@pytest.mark.parametrize("dtype", [flow.float32, flow.int64])
@pytest.mark.parametrize("name", CALLS)
def test_the_first_bad_index_is_reported_and_nothing_is_written(name, dtype, device):
    x = flow.zeros(2, 4, dtype=dtype, device=device)
    index = flow.zeros(200_000 if device == "cpu" else 3000, dtype=flow.int64, device=device)
    index[1500:] = flow.arange(len(index) - 1500, 0, -1) + 3
    with pytest.raises(
        IndexError,
        match=f"^index {len(index) - 1497} is out of bounds for dimension 1 with size 4\n",
    ):
        CALLS[name](x, index)
    assert not x.any()
    if name not in ("take_along_dim", "index_put_"):
        with pytest.raises(IndexError, match="index -1 is"):
            CALLS[name](x, index[:1] - 1)


@pytest.mark.parametrize("count", [0, 1])
@pytest.mark.parametrize("name", CALLS)
def test_a_float_index_is_refused_even_when_empty(name, count, device):
    x, index = flow.zeros(2, 4, device=device), flow.zeros(count, device=device)
    with pytest.raises((RuntimeError, IndexError), match="integers"):
        CALLS[name](x, index)


@pytest.mark.parametrize(
    "call",
    [
        lambda x, i: x.gather(0, i),
        lambda x, i: x.gather(0, i.expand(1, 5)),
        lambda x, i: x.scatter_(0, i.expand(2, 2), x[:1]),
        lambda x, i: x.scatter_(0, i[None], x.double()),
        lambda x, i: x.index_add_(0, i, x),
        lambda x, i: x.index_select(0, i[None]),
        lambda x, i: x.masked_select(i),
        lambda x, i: x.index_put_([], x),
    ],
)
def test_shapes_and_dtypes_that_do_not_fit(call):
    with pytest.raises((RuntimeError, IndexError)):
        call(flow.zeros(2, 4), flow.tensor([0]))


@settings(max_examples=100)
@given(layout=layouts(min_size=0), dtype=st.sampled_from(DTYPES))
def test_nonzero_and_masked_select(layout, dtype, device):
    a, x = layout.make(dtype, device, special=True)
    assume(a.ndim > 0 and (device == "cpu" or a.size < 5000))
    assert_same(x.nonzero(), np.argwhere(widened(a)))
    for found in (x.nonzero(as_tuple=True), flow.where(x)):
        assert [along.tolist() for along in found] == [
            along.tolist() for along in widened(a).nonzero()
        ]
    mask = np.arange(a.shape[-1]) % 3 == 0
    assert_same(x.masked_select(flow.tensor(mask, device=device)), a[..., mask].flatten())


@pytest.mark.parametrize("dtype", INTEGERS[1:])
def test_bincount(dtype, device):
    rng = np.random.default_rng(0)
    a, weights = rng.integers(0, 100, 1000).astype(dtype), rng.standard_normal(1000)
    x = flow.tensor(a, device=device)
    assert_same(x.bincount(), np.bincount(a))
    assert_same(x.bincount(flow.tensor(weights, device=device), 120), np.bincount(a, weights, 120))
    assert x[:0].bincount(minlength=2).tolist() == [0, 0]


@pytest.mark.parametrize("values", [[-1], [2**63 - 1], [2**60], [0.5], [[1]]])
def test_bincount_refuses(values, device):
    with pytest.raises(RuntimeError):
        flow.tensor(values, device=device).bincount()


@pytest.mark.parametrize("position", [0, 2, -1, -3])
def test_an_int_index_gives_a_view_of_the_same_base(position, device):
    x = flow.arange(24.0, device=device).view(2, 3, 4)[1][::-1]
    row = x[position]
    assert (row.shape, row.stride(), row.data_ptr()) == ((4,), (1,), x[position, :].data_ptr())
    w = flow.ones(4, device=device, requires_grad=True)
    row.mul_(w)
    x.sum().backward()
    assert w.grad.tolist() == np.arange(12.0, 24).reshape(3, 4)[::-1][position].tolist()


@pytest.mark.parametrize("step", [1, 4096])
@pytest.mark.parametrize("dtype", ["float16", "float32", "complex64"])
def test_few_additions_to_a_large_target_round_once(device, dtype, step):
    rng = np.random.default_rng(0)
    index = rng.integers(0, 200, 500) * step
    values, target = (rng.normal(size=size).astype(dtype) for size in (500, 200 * 4096))
    exact = target.astype(np.result_type(dtype, np.float64))
    np.add.at(exact, index, values)
    x, at, src = (flow.tensor(each, device=device) for each in (target, index, values))
    assert np.array_equal(x.scatter_add_(0, at, src).numpy(force=True), exact.astype(dtype))


@pytest.mark.parametrize("rows", [700, 900])
def test_a_scatter_add_of_many_rows_rounds_each_total_once(rows, device):
    rng = np.random.default_rng(0)
    target, values = (
        rng.normal(size=(900, 90)).astype("f4"),
        rng.normal(size=(rows, 70)).astype("f4"),
    )
    index = rng.integers(0, 90, values.shape)
    expected = target.astype("f8")
    np.add.at(expected, (np.arange(rows)[:, None], index), values.astype("f8"))
    x, where, source = (flow.tensor(each, device=device) for each in (target, index, values))
    np.testing.assert_array_equal(x.scatter_add(1, where, source).cpu(), expected.astype("f4"))
    np.testing.assert_array_equal(x.scatter_add_(1, where, source).cpu(), expected.astype("f4"))


@pytest.mark.parametrize("dim", [0, 1])
@pytest.mark.parametrize("bad", [-1, 300, 2**62])
def test_a_large_scatter_add_names_its_first_bad_index(dim, bad, device):
    index = np.zeros((300, 300), np.int64)
    index[170, 5], index[-1, -1] = bad, 999
    x = flow.ones(300, 300, device=device)
    for call in (x.scatter_add, x.scatter_add_):
        with pytest.raises(IndexError, match=f"index {bad} is out of bounds for dimension {dim}"):
            call(dim, flow.tensor(index, device=device), x.clone())
        assert (x == 1).all()


def test_few_additions_to_a_large_reversed_target_round_each_total_once():
    rng = np.random.default_rng(0)
    index = rng.choice(rng.integers(0, 100_000, 500), 3000)
    values = rng.normal(size=3000).astype("f4")
    x = flow.zeros(200_000)[::-2].scatter_add_(0, flow.tensor(index), flow.tensor(values))
    np.testing.assert_array_equal(x, np.bincount(index, values, 100_000).astype("f4"))
