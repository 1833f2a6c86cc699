"""Elementwise ops, indexing and shapes give PyTorch's dtypes, shapes and values."""

import itertools
import operator

import numpy as np
import oneflow as flow
import pytest
import torch

from support import DTYPES

ERRORS = (IndexError, RuntimeError, TypeError, ValueError)


def assert_alike_where_pytorch_answers(call):
    try:
        theirs = call(torch)
    except (*ERRORS, UserWarning):
        return False
    if getattr(theirs, "dtype", None) == torch.complex32:
        return False
    ours = call(flow)
    for mine, other in zip(
        *(r if isinstance(r, tuple) else (r,) for r in (ours, theirs)), strict=True
    ):
        assert (str(mine.dtype).split(".")[1], mine.shape) == (
            str(other.dtype).split(".")[1],
            other.shape,
        )
        tolerance = 2e-2 if mine.element_size() == 2 else 1e-5
        np.testing.assert_allclose(
            np.array(mine.tolist(), complex), np.array(other.tolist(), complex), tolerance, 1e-6
        )
    return True


def operands(dtype):
    return [
        lambda m: m.tensor([1, 2, 3]).to(getattr(m, dtype)),
        lambda m: m.tensor(2).to(getattr(m, dtype)),
    ]


NUMBERS = [lambda m, n=n: n for n in (True, 3, 1.5, 2j)]
BINARY = [
    "add", "sub", "mul", "div", "floor_divide", "remainder", "fmod", "pow", "maximum", "eq", "ne",
    "lt", "ge", "bitwise_and", "bitwise_xor", "logical_or", "clamp_min", "isclose", "add_",
    "mul_", "div_", "pow_", "eq_", "logical_and_",
]  # fmt: skip
UNARY = [
    "neg", "abs", "sign", "square", "sqrt", "rsqrt", "reciprocal", "exp", "expm1", "log", "log1p",
    "sin", "cos", "tanh", "erf", "sigmoid", "relu", "floor", "ceil", "round", "isnan", "isinf",
    "isfinite", "bitwise_not", "logical_not", "conj", "argsort", "nonzero",
]  # fmt: skip


def everyday_dtypes(op):
    """Those for which PyTorch must answer, so that the comparison is really made."""
    integers, floats = ["int32", "int64"], ["float16", "float32", "float64"]
    if op.startswith("bitwise"):
        return integers
    return floats if op.endswith("_") else integers + floats


@pytest.mark.parametrize("op", BINARY)
def test_promotion(op):
    everyday = everyday_dtypes(op)
    for first, second in itertools.product(DTYPES, [*DTYPES, None]):
        pairs = itertools.product(operands(first), operands(second) if second else NUMBERS)
        answers = [
            assert_alike_where_pytorch_answers(lambda m, a=a, b=b: getattr(a(m), op)(b(m)))
            for a, b in pairs
        ]
        # The first pair has equal shapes. A call that PyTorch always refused would compare nothing.
        if first in everyday and (second == first or second in everyday and op != "isclose"):
            assert answers[0], f"PyTorch refuses {op} of {first} and {second}"


@pytest.mark.parametrize("op", UNARY)
def test_unary_ops(op):
    for dtype in DTYPES:
        answers = [
            assert_alike_where_pytorch_answers(lambda m, a=a: getattr(a(m), op)())
            for a in operands(dtype)
        ]
        assert all(answers) or dtype not in everyday_dtypes(op), f"PyTorch refuses {op} of {dtype}"


CALLS = [
    lambda m, x: x[1, :, [0, 2]],
    lambda m, x: x[[1, 0], :, [0, 2]],
    lambda m, x: x[[1, 0], None, [0, 2]],
    lambda m, x: x[:, [1, 0], ..., [0, 2]],
    lambda m, x: x[:, m.tensor(1), [0, 2]],
    lambda m, x: x[0, True, 1],
    lambda m, x: x[..., x[0] > 5],
    lambda m, x: x[x[:, 0, 0] > 5, :, 1],
    lambda m, x: x[m.tensor([[0], [1]]), m.tensor([0, 2], dtype=m.int32)],
    lambda m, x: x.chunk(3, 2),
    lambda m, x: x[:0].chunk(3),
    lambda m, x: x[:0].split(2),
    lambda m, x: x[0, 0, 0].flatten(),
    lambda m, x: x[0, 0, 0].repeat(2),
    lambda m, x: x.flatten(1),
    lambda m, x: x.gather(0, m.zeros(0, dtype=m.int64)),
    lambda m, x: x.flatten().bincount(x.flatten().half()),
    lambda m, x: x.flatten().bincount(x.flatten().float()),
    lambda m, x: x.masked_fill(x[0, 0] > 1, 2.5),
    lambda m, x: x.clamp(2.5, 7),
    lambda m, x: x.bool().clamp(0, 1),
    lambda m, x: m.where(x > 3, 1, 0.5),
    lambda m, x: m.where(x > 3, x.half(), m.tensor(0.5).double()),
    lambda m, x: m.where(x[0, 0, 1]  > 0),
    lambda m, x: m.linspace(0, 10, 4, dtype=m.int32),
    lambda m, x: m.add(2, 3),
    lambda m, x: 2 ** x.float(),
    lambda m, x: x.add(x, alpha=True - 3),
    lambda m, x: x.bool().add(x > 3, alpha=2),
]  # fmt: skip


@pytest.mark.parametrize("call", CALLS)
def test_where_the_rules_are_subtle(call):
    assert assert_alike_where_pytorch_answers(lambda m: call(m, m.arange(24).reshape(2, 3, 4)))


MISTAKES = [
    lambda m, x: x[2],
    lambda m, x: x[[2]],
    lambda m, x: x[x[0] > 0],
    lambda m, x: x[x.float()],
    lambda m, x: x // 0,
    lambda m, x: x.add_(0.5),
    lambda m, x: x + x.T,
    lambda m, x: x @ x,
    lambda m, x: x.gather(2, x),
    lambda m, x: x.gather(0, x.float()),
    lambda m, x: x.index_select(0, x),
    lambda m, x: x.topk(9),
    lambda m, x: x.unbind(5),
    lambda m, x: x.select(0, 2),
    lambda m, x: m.cat([]),
    lambda m, x: m.cat([x, 1]),
    lambda m, x: operator.setitem(x, [0], m.ones(3)),
    lambda m, x: operator.setitem(x, 0, m.ones(2)),
]


@pytest.mark.parametrize("call", MISTAKES)
def test_mistakes_raise_the_same_class(call):
    theirs = pytest.raises(ERRORS, call, torch, torch.arange(6).reshape(2, 3))
    with pytest.raises(next(error for error in ERRORS if theirs.errisinstance(error))):
        call(flow, flow.arange(6).reshape(2, 3))
