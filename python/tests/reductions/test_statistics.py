"""The rules, the range and the accuracy of the reductions beyond sums and extrema."""

import math

import numpy as np
import oneflow as flow
import pytest

from support import assert_near, values_of

NAN, INF = math.nan, math.inf
EVERY_OP = [
    flow.prod, flow.mean, flow.nansum, flow.nanmean, flow.argmax, flow.argmin, flow.all, flow.any,
    flow.count_nonzero, flow.var, flow.std, flow.logsumexp, flow.norm, flow.linalg.vector_norm,
    lambda x, **k: flow.aminmax(x, **k).min, lambda x, **k: flow.var_mean(x, **k)[1],
    lambda x, **k: flow.std_mean(x, **k)[0],
]  # fmt: skip


@pytest.mark.parametrize("op", EVERY_OP)
def test_every_reduction_takes_dim_in_every_form(op, device):
    x = flow.rand(2, 3, 4, device=device)
    assert op(x).shape == op(x, dim=None).shape == op(x, dim=[]).shape == ()
    assert op(x, dim=-1).shape == (2, 3)
    assert op(x, axis=(2, 0), keepdims=True).shape == (1, 3, 1)
    with pytest.raises(IndexError):
        op(x, dim=(0, 3))


def test_the_forms_of_a_correction(device):
    x = flow.tensor([[1.0, 3.0], [2.0, 6.0]], device=device)
    assert (
        x.var(1).tolist()
        == x.var(np.int64(1), True).tolist()
        == x.var(1, correction=None).tolist()
        == [2, 8]
    )
    assert x.var(1, False).tolist() == x.var(dim=1, correction=0).tolist() == [1, 4]
    assert x.var(False).item() == x.var(unbiased=False).item() == 3.5
    assert x.var(1, correction=1.5).tolist() == [4, 16]
    assert x.var(1, correction=5).tolist() == [INF, INF]
    with pytest.raises(TypeError):
        x.var(1, unbiased=True, correction=1)


@pytest.mark.parametrize(
    "op", [flow.mean, flow.nanmean, flow.var, flow.norm, lambda x: x.softmax(0)]
)
def test_integers_are_refused_where_the_result_would_be_cut(op, device):
    with pytest.raises(RuntimeError, match="floating-point.* but got int64"):
        op(flow.arange(3, device=device))


def test_no_elements(device):
    x = flow.ones(2, 0, device=device)
    results = [
        op(x, dim=1).tolist()[0]
        for op in (flow.prod, flow.all, flow.any, flow.logsumexp, flow.norm)
    ]
    assert results == [1, True, False, -INF, 0]
    assert all(math.isnan(op(x).item()) for op in (flow.mean, flow.nanmean, flow.var))
    with pytest.raises(IndexError):
        x.argmax()
    with pytest.raises(RuntimeError, match="non-zero size"):
        x.norm(INF, 1)


def test_nansum_to_an_integer_skips_nans(device):
    assert flow.tensor([4, NAN, 7], device=device).nansum(dtype=flow.int64).item() == 11


def test_halves_accumulate_wide(device):
    x = flow.tensor([512.0, 1536.0] * 5000, dtype=flow.half, device=device)
    assert [x.mean().item(), x.std(False).item(), x.norm(INF).item()] == [1024, 512, 1536]
    assert flow.ones(5000, dtype=flow.half, device=device).cumsum(0).amax().item() == 5000


@pytest.mark.parametrize("dtype, mean", [("float32", 1e4), ("float32", 1e7), ("float64", 1e12)])
@pytest.mark.parametrize(
    "shape, dim", [((200_000,), 0), ((5000, 3), 1), ((3000, 40), 0), ((40_000, 3), 0)]
)
def test_a_variance_keeps_its_digits_beside_a_large_mean(
    dtype, mean, shape, dim, device, simd_target
):
    values = (mean + np.random.default_rng(0).standard_normal(shape)).astype(dtype)
    exact = (values.astype(np.float64) - mean).var(dim, ddof=1)
    assert_near(
        flow.tensor(values, device=device).var(dim),
        exact,
        exact * (1e-6 if dtype == "float32" else 1e-12),
    )


@pytest.mark.parametrize("dtype", [flow.float32, flow.float64])
def test_a_variance_at_the_edges(dtype, device):
    assert flow.full((1001,), 0.1, dtype=dtype, device=device).var().item() == 0
    largest = flow.finfo(dtype).max / 1024
    assert flow.tensor([largest, -largest] * 40, dtype=dtype, device=device).var().item() == INF
    assert (
        flow.tensor([2.0**100, -(2.0**100)], dtype=dtype, device=device).std(False).item()
        == 2.0**100
    )


@pytest.mark.parametrize(
    "dtype, exponent",
    [
        ("float32", 120),
        ("float32", -140),
        ("float64", 1000),
        ("float64", 449),
        ("float64", -452),
        ("float64", -1060),
    ],
)
@pytest.mark.parametrize(
    "order, terms, result",
    [(2, [3, 4], 5), (3, [3, 4, 5], 6), (0.5, [1, 4], 9), (-1, [3, 6], 2), (40, [1, 7], 7)],
)
def test_a_norm_neither_overflows_nor_underflows_on_the_way(
    dtype, exponent, order, terms, result, device, simd_target
):
    x = flow.tensor(
        [math.ldexp(t, exponent) for t in terms], dtype=getattr(flow, dtype), device=device
    )
    assert math.ldexp(x.norm(order).item(), -exponent) == pytest.approx(result, rel=1e-14)


@pytest.mark.parametrize("size, correction", [(5e17, 1.999), (1e-13, -1e20), (1e17, -1e39)])
def test_a_deviation_whose_variance_is_out_of_range(size, correction, device):
    deviation = flow.tensor([size, -size], device=device).std(correction=correction).item()
    assert deviation == pytest.approx(size * (2 / (2 - correction)) ** 0.5, rel=1e-6, abs=0)


def test_a_complex_logsumexp_of_large_angles(device):
    angles = np.random.default_rng(0).uniform(-2, 2, (1023, 1)) * 2.0 ** np.arange(1023)[:, None]
    z = np.hstack([1j * angles, np.full_like(angles, -1)])
    result = flow.tensor(z, device=device).logsumexp(1).numpy(force=True)
    np.testing.assert_allclose(np.exp(result), np.exp(z).sum(1), rtol=1e-14)


@pytest.mark.parametrize("dim", [0, 1])
def test_a_complex_logsumexp(dim, device, simd_target):
    z = np.random.default_rng(0).uniform(-1, 1, (70, 600)).view(np.complex128) + 1e6j
    assert_near(
        flow.tensor(z + 900, device=device).logsumexp(dim), 900 + np.log(np.exp(z).sum(dim)), 1e-12
    )


def test_norm_options(device):
    x = flow.tensor([3j, 4], device=device)
    assert x.norm("fro").item() == flow.linalg.vector_norm(x, dtype=flow.cdouble).item() == 5
    assert (x.norm().dtype, x.norm(dtype=flow.cdouble).dtype) == (flow.float, flow.double)
    for options in ({"dtype": flow.float}, {"p": "nuc"}, {"p": "inf"}):
        with pytest.raises(RuntimeError):
            x.norm(**options)


@pytest.mark.parametrize("dtype, factor", [(flow.float32, 2.0**120), (flow.float64, 2.0**1000)])
def test_a_product_in_range_survives_factors_that_are_not(dtype, factor, device, simd_target):
    x = flow.tensor([[factor] * 500 + [3] + [1 / factor] * 500] * 9, dtype=dtype, device=device)
    assert x.prod(1).tolist() == x.T.contiguous().prod(0).tolist() == [3] * 9
    assert flow.tensor([factor, 1 / factor] * 5000, dtype=dtype, device=device).prod().item() == 1


@pytest.mark.parametrize("length", [2, 19, 700])
@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_a_product_of_two_special_factors(dtype, length, device, simd_target):
    limits = np.finfo(dtype)
    sizes = [0, limits.smallest_subnormal, 1, limits.max, INF]
    factors = [NAN, *sizes, *(-float(size) for size in sizes)]
    array = np.ones((len(factors) ** 2, length), dtype)
    array[:, [0, -1]] = [(a, b) for a in factors for b in factors]
    with np.errstate(all="ignore"):
        exact = array[:, 0] * array[:, -1]
    x = flow.tensor(array, device=device)
    for product in map(values_of, (x.prod(1), x.T.contiguous().prod(0))):
        np.testing.assert_array_equal(product, exact)
        assert (np.signbit(product) == np.signbit(exact))[~np.isnan(exact)].all()


@pytest.mark.parametrize("dtype, lowest", [("float32", -87), ("float64", -708)])
def test_softmax_is_accurate_over_the_whole_range(dtype, lowest, device, simd_target):
    gaps = np.linspace(lowest, 0, 20_001).astype(dtype)
    shares = flow.tensor(np.stack([gaps, gaps * 0]), device=device).softmax(0)
    terms = np.exp(gaps.astype(np.longdouble))
    np.testing.assert_allclose(
        values_of(shares)[0], terms / (1 + terms), rtol=3 * np.finfo(dtype).eps
    )


@pytest.mark.parametrize("length", [200, 5000, 70_000])
def test_any_and_all_find_one_element_anywhere(length, device, simd_target):
    rows = np.zeros((40, length), bool)
    rows[np.arange(39), np.linspace(0, length - 1, 39).astype(int)] = True
    assert flow.tensor(rows, device=device).any(1).tolist() == [True] * 39 + [False]
    assert flow.tensor(~rows, device=device).all(1).tolist() == [False] * 39 + [True]


@pytest.mark.parametrize(
    "shape, dim", [((600_000,), 0), ((20_000, 3), 0), ((3, 9000), 1), ((3, 70_000), 0)]
)
def test_long_scans(shape, dim, device):
    values = np.random.default_rng(0).integers(-100, 100, shape, np.int8)
    np.testing.assert_array_equal(
        values_of(flow.tensor(values, device=device).cumsum(dim)), values.cumsum(dim)
    )


def test_two_to_the_25_rows_of_ones(device):
    assert flow.ones(2**25, 2, device=device).sum(0).tolist() == [2**25] * 2


def test_past_two_to_the_32_elements(device):
    if flow._C._cuda_is_emulated():
        pytest.skip("an emulated device is too small")
    array = np.zeros(2**32 + 9, np.uint8)  # Its pages are not touched, so it takes no memory.
    array[[5, 2**32 + 3]] = [1, 2]
    x = flow.from_numpy(array).to(device)
    assert [x.argmax().item(), x.sum().item(), x.count_nonzero().item()] == [2**32 + 3, 3, 2]
    assert x.view(5, -1).argmax(1).tolist() == [5, 0, 0, 0, (2**32 + 3) % (array.size // 5)]
    assert x.view(-1, 5).argmax(0).tolist() == [1, 0, 0, 0, (2**32 + 3) // 5]
