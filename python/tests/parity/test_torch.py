"""The same calls on PyTorch must give the same results, or the same class of exception."""

import itertools
import math
import warnings

import numpy as np
import oneflow as flow
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from support import DTYPES, FLOATS, ORDERED, layouts, random_values

NAN, INF = math.nan, math.inf
# Ours takes these and PyTorch's does not.
DIFFERENCES = {("argmax", "bool"), ("argmin", "bool")} | {
    (op, dtype) for op in ("nansum", "nanmean") for dtype in ("complex64", "complex128")
}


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
        is_complex = dtype not in ORDERED and (values.size == 0 or arguments)
        if op != "sum" and (is_complex or (shape == (0,) and (0, -1) in arguments)):
            continue  # With two mistakes in a call, either may be reported.
        assert_alike(lambda m, a=arguments: getattr(m.tensor(values).to(getattr(m, dtype)), op)(*a))


@pytest.mark.parametrize("op", ["sum", "amax", "amin", "max", "min"])
def test_special_values(op):
    rows = list(itertools.product([NAN, INF, -INF, 1.0], repeat=3))
    assert_alike(lambda m: getattr(m.tensor(rows), op)(1))


def assert_close(call):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)
        theirs = call(torch)
    ours = call(flow)
    for a, b in zip(*(r if isinstance(r, tuple) else (r,) for r in (ours, theirs)), strict=True):
        tolerance = 100 * torch.finfo(b.dtype).eps if b.dtype in WIDE else None
        torch.testing.assert_close(
            torch.from_dlpack(a), b, equal_nan=True, rtol=tolerance, atol=tolerance
        )


WIDE = (torch.float32, torch.float64, torch.complex64, torch.complex128)
FAMILY = {
    **{
        name: lambda m, x, d, name=name: getattr(m, name)(x, dim=d)
        for name in [
            "prod",
            "mean",
            "nansum",
            "nanmean",
            "argmax",
            "argmin",
            "aminmax",
            "all",
            "any",
            "count_nonzero",
            "var",
            "std",
            "var_mean",
            "std_mean",
            "logsumexp",
            "softmax",
            "log_softmax",
            "cumsum",
            "cumprod",
        ]
    },
    **{
        f"norm {p}": lambda m, x, d, p=p: m.linalg.vector_norm(x, p, d)
        for p in (0, 1, 2, 3, 2.5, INF, -INF, -1)
    },
}


@pytest.mark.parametrize("op", FAMILY)
@pytest.mark.parametrize("dtype", DTYPES)
@pytest.mark.parametrize("shape", [(), (0,), (5,), (0, 3), (3, 1, 4)])
def test_the_dtypes_and_edges_of_the_family(op, dtype, shape):
    values = np.random.default_rng(0).integers(0, 4, shape)
    for dim in (-4, -1, 0):

        def call(m, dim=dim):
            return FAMILY[op](m, m.tensor(values).to(getattr(m, dtype)), dim)

        with warnings.catch_warnings():
            warnings.simplefilter("ignore", UserWarning)
            ours, theirs = outcome(call, flow), outcome(call, torch)
        if isinstance(ours, list) and isinstance(theirs, list):
            assert_close(call)
        elif "softmax" in op and dtype not in FLOATS:
            assert not isinstance(ours, list)  # PyTorch lets a wrong dtype through if it is empty.
        elif (op, dtype) not in DIFFERENCES:
            # With a wrong dtype as well, either mistake may be reported.
            may_differ = dim == -4 or 0 in shape
            assert ours == theirs or (
                may_differ
                and [ours, theirs] in ([IndexError, RuntimeError], [RuntimeError, IndexError])
            )


@pytest.mark.parametrize("op", [op for op in FAMILY if "_mean" not in op])
@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_the_family_on_special_values(op, dtype):
    rows = list(itertools.product([NAN, INF, -INF, 0.0, 1.5], repeat=3))
    assert_close(lambda m: FAMILY[op](m, m.tensor(rows, dtype=getattr(m, dtype)), 1))


@pytest.mark.parametrize("op", FAMILY)
def test_the_family_on_drawn_layouts(op):
    @settings(max_examples=40)
    @given(layouts(300), st.integers(0, 4))
    def run(layout, dim):
        _, ours = layout.make("float64", "cpu")
        inputs = {flow: ours, torch: torch.from_dlpack(ours)}
        assert_close(lambda m: FAMILY[op](m, inputs[m], dim % max(ours.ndim, 1)))

    run()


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


def test_a_lazily_negated_tensor_does_not_lose_its_sign():
    with pytest.raises(BufferError, match="resolve_neg"):
        flow.tensor(torch.tensor([1 + 2j]).conj().imag)


def test_pytorch_survives_negative_strides():
    assert torch.from_dlpack(flow.from_numpy(np.arange(3)[::-1])).tolist() == [2, 1, 0]
    assert torch.from_dlpack(flow.from_numpy(np.arange(3)[::-1][:1])).tolist() == [2]


@pytest.mark.parametrize("dtype", ["int8", "int16", *FLOATS, "complex64"])
def test_limits_print_alike(dtype):
    kind = "iinfo" if "int" in dtype else "finfo"
    assert len({repr(getattr(m, kind)(getattr(m, dtype))) for m in (flow, torch)}) == 1
