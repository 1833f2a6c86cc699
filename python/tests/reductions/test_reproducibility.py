"""The same bits for any thread count, any address and any batch."""

import numpy as np
import oneflow as flow
import pytest

from ranks import clean_environment
from support import needs_emulator, run_python, values_of

OPS = {
    **{
        name: getattr(flow, name)
        for name in ("sum", "nanmean", "prod", "var", "logsumexp", "softmax")
    },
    "norm": lambda x, dim: x.norm(2, dim),
    "any norm": lambda x, dim: x.norm(1.5, dim),
    "cumsum": lambda x, dim: x.cumsum(dim if isinstance(dim, int) else 0),
}


def bits(tensor):
    return values_of(tensor).tobytes()


def floats(shape, dtype):
    """Near 1, so that a product stays in range."""
    return (1 + np.random.default_rng(0).standard_normal(shape) / 256).astype(dtype)


@pytest.mark.parametrize("op", OPS)
@pytest.mark.parametrize("dtype", ["float32", "float64"])
@pytest.mark.parametrize(
    "shape, dim",
    [
        ((1_500_001,), 0),
        ((5, 300_000), 1),
        ((1500, 1000), 0),
        ((400_000, 3), 0),
        ((70, 5, 4096), (0, 2)),
        ((100_000, 3, 4), (0, 2)),
    ],
)
def test_any_thread_count(op, dtype, shape, dim, restore_threads):
    x = flow.from_numpy(floats(shape, dtype))
    results = set()
    for threads in (1, 2, 3, 7, 16):
        flow.set_num_threads(threads)
        results.add(bits(OPS[op](x, dim)))
    assert len(results) == 1


@pytest.mark.parametrize("op", OPS)
@pytest.mark.parametrize("dtype", ["float32", "float64"])
@pytest.mark.parametrize("dim", [0, 1, (0, 1)])
def test_any_address(op, dtype, dim, device, simd_target):
    values = floats(70 * 300, dtype)
    results = set()
    for offset in (0, 1, 2, 3, 5, 8):
        padded = flow.tensor(np.concatenate([values[:offset], values]), device=device)
        results.add(bits(OPS[op](padded.narrow(0, offset, values.size).view(70, 300), dim)))
    assert len(results) == 1


@pytest.mark.parametrize("op", OPS)
@pytest.mark.parametrize("dtype", ["float32", "float64"])
@pytest.mark.parametrize("length", [1, 2, 3, 4, 8, 13, 16, 64, 100, 256, 600, 5000, 20_000])
def test_a_row_alone_or_in_any_batch(op, dtype, length, device, simd_target):
    batch = flow.tensor(floats((19, length), dtype), device=device)
    together = OPS[op](batch, -1)
    for row in (0, 7, 18):
        assert bits(OPS[op](batch.narrow(0, row, 1).clone().view(-1), -1)) == bits(
            together.narrow(0, row, 1)
        )
    wider = flow.tensor(np.pad(values_of(batch), [(0, 0), (1, 2)]), device=device)
    assert bits(OPS[op](wider.narrow(1, 1, length), -1)) == bits(together)


@needs_emulator
def test_a_softmax_on_a_gpu_with_less_shared_memory():
    code = """
import hashlib, oneflow as flow
x = flow.arange(40_000, device="cuda").sin().view(2, -1)
print(hashlib.sha256(x.softmax(1).numpy(force=True)).hexdigest())
"""
    smaller = clean_environment(ONEFLOW_EMULATED_SHARED_BYTES=64 << 10)
    assert run_python(code, env=smaller) == run_python(code)


@pytest.mark.parametrize("dtype", ["float32", "float64", "complex128"])
@pytest.mark.parametrize("shape, bins", [((70_001,), 3), ((3000, 5), 2), ((5000,), 100)])
def test_sums_into_few_bins(shape, bins, dtype, device):
    rng = np.random.default_rng(0)
    values, index = rng.standard_normal(shape).astype(dtype), rng.integers(bins, size=shape[0])
    exact = np.ones((bins, *shape[1:]), np.clongdouble if "complex" in dtype else np.longdouble)
    np.add.at(exact, index, values)
    source, where = flow.tensor(values, device=device), flow.tensor(index, device=device)
    first, second = (source.new_ones(exact.shape).index_add(0, where, source) for _ in range(2))
    assert bits(first) == bits(second)
    np.testing.assert_allclose(values_of(first), exact, rtol=np.finfo(dtype).eps, atol=1e-11)
