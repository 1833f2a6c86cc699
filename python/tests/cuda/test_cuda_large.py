"""The CUDA kernels that only large inputs, or particular sizes, reach."""

import numpy as np
import oneflow as flow
import pytest

from support import assert_same, needs_cuda, numpy_dtype

pytestmark = needs_cuda


def small_integers(*shape):
    return np.random.default_rng(0).integers(0, 8, shape, np.int8)


def on_gpu(array, dtype=None, offset=0):
    tensor = flow.from_numpy(array).to("cuda", dtype and getattr(flow, dtype))
    return tensor.new_empty(array.size + offset)[offset:].view(array.shape).copy_(tensor)


@pytest.mark.parametrize(
    "op, dtype, shape, dim",
    [
        ("sum", "float32", (8195, 1028), 0), ("sum", "bfloat16", (17, 500_000), 0),
        ("sum", "uint8", (700_001, 12), 0), ("amax", "float16", (3, 2001, 1400), 1),
        ("any", "bool", (2049, 4096), 0),
    ],
)  # fmt: skip
def test_wide_columns(op, dtype, shape, dim):
    array = small_integers(*shape)
    if op != "sum":  # Most columns then have no 1.
        array = np.random.default_rng(0).random(shape, np.float32) < 5e-4
    expected = getattr(np, op)(array.astype(np.float64), dim)
    found = getattr(flow, op)(on_gpu(array, dtype), dim)
    np.testing.assert_array_equal(found.double().cpu(), expected)


def test_wide_columns_give_the_same_bits_at_any_address_and_do_not_overflow_early():
    array = np.random.default_rng(0).standard_normal((4099, 2052), np.float32)
    array[:4, 5] = [3e38, 3e38, -3e38, -2e38]
    aligned, shifted = (on_gpu(array, offset=offset).sum(0) for offset in (0, 1))
    assert flow.equal(aligned, shifted)
    np.testing.assert_allclose(aligned.cpu(), array.sum(0, np.float64), rtol=1e-6, atol=1e-4)


@pytest.mark.parametrize("dtype", ["float32", "float16", "bfloat16", "int16", "uint8"])
def test_elementwise_ops_on_whole_quads(dtype):
    array = small_integers(5, 7, 132)
    x = on_gpu(array, dtype)
    for part in (np.s_[...], np.s_[0, 0], np.s_[:, :, :1], np.s_[:1, :, 4:5], np.s_[:, 2:3]):
        assert_same(x * x[part] + 3, (array * array[part] + 3).astype(numpy_dtype(dtype)))
    assert_same(x * (x > 2), (array * (array > 2)).astype(numpy_dtype(dtype)))


def test_the_elements_after_the_last_whole_quad():
    array = small_integers(2**20 + 3)
    assert_same(on_gpu(array).add_(1), array + 1)


@pytest.mark.parametrize("length", [129, 1000, 4096, 4097])
def test_a_sort_in_shared_memory_is_stable(length):
    array = small_integers(3, length).astype(np.int32) - 3
    array[0, :2] = np.iinfo(np.int32).max
    assert_same(on_gpu(array).argsort(dim=1, stable=True), array.argsort(1, kind="stable"))


@pytest.mark.parametrize("size", [1, 1024, 1025, 70_001])
def test_nonzero_and_counts_across_chunks(size):
    array = small_integers(size).astype(np.int64)
    assert_same(on_gpu(array).nonzero()[:, 0], np.flatnonzero(array))
    for scale in (1, 585, 586):
        assert_same(on_gpu(array * scale).bincount(), np.bincount(array * scale))


@pytest.mark.parametrize("shape, dim", [((3, 8193), 1), ((1_100_000,), 0), ((3000, 5), 0)])
def test_a_scan_in_segments(shape, dim):
    array = small_integers(*shape)
    assert_same(on_gpu(array, "float32").cumsum(dim), array.cumsum(dim).astype(np.float32))


def test_a_running_product_overflows_only_where_one_in_order_would():
    assert flow.arange(1000.0, device="cuda").cumprod(0).tolist() == [0] * 1000
    factors = np.ones((40, 3))
    factors[[0, 20, 21], 1] = 1e-300, 1e200, 1e200
    expected = factors.cumprod(0)
    assert_same(on_gpu(factors).cumprod(0), expected)
    assert_same(on_gpu(factors.T.copy()).cumprod(1), expected.T)


def test_a_running_sum_of_positive_terms_never_falls():
    terms = np.zeros(20)
    terms[[0, 8, 12]] = 1, 1.3e-16, 1.3e-16
    assert (np.diff(on_gpu(terms).cumsum(0).cpu().numpy()) >= 0).all()
