import itertools

import numpy as np
import oneflow as flow
import pytest

from support import (
    DTYPES,
    INTEGERS,
    assert_near,
    assert_same,
    random_values,
    run_python,
    values_of,
    widened,
)

SHAPES = [
    ((5,), (5,)),
    ((5,), (5, 3)),
    ((4, 5), (5,)),
    ((4, 5), (5, 3)),
    ((4, 1), (1, 3)),
    ((1, 1), (1, 1)),
    ((2, 4, 5), (5, 3)),
    ((2, 4, 5), (5,)),
    ((5,), (2, 5, 3)),
    ((2, 1, 4, 5), (3, 5, 2)),
    ((4, 0), (0, 3)),
    ((0,), (0,)),
    ((0, 4, 5), (1, 5, 3)),
]
# Each gives the same shape from an array of twice the size along every dimension.
VIEWS = [
    lambda x: x[tuple(slice(size // 2) for size in x.shape)],
    lambda x: x[(slice(None, None, -2),) * x.ndim],
]


def operand(shape, dtype, device, view, order):
    a = random_values(np.random.default_rng(0), [2 * size for size in shape], dtype)
    a = np.asarray(a, order=order)
    return view(a), view(flow.tensor(a, device=device))


def assert_product(result, a, b):
    if a.dtype.name in INTEGERS:
        assert_same(result, a @ b)
    else:
        slack = (1e-14 if a.real.itemsize == 8 else 2e-6) * (abs(widened(a)) @ abs(widened(b)))
        assert_near(result, widened(a) @ widened(b), slack)


@pytest.mark.parametrize("dtype", DTYPES[1:])
@pytest.mark.parametrize("left, right", SHAPES)
def test_every_rank_and_layout(left, right, dtype, device):
    for view, orders in itertools.product(VIEWS, itertools.product("CF", repeat=2)):
        a, x = operand(left, dtype, device, view, orders[0])
        b, y = operand(right, dtype, device, view, orders[1])
        assert (x @ y).dtype == x.dtype
        assert_product(x @ y, a, b)


def test_the_named_forms_and_repeated_operands(device):
    x = flow.arange(6.0, device=device).view(2, 3)
    assert (x[0].dot(x[1]).item(), x.mm(x.T).tolist()) == (14, [[5, 14], [14, 50]])
    assert flow.bmm(x.expand(2, 2, 3), x[0, 1].expand(2, 3, 1)).tolist() == [[[3], [12]]] * 2


@pytest.mark.parametrize(
    "m, k, n", [(530, 70, 1100), (3000, 700, 1), (1, 700, 3000), (33, 3000, 17)]
)
def test_tiles_and_threads_change_no_bit(m, k, n, restore_threads):
    rng = np.random.default_rng(0)
    for order in "CF":
        a, b = (
            np.asarray(rng.standard_normal(s, np.float32), order=order) for s in ((m, k), (k, n))
        )
        flow.set_num_threads(1)
        alone = flow.from_numpy(a) @ flow.from_numpy(b)
        assert_product(alone, a, b)
        flow.set_num_threads(3)
        assert_same(flow.from_numpy(a) @ flow.from_numpy(b), values_of(alone))


@pytest.mark.parametrize("dtype", [flow.float16, flow.bfloat16])
def test_halves_are_added_as_float32(dtype, device):
    x = flow.ones(2, 4096, dtype=dtype, device=device)
    assert ((x @ x.T).tolist(), x[0].dot(x[1]).item()) == ([[4096] * 2] * 2, 4096)


def test_complex_numbers_that_are_aligned_only_as_their_parts(device):
    z = flow.arange(3.0, device=device)[1:].view(flow.complex64)
    assert z.dot(z).item() == (1 + 2j) ** 2


def test_a_long_dot_product_does_not_stall():
    x = flow.ones(2**25)
    assert x.dot(x).item() == 2**25


def test_a_batch_of_more_matrices_than_one_call_takes(device):
    x = flow.arange(70_000.0, device=device).view(-1, 1, 1)
    assert_same(x @ flow.full_like(x, 2), 2 * values_of(x))


@pytest.mark.parametrize(
    "call",
    [
        lambda x: x @ x,
        lambda x: x @ x[0, 0],
        lambda x: x @ x.T.double(),
        lambda x: x.bool() @ x.T.bool(),
        lambda x: x.mm(x[0]),
        lambda x: x.dot(x.T),
        lambda x: x[None].bmm(x.T.expand(2, 3, 2)),
        lambda x: x.expand(3, 2, 3) @ x.T.expand(2, 3, 2),
    ],
)
def test_refusals(call):
    with pytest.raises(RuntimeError):
        call(flow.ones(2, 3))


def test_openblas_is_loaded_at_first_use_and_works_after_a_fork():
    assert run_python("""
import os, oneflow as flow
loaded = lambda: "openblas" in open("/proc/self/maps").read()
x = flow.ones(600, 600)
print(loaded(), (x @ x)[0, 0].item(), loaded(), flush=True)
if os.fork() == 0:
    os._exit(int((x @ x).min().item() != 600))
print(os.wait()[1])
""").split() == ["False", "600.0", "True", "0"]


@pytest.mark.parametrize("dtype", ["uint8", "int16", "int32", "int64"])
@pytest.mark.parametrize("shape", [(1, 3, 8), (7, 40, 300), (4, 1, 257)], ids=str)
def test_wide_integer_products_wrap_as_numpys(device, dtype, shape):
    rng, (m, k, n), limits = np.random.default_rng(0), shape, np.iinfo(dtype)
    a, b = (rng.integers(limits.min, limits.max, size, dtype) for size in [(2, k, m), (n, k)])
    product = flow.tensor(a, device=device).transpose(1, 2) @ flow.tensor(b, device=device).T
    assert np.array_equal(product.numpy(force=True), a.swapaxes(1, 2) @ b.T)
