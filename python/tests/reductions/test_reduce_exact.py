"""flow.exact_reductions() on one process, against exact arithmetic."""

import math
import statistics
import threading
from fractions import Fraction

import numpy as np
import oneflow as flow
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from exact import KINDS, assert_same_bits, exact, hard_rows, rounded
from ranks import clean_environment
from support import FLOATS, as_rows, numpy_dtype, reductions, run_python, values_of

OPS = ["sum", "mean", "nansum", "nanmean"]
# A float64 sum loses the middle term.
CANCELLING = [2.0**100, 1, 2.0**-100, -(2.0**100), -1]


def test_the_reference_rounds_as_ieee_754_does():
    for dtype in ("float16", "float32"):
        exponents = np.random.default_rng(0).uniform(-160, 140, 500)
        with np.errstate(over="ignore"):
            for x in [*(2**exponents), 1 + 2.0**-11, 1 + 3 * 2.0**-24, 65520.0]:
                assert rounded(Fraction(-x), np.dtype(dtype)) == np.float64(-x).astype(dtype)
    assert rounded(Fraction(1, 3), np.dtype("float64")) == 1 / 3


@pytest.mark.parametrize("dtype", FLOATS)
@pytest.mark.parametrize("kind", KINDS)
@flow.exact_reductions()
def test_hard_inputs(kind, dtype, device, simd_target):
    rng = np.random.default_rng(0)
    for shape in [(40, 1), (100, 2), (100, 3), (50, 4), (300, 7), (20, 64), (2, 1500)]:
        rows = hard_rows(rng, kind, shape, dtype)
        by_rows, by_columns = (flow.tensor(a.copy(), device=device) for a in (rows, rows.T))
        for op in OPS:
            expected = exact(op, rows)
            assert_same_bits(values_of(getattr(by_rows, op)(1)), expected)
            assert_same_bits(values_of(getattr(by_columns, op)(0)), expected)


@settings(max_examples=60)
@given(data=st.data(), op=st.sampled_from(OPS))
def test_any_layout(data, op, device):
    array, x, dims = data.draw(reductions(FLOATS, device, min_size=0))
    with flow.exact_reductions():
        assert_same_bits(values_of(getattr(x, op)(dims)), exact(op, as_rows(array, dims)))


@pytest.mark.parametrize("dtype", ["float32", "float64"])
@pytest.mark.parametrize("dims", [(0, 2), (1, 3), (0, 1, 3), (0, 1, 2, 3)])
@flow.exact_reductions()
def test_undecided_results_in_a_strided_view(dims, dtype, device):
    shape = (6, 5, 7, 10)
    kept = [d for d in range(4) if d not in dims]
    count = math.prod(shape[d] for d in dims)
    rows = hard_rows(np.random.default_rng(1), "ties", (math.prod(shape) // count, count), dtype)
    array = rows.reshape([shape[d] for d in [*kept, *dims]]).transpose(np.argsort([*kept, *dims]))
    x = flow.tensor(array[::-1, ..., ::-1].repeat(2, 2), device=device)[::-1, :, ::2, ::-1]
    assert_same_bits(values_of(x.mean(dims)), exact("mean", as_rows(array, dims)))


@pytest.mark.parametrize("shape", [(1, 200_001), (9000, 5), (300, 700)])
@flow.exact_reductions()
def test_undecided_results_with_any_thread_count(shape, restore_threads):
    rows = hard_rows(np.random.default_rng(2), "ties", shape, "float32")
    expected = exact("sum", rows)
    for threads in (1, 2, 5):
        flow.set_num_threads(threads)
        assert_same_bits(flow.from_numpy(rows).sum(1).numpy(), expected)
        assert_same_bits(flow.from_numpy(rows.T.copy()).sum(0).numpy(), expected)


@flow.exact_reductions()
def test_the_elements_are_first_converted_to_the_dtype(device):
    x = flow.tensor(CANCELLING, device=device)
    assert x.sum(dtype=flow.float64).item() == 2.0**-100
    integers = flow.tensor([2**24 + 1, 1, 1], device=device)
    assert integers.sum(dtype=flow.float32).item() == 2**24 + 2
    assert integers.sum().item() == 2**24 + 3


def statistics_of(x, dim):
    return [*flow.var_mean(x, dim), x.std(dim, correction=0), x.norm(1, dim), x.norm(2, dim)]


@pytest.mark.parametrize("dtype", FLOATS)
@pytest.mark.parametrize("kind", ["normal", "any bits", "not finite"])
@flow.exact_reductions()
def test_statistics_do_not_depend_on_the_order_or_the_device(kind, dtype, device, simd_target):
    rng = np.random.default_rng(3)
    rows = hard_rows(rng, kind, (9, 300), dtype)
    shuffled = flow.tensor(rng.permuted(rows, axis=1).T.copy(), device=device)
    pairs = zip(statistics_of(shuffled, 0), statistics_of(flow.tensor(rows), 1), strict=True)
    for first, second in pairs:
        assert_same_bits(values_of(first), values_of(second))


@pytest.mark.parametrize(
    "dtype, center, spread",
    [
        ("float16", 100, 1),
        ("bfloat16", 0, 1e18),
        ("float32", 1e7, 1),
        ("float32", 0, 1e-18),
        ("float64", 1e15, 1),
        ("float64", 0, 1e153),
        ("float64", 0, 1e-150),
    ],
)
@flow.exact_reductions()
def test_statistics_are_accurate(dtype, center, spread, device):
    array = np.random.default_rng(4).normal(center, spread, 500).astype(numpy_dtype(dtype))
    values = array.astype(float).tolist()
    expected = [
        statistics.variance(values),
        statistics.mean(values),
        statistics.pstdev(values),
        math.fsum(map(abs, values)),
        math.hypot(*values),
    ]
    x = flow.tensor(array, device=device)
    actual = [result.item() for result in statistics_of(x, 0)]
    np.testing.assert_allclose(actual, expected, rtol=2 * flow.finfo(x.dtype).eps)


@flow.exact_reductions()
def test_statistics_at_the_edges(device):
    huge = flow.tensor([3e300, -4e300], dtype=flow.float64, device=device)
    assert huge.norm().item() == pytest.approx(5e300, rel=1e-15)
    assert huge.std(correction=0).item() == pytest.approx(3.5e300, rel=1e-15)
    assert huge.var().item() == math.inf
    assert (huge * 0).var().item() == 0
    assert math.isnan(flow.tensor(2.0, device=device).var().item())
    assert flow.ones(0, 3, device=device).norm(2, 0).tolist() == [0, 0, 0]
    assert flow.ones(2, 3, device=device).var(1, keepdim=True).shape == (2, 1)


def test_gradients_are_the_usual_ones(x):
    with flow.exact_reductions():
        (x.sum() + x.mean() * 3 + x.var() + x.norm(1)).backward()
    assert x.grad.tolist() == [2, 3, 4]


def test_the_mode_nests_and_belongs_to_one_thread():
    seen = []
    with pytest.raises(IndexError), flow.exact_reductions():
        with flow.exact_reductions(False):
            seen.append(flow.is_exact_reductions_enabled())
        seen.append(flow.is_exact_reductions_enabled())
        thread = threading.Thread(target=lambda: seen.append(flow.is_exact_reductions_enabled()))
        thread.start()
        thread.join()
        flow.ones(2).sum(3)
    assert [*seen, flow.is_exact_reductions_enabled()] == [False, True, False, False]


def test_the_decorator_needs_no_parentheses():
    @flow.exact_reductions
    def total():
        return flow.tensor(CANCELLING).sum().item()

    assert total() == 2.0**-100


def test_the_environment_variable():
    code = f"""
import oneflow as flow
try:
    print(flow.tensor({CANCELLING}).sum().item())
except ValueError as error:
    print(error)
"""
    assert run_python(code, env=clean_environment(ONEFLOW_EXACT_REDUCTIONS=1)) == str(2.0**-100)
    assert "must be 0 or 1, but is 'always'" in run_python(
        code, env=clean_environment(ONEFLOW_EXACT_REDUCTIONS="always")
    )


def test_an_exact_sum_leaves_a_deferred_fault_for_its_block(device):
    if device == "cpu":
        pytest.skip("only a GPU defers its checks")
    x, reached = flow.tensor(CANCELLING, device=device), []
    with pytest.raises(IndexError), flow.cuda.deferred_checks(), flow.exact_reductions():
        x[flow.tensor([7], device=device)]
        reached.append(x.sum())
    assert reached[0].item() == 2.0**-100
