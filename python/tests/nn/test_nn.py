"""The values and errors of `flow.nn.functional`."""

import functools
import math

import numpy as np
import oneflow as flow
import pytest
from oneflow.nn import functional as F

from support import assert_near, assert_same

SCORES = np.random.default_rng(0).standard_normal((4, 3)) * 2
LOGS = SCORES - np.log(np.exp(SCORES).sum(1, keepdims=True))
LABELS = np.array([2, 0, 1, 2])
WEIGHT = np.array([0.5, 1.0, 3.0])
REDUCTIONS = {"mean": np.mean, "sum": np.sum, "none": np.asarray}
SLACK = 1e-12


@pytest.fixture
def t(device):
    return functools.partial(flow.tensor, device=device)


@pytest.mark.parametrize("shape", [(3,), (0, 3), (5, 3), (2, 5, 3)], ids=str)
def test_linear_maps_the_last_dimension(t, shape):
    x, bias = np.random.default_rng(1).standard_normal(shape), np.arange(4.0)
    assert_near(F.linear(t(x), t(SCORES)), x @ SCORES.T, SLACK)
    assert_near(F.linear(t(x), t(SCORES), t(bias)), x @ SCORES.T + bias, SLACK)


def test_embedding_takes_rows(t):
    assert_same(F.embedding(t([[3, 0], [3, 1]]), t(SCORES)), SCORES[[[3, 0], [3, 1]]])


def test_embedding_adds_up_gradients_except_for_the_padding(t):
    weight = t([[1.0], [2.0], [3.0]], requires_grad=True)
    F.embedding(t([0, 2, 0, 1]), weight, padding_idx=-1).sum().backward()
    assert weight.grad.tolist() == [[2], [1], [0]]


@pytest.mark.parametrize("inplace", [False, True])
def test_relu_writes_to_its_input_only_if_asked(t, inplace):
    x = t(SCORES)
    assert_same(F.relu(x, inplace=inplace), np.maximum(SCORES, 0))
    assert_same(x, np.maximum(SCORES, 0) if inplace else SCORES)


def test_gelu_weighs_by_the_normal_distribution_or_its_approximation(t):
    x = SCORES
    assert_near(F.gelu(t(x)), x * (1 + np.vectorize(math.erf)(x / 2**0.5)) / 2, SLACK)
    curve = np.tanh((2 / np.pi) ** 0.5 * (x + 0.044715 * x**3))
    assert_near(F.gelu(t(x), approximate="tanh"), x * (1 + curve) / 2, SLACK)


def test_softmax_and_its_logarithm_do_not_overflow(t):
    assert_near(F.softmax(t(SCORES + 1000), dim=1), np.exp(LOGS), SLACK)
    assert_near(F.log_softmax(t(SCORES + 1000), dim=-1), LOGS, SLACK)


def test_layer_norm_standardises_the_last_dimensions(t):
    x = SCORES
    rows = (x - x.mean(1, keepdims=True)) / np.sqrt(x.var(1, keepdims=True) + 1e-5)
    assert_near(F.layer_norm(t(x), (3,), t(WEIGHT), t(x[0])), rows * WEIGHT + x[0], SLACK)
    assert_near(F.layer_norm(t(x), (4, 3), eps=1), (x - x.mean()) / np.sqrt(x.var() + 1), SLACK)


def test_halves_do_not_overflow_on_the_way(t):
    x = t([-1000.0, 1000.0], dtype=flow.float16)
    assert_same(F.layer_norm(x, (2,)), np.float16([-1, 1]))
    labels = t([0] * 100)
    assert_same(F.cross_entropy(x.expand(100, 2), labels), np.float16(2000))


def test_one_hot_counts_the_classes_unless_told(t):
    assert_same(F.one_hot(t(LABELS)), np.eye(3, dtype=np.int64)[LABELS])
    assert_same(F.one_hot(t(1), num_classes=4), np.int64([0, 1, 0, 0]))


@pytest.mark.parametrize("reduction", REDUCTIONS)
def test_cross_entropy_is_alike_for_labels_and_their_probabilities(t, reduction):
    expected = REDUCTIONS[reduction](-LOGS[range(4), LABELS])
    for target in (LABELS, np.eye(3)[LABELS]):
        assert_near(F.cross_entropy(t(SCORES), t(target), reduction=reduction), expected, SLACK)


def test_cross_entropy_averages_by_the_weights_of_the_labels_that_count(t):
    expected = -(LOGS[1, 0] * 0.5 + LOGS[2, 1]) / 1.5
    assert_near(F.cross_entropy(t(SCORES), t(LABELS), t(WEIGHT), ignore_index=2), expected, SLACK)


def test_cross_entropy_smooths_labels_towards_the_uniform(t):
    expected = -((np.eye(3)[LABELS] * 0.7 + 0.1) * LOGS).sum(1).mean()
    assert_near(F.cross_entropy(t(SCORES), t(LABELS), label_smoothing=0.3), expected, SLACK)


def test_cross_entropy_has_its_classes_in_dimension_1(t):
    losses = F.cross_entropy(t(SCORES.T[None]), t(LABELS[None]), reduction="none")
    assert_near(losses, -LOGS[range(4), LABELS][None], SLACK)


def test_cross_entropy_of_ignored_labels_alone_is_nan_with_no_gradient(t):
    x = t([[1.0, 2.0]], requires_grad=True)
    loss = F.cross_entropy(x, t([-100]))
    loss.backward()
    assert loss.isnan() and x.grad.tolist() == [[0, 0]]


def test_cross_entropy_does_not_take_a_byte_for_the_ignored_label(t):
    loss = F.cross_entropy(t(np.zeros((1, 200))), t([256 - 100], dtype=flow.uint8))
    assert_near(loss, math.log(200), SLACK)


@pytest.mark.parametrize("reduction", REDUCTIONS)
def test_mse_loss_reduces_the_squared_errors(t, reduction):
    expected = REDUCTIONS[reduction]((SCORES - LOGS) ** 2)
    assert_near(F.mse_loss(t(SCORES), t(LOGS), reduction=reduction), expected, SLACK)


@pytest.mark.parametrize("label", [-1, 3, 2**40])
@pytest.mark.parametrize(
    "call",
    [
        lambda x, labels: F.cross_entropy(x, labels),
        lambda x, labels: F.cross_entropy(x, labels, x[0], label_smoothing=0.1),
        lambda x, labels: F.one_hot(labels, 3),
        lambda x, labels: F.embedding(labels, x.T),
    ],
)
def test_a_bad_label_is_an_index_error(t, call, label):
    with pytest.raises(IndexError, match=str(label)):
        call(t(SCORES), t([0, 1, label, 2]))


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda x: F.linear(x, x.T), RuntimeError, r"\[4, 3\] and \[3, 4\]"),
        (lambda x: F.linear(x, x, x[0]), RuntimeError, r"\[3\]"),
        (lambda x: F.linear(x, x.float()), RuntimeError, "float32"),
        (lambda x: F.gelu(x, approximate="erf"), RuntimeError, "'none' or 'tanh'"),
        (lambda x: F.layer_norm(x, (4,)), RuntimeError, "normalized_shape"),
        (lambda x: F.layer_norm(x, (3,), x), RuntimeError, "weight"),
        (lambda x: F.one_hot(x), RuntimeError, "integers"),
        (lambda x: F.cross_entropy(x, x[0].long()), ValueError, r"must have shape \[4\]"),
        (lambda x: F.cross_entropy(x, x, x[:, 0]), RuntimeError, "3 classes"),
        (lambda x: F.cross_entropy(x, x, label_smoothing=1.5), RuntimeError, r"\[0, 1\]"),
        (lambda x: F.mse_loss(x, x, reduction="max"), ValueError, "'mean', 'sum' or 'none'"),
        (lambda x: F.mse_loss(x[:, :1], x[:, 0]), ValueError, r"\[4, 1\].*\[4\]"),
    ],
)
def test_a_bad_argument_is_named(t, call, error, message):
    with pytest.raises(error, match=message):
        call(t(SCORES))


def test_float_labels_are_called_labels(device):
    with pytest.raises(ValueError, match="class labels, which must be integers"):
        F.cross_entropy(flow.ones(2, 3, device=device), flow.ones(2, device=device))


def test_a_confident_rows_loss_and_gradient_keep_their_digits(device):
    x = flow.tensor([[30.0, 0.0, -np.inf]], device=device, requires_grad=True)
    for target in ([0], [[1.0, 0.0, 0.0]]):
        loss = F.cross_entropy(x, flow.tensor(target, device=device))
        values = [loss.item(), *flow.autograd.grad(loss, x)[0][0].tolist()]
        assert values == pytest.approx(np.exp(-30) * np.array([1, -1, 1, 0]), rel=1e-6, abs=0)


@pytest.mark.parametrize("shape", [(3, 15), (40, 100), (70, 1030), (2, 9000)], ids=str)
@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_the_row_kernels_follow_their_formulas(device, shape, dtype, simd_target, restore_threads):
    """The formulas are those of a recorded backward pass, which finite differences check."""
    rng = np.random.default_rng(0)
    sizes = (shape[::-1], shape[1], shape[1])
    leaves = [flow.tensor(rng.normal(size=s).astype(dtype), device=device) for s in sizes]
    x, weight, bias = (leaf.requires_grad_() for leaf in leaves)
    labels = flow.tensor(rng.integers(0, shape[1], shape[0]), device=device)

    def gradients(**options):
        y = F.layer_norm(x.T, shape[1:], weight, bias)
        loss = F.cross_entropy(y, labels) + (y.softmax(1) * x.T.detach()).sum()
        return [g.numpy(force=True) for g in (y, *flow.autograd.grad(loss, leaves, **options))]

    fused = gradients()
    rows, factors, shifts = (each.double().numpy(force=True) for each in (x.T, weight, bias))
    standard = (rows - rows.mean(1, keepdims=True)) / np.sqrt(rows.var(1, keepdims=True) + 1e-5)
    tolerance = 1e-5 if dtype == "float32" else 1e-12
    exact = [standard * factors + shifts, *gradients(create_graph=True)[1:]]
    for actual, expected in zip(fused, exact, strict=True):
        np.testing.assert_allclose(actual, expected, tolerance, tolerance)
    flow.set_num_threads(1)
    assert all(map(np.array_equal, gradients(), fused))
