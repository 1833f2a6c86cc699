"""The same calls on PyTorch must give the same results, or the same class of exception."""

import itertools
import math

import numpy as np
import oneflow as flow
import pytest
import torch

from support import DTYPES, FLOATS, ORDERED, random_values

NAN, INF = math.nan, math.inf


def outcome(call, library):
    try:
        result = call(library)
    except (IndexError, RuntimeError, TypeError, ValueError) as error:
        return next(
            c for c in (IndexError, RuntimeError, TypeError, ValueError) if isinstance(error, c)
        )
    tensors = result if isinstance(result, tuple) else (result,)
    return [(str(t.dtype).split(".")[1], tuple(t.shape), repr(t.tolist())) for t in tensors]


def assert_alike(call):
    assert outcome(call, flow) == outcome(call, torch)


@pytest.mark.parametrize("op", ["sum", "amax", "amin", "max", "min"])
@pytest.mark.parametrize("dtype", DTYPES)
@pytest.mark.parametrize("shape", [(), (0,), (5,), (0, 3), (3, 1, 4)])
def test_reductions(op, dtype, shape):
    values = np.random.default_rng(0).integers(0, 4, shape)
    dims = [-4, -1, 0, 1, 3] + ([] if op in ("max", "min") else [(0, -1), (1, 1), ()])
    for arguments in [(), *itertools.product(dims, (False, True))]:
        if dtype not in ORDERED and op != "sum" and (values.size == 0 or arguments):
            continue  # With two mistakes in a call, either may be reported.
        assert_alike(lambda m, a=arguments: getattr(m.tensor(values).to(getattr(m, dtype)), op)(*a))


@pytest.mark.parametrize("op", ["sum", "amax", "amin", "max", "min"])
def test_special_values(op):
    rows = list(itertools.product([NAN, INF, -INF, 1.0], repeat=3))
    assert_alike(lambda m: getattr(m.tensor(rows), op)(1))


@pytest.mark.parametrize("a, b", list(itertools.product(ORDERED, repeat=2)))
def test_promotion(a, b):
    for first, second in itertools.product(([0, 1], 1), repeat=2):
        assert_alike(
            lambda m, x=first, y=second: m.max(
                m.tensor(x, dtype=getattr(m, a)), m.tensor(y, dtype=getattr(m, b))
            )
        )


@pytest.mark.parametrize(
    "code",
    [
        "m.arange(0.5, 3.2, 0.7)",
        "m.arange(5, 0, -2, dtype=m.half)",
        "m.arange(0, 1, 0)",
        "m.arange(3, 1)",
        "m.full((2,), 1e40)",
        "m.tensor([1e40])",
        "m.tensor([[1], [2, 3]])",
        "m.tensor([1, [2]])",
        "m.tensor(2**70)",
        "m.tensor([np.float16(1), 2.0])",
        "m.tensor([np.int8(1), 2])",
        "m.tensor([1.9, -1.9], dtype=m.int8)",
        "m.zeros(2, -1)",
        "m.zeros(2.0)",
        "m.ones(2, 1, 3).squeeze([])",
        "m.ones(2, 1).squeeze(0)",
        "m.ones(()).squeeze(0)",
        "m.ones(()).transpose(0, -1)",
        "m.ones(()).permute([])",
        "m.ones(2).expand(3, -1)",
        "m.ones(1).expand(0)",
        "m.ones(2).expand(3)",
        "m.ones(2, 3).T.view(6)",
        "m.ones(0, 3).view(3, 0, 7)",
        "m.ones(2, 4).view(m.double)",
        "m.ones(2, 3).view(m.double)",
        "m.ones(3).sum(True)",
        "m.ones(3).sum(0.0)",
        "m.ones(3).sum(2**40)",
        "m.tensor([0.6, 0.6]).sum(dtype=m.int32)",
        "m.tensor([1, -1]).sum(dtype=m.bool)",
        "m.arange(4).narrow(0, -1, 2)",
    ],
)
def test_calls(code):
    assert_alike(lambda m: eval(code, {"m": m, "np": np}))


@pytest.mark.parametrize("dtype", DTYPES)
@pytest.mark.parametrize(
    "shape", [(), (0,), (2, 0), (3,), (40,), (2, 3, 2), (1001,), (11, 10, 10), (3, 400)]
)
def test_repr(dtype, shape):
    for seed, scale in enumerate([1, 1, 1, 100, 1e-6, 1e9]):
        values = random_values(np.random.default_rng(seed), shape, dtype, special=seed < 2)
        ours = flow.tensor(
            values if dtype not in ("float32", "float64") else values * values.dtype.type(scale)
        )
        theirs = repr(torch.from_dlpack(ours))
        # The longer name of our package moves a suffix to the next line a little sooner.
        assert repr(ours).replace("oneflow.", "torch.").replace(
            "\n       dtype", " dtype"
        ) == theirs.replace("\n       dtype", " dtype")


@pytest.mark.parametrize("dtype", DTYPES)
def test_dlpack_shares_memory_both_ways(dtype):
    theirs = torch.zeros(3, 4, dtype=getattr(torch, dtype)).T
    ours = flow.from_dlpack(theirs)
    back = torch.from_dlpack(ours)
    ours.fill_(1)
    assert (back.data_ptr(), back.stride(), back.dtype) == (
        theirs.data_ptr(),
        theirs.stride(),
        theirs.dtype,
    )
    assert theirs.tolist() == ours.tolist() == [[1] * 3] * 4


def test_pytorch_survives_negative_strides():
    assert torch.from_dlpack(flow.from_numpy(np.arange(3)[::-1])).tolist() == [2, 1, 0]
    assert torch.from_dlpack(flow.from_numpy(np.arange(3)[::-1][:1])).tolist() == [2]


@pytest.mark.parametrize("dtype", ["int8", "int16", *FLOATS, "complex64"])
def test_limits_print_alike(dtype):
    kind = "iinfo" if "int" in dtype else "finfo"
    assert len({repr(getattr(m, kind)(getattr(m, dtype))) for m in (flow, torch)}) == 1
