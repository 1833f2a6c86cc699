"""The layers' kernels at sizes that need several chunks or blocks, against NumPy."""

import numpy as np
import oneflow as flow
import oneflow.nn.functional as F
import pytest
from numpy.lib.stride_tricks import sliding_window_view

from support import run_python


def normal(seed, *shape):
    return np.random.default_rng(seed).normal(size=shape)


def assert_close(tensor, expected, tolerance=1e-10):
    scale = tolerance * np.abs(expected).max()
    np.testing.assert_allclose(tensor.double().numpy(force=True), expected, rtol=0, atol=scale)


@pytest.mark.parametrize("dtype", [flow.float32, flow.float16, flow.bfloat16], ids=str)
@pytest.mark.parametrize("rows", [1, 2, 3, 5, 8, 9, 21])
def test_few_rows_times_either_layout(rows, dtype, simd_target, device):
    """Small whole numbers make every sum exact."""
    rng = np.random.default_rng(rows)
    for depth, columns in [(16, 16), (77, 531 if device == "cpu" else 19)]:
        a, b = rng.integers(-1, 2, (2, rows, depth)), rng.integers(-2, 3, (2, depth, columns))
        x, y = (flow.tensor(each, device=device).to(dtype) for each in (a, b))
        for layout in (y, y.mT.contiguous().mT):
            assert (x @ layout).tolist() == (a @ b).tolist()


@pytest.mark.parametrize(
    "images, filters, stride, groups",
    [
        ((3, 4, 7, 6), (6, 2, 3, 2), 2, 2),
        ((2, 3, 5, 140), (3, 1, 3, 3), 1, 3),  # Depthwise.
        ((2, 3, 50, 50), (2, 3, 1, 1), 1, 1),
        ((5, 2, 30, 30), (2, 2, 3, 3), 1, 1),  # Chunks of images,
        ((1, 2, 330, 320), (1, 2, 5, 5), 1, 1),  # of rows,
        ((1, 2, 1, 150_000), (1, 2, 1, 15), 1, 1),  # and of columns.
    ],
)
def test_a_convolution_and_its_gradients(images, filters, stride, groups, device):
    if device != "cpu" and np.prod(images) > 20_000:
        pytest.skip("a GPU's chunks are larger")
    a, b, padding = normal(0, *images), normal(1, *filters), [size // 2 for size in filters[2:]]

    def reference(a, b):
        padded = np.pad(a, [(0, 0), (0, 0), *((each, each) for each in padding)])
        windows = sliding_window_view(padded, filters[2:], (2, 3))[:, :, ::stride, ::stride]
        parts = zip(np.split(windows, groups, 1), np.split(b, groups), strict=True)
        return np.concatenate([np.einsum("ncyxij,fcij->nfyx", *each) for each in parts], 1)

    x, w = (flow.tensor(each, device=device, requires_grad=True) for each in (a, b))
    y = F.conv2d(x, w, None, stride, padding, groups=groups)
    assert_close(y, reference(a, b))
    upstream, da, db = normal(2, *y.shape), normal(3, *images), normal(4, *filters)
    y.backward(flow.tensor(upstream, device=device))
    # A convolution is linear in each tensor.
    for grad, direction, moved in (x.grad, da, reference(da, b)), (w.grad, db, reference(a, db)):
        assert np.vdot(grad.numpy(force=True), direction) == pytest.approx(np.vdot(upstream, moved))


@pytest.mark.parametrize("form", ["causal", "mask", "grouped"])
def test_attention_in_blocks_is_attention_at_once(form, device):
    length, keys = (300, 2100) if device == "cpu" else (9, 12)
    q, k, v = normal(0, 2, 4, length, 3), *normal(1, 2, 2, 2 if form == "grouped" else 4, keys, 3)
    seen = np.tri(length, keys, dtype=bool) if form == "causal" else normal(2, length, keys) > -1
    scores = q @ k.repeat(4 // k.shape[1], 1).swapaxes(2, 3) / np.sqrt(3)
    weights = np.exp(scores) * seen
    tensors = [flow.tensor(each, device=device, requires_grad=True) for each in (q, k, v)]
    mask = None if form == "causal" else flow.tensor(seen, device=device)
    y = F.scaled_dot_product_attention(*tensors, mask, is_causal=mask is None, enable_gqa=True)
    assert_close(y, weights / weights.sum(3, keepdims=True) @ v.repeat(4 // k.shape[1], 1))
    # The gradient that has a graph takes all the weights at once, and finite differences check it.
    at_once = flow.autograd.grad(y, tensors, y.detach(), create_graph=True)
    for blocked, whole in zip(flow.autograd.grad(y, tensors, y.detach()), at_once, strict=True):
        assert_close(blocked, whole.numpy(force=True))


@pytest.mark.parametrize(
    "call",
    [
        "F.scaled_dot_product_attention(*[leaf(1, 8192, 8)] * 3, is_causal=True)",
        "F.conv2d(leaf(1, 2, 512, 512), leaf(1, 2, 15, 15))",
    ],
)
def test_scratch_memory_is_bounded(call, device):
    """All the weights would take 256 MiB, and all the patches 425 MiB."""
    if device != "cpu":
        pytest.skip("it measures the host's memory")
    growth = run_python(f"""
import re, oneflow as flow, oneflow.nn.functional as F
peak = lambda: int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]) >> 10
leaf = lambda *shape: flow.randn(shape, requires_grad=True)
flow.set_num_threads(2)
before = peak()
{call}.sum().backward()
print(peak() - before)
""")
    assert int(growth) < 100


@pytest.mark.parametrize("shape", [(40, 3), (5, 3, 7), (4, 3, 130)])
def test_batch_norm_keeps_its_digits_beside_a_large_mean(shape, device):
    a = (normal(0, *shape) + 1e5).astype(np.float32).astype(np.float64)
    dims = (0, *range(2, len(shape)))
    mean, var = flow.zeros(3, device=device), flow.zeros(3, device=device)
    y = F.batch_norm(
        flow.tensor(a, device=device).float(), mean, var, training=True, momentum=1, eps=0
    )
    assert_close(y, (a - a.mean(dims, keepdims=True)) / a.std(dims, keepdims=True), 2e-7)
    assert_close(var, a.var(dims, ddof=1), 2e-7)


@pytest.mark.parametrize("shape", [(3, 7, 10, 38), (1, 2, 6, 4), (20, 1, 4, 2)])
def test_pooling_of_any_number_of_lines(shape, device):
    a = normal(0, *shape)
    windows, x = (
        sliding_window_view(a, (2, 2), (2, 3))[:, :, ::2, ::2],
        flow.tensor(a, device=device),
    )
    assert_close(F.avg_pool2d(x, 2), windows.mean((4, 5)))
    assert_close(F.max_pool2d(x, 2), windows.max((4, 5)))
    assert_close(F.interpolate(x, scale_factor=2), a.repeat(2, 2).repeat(2, 3))


def test_layers_give_the_same_bits_on_any_number_of_threads(restore_threads):
    nn, results = flow.nn, []
    model = nn.Sequential(
        nn.Conv2d(8, 16, 3),
        nn.BatchNorm2d(16),
        nn.Conv2d(16, 16, 3, groups=16),
        nn.GroupNorm(2, 16),
        nn.AvgPool2d(2),
    )
    x = flow.randn(6, 8, 40, 40)
    for threads in (1, 3):
        flow.set_num_threads(threads)
        grads = flow.autograd.grad(model(x).sin().sum(), [*model.parameters()])
        results.append([grad.tolist() for grad in grads])
    assert results[0] == results[1]


def test_dropout_drops_its_share_and_passes_gradients_only_there(device):
    x = flow.ones(40, 50, 5, device=device, requires_grad=True)
    y = F.dropout(x, 0.2, generator=flow.Generator().manual_seed(0))
    y.sum().backward()
    assert (y == 0).double().mean().item() == pytest.approx(0.2, abs=0.02) and x.grad.equal(y)
    channels = F.dropout1d(x, 0.5)
    assert channels.unique().tolist() == [0, 2] and not channels.var(2).any()


def test_a_mask_that_rounds_to_minus_infinity_hides_its_keys(device):
    x, mask = (
        flow.ones(2, 1, device=device),
        flow.full((2,), -1e300, dtype=flow.float64, device=device),
    )
    assert F.scaled_dot_product_attention(x, x, x, mask).tolist() == [[0], [0]]


def test_a_pooling_window_must_reach_the_input():
    with pytest.raises(RuntimeError, match="does not fit"):
        F.max_pool1d(flow.ones(1, 1), 2, np.array([1]), padding=1, dilation=2)
