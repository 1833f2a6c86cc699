"""Elementwise ops against NumPy, and the rules that they share."""

import math
import operator

import numpy as np
import oneflow as flow
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from samples import samples
from support import (
    COMPLEX,
    DTYPES,
    FLOATS,
    INTEGERS,
    ORDERED,
    assert_near,
    assert_same,
    layouts,
    numpy_dtype,
    random_values,
    widened,
)

NUMBERS = DTYPES[1:]
# The results of these are exact, or are rounded once.
BINARY = {
    "add": (np.add, DTYPES),
    "sub": (np.subtract, NUMBERS),
    "mul": (np.multiply, ORDERED),
    "div": (np.divide, FLOATS),
    "floor_divide": (np.floor_divide, ORDERED[1:]),
    "remainder": (np.remainder, ORDERED[1:]),
    "fmod": (np.fmod, ORDERED[1:]),
    "maximum": (np.maximum, ORDERED),
    "minimum": (np.minimum, ORDERED),
    "eq": (np.equal, DTYPES),
    "ne": (np.not_equal, DTYPES),
    "lt": (np.less, ORDERED),
    "le": (np.less_equal, ORDERED),
    "gt": (np.greater, ORDERED),
    "ge": (np.greater_equal, ORDERED),
    "bitwise_and": (np.bitwise_and, INTEGERS),
    "bitwise_or": (np.bitwise_or, INTEGERS),
    "bitwise_xor": (np.bitwise_xor, INTEGERS),
    "bitwise_left_shift": (np.left_shift, INTEGERS[1:]),
    "bitwise_right_shift": (np.right_shift, INTEGERS[1:]),
    "logical_and": (np.logical_and, DTYPES),
    "logical_or": (np.logical_or, DTYPES),
    "logical_xor": (np.logical_xor, DTYPES),
}
UNARY = {
    "neg": (np.negative, NUMBERS),
    "abs": (np.abs, ORDERED),
    "sign": (lambda x: (x > 0).astype(x.dtype) - (x < 0).astype(x.dtype), ORDERED[1:]),
    "square": (np.square, ORDERED[1:]),
    "sqrt": (np.sqrt, FLOATS),
    "reciprocal": (np.reciprocal, FLOATS),
    "relu": (lambda x: np.maximum(x, 0), ORDERED[1:]),
    "floor": (np.floor, FLOATS),
    "ceil": (np.ceil, FLOATS),
    "trunc": (np.trunc, FLOATS),
    "round": (np.round, ORDERED[1:]),
    "conj": (np.conj, NUMBERS),
    "isnan": (np.isnan, DTYPES),
    "isinf": (np.isinf, DTYPES),
    "isfinite": (np.isfinite, DTYPES),
    "bitwise_not": (np.invert, INTEGERS),
    "logical_not": (np.logical_not, DTYPES),
}


def cases(table):
    return [(op, dtype) for op, (_, dtypes) in table.items() for dtype in dtypes]


def awkward_values(dtype):
    rng = np.random.default_rng(0)
    values = random_values(rng, 12, dtype)
    if dtype in INTEGERS[1:]:
        limits = np.iinfo(dtype)
        edges = np.array([limits.min, limits.max, 0, 1, -1, 2, 3, -3, 7, limits.bits])
    elif dtype == "bool":
        edges = np.array([False, True])
    else:
        limits = flow.finfo(getattr(flow, dtype))
        edges = np.array([0, -0.0, 1, -1, 0.1, 2.5, -3.5, 6, np.inf, -np.inf, np.nan, limits.max])
    return np.concatenate([values, edges.astype(values.dtype)])


def by_numpy(function, *arrays):
    """Halves are computed as float32."""
    dtype = arrays[0].dtype
    is_half = dtype.name in ("float16", "bfloat16")
    with np.errstate(all="ignore"):
        result = np.asarray(function(*(a.astype(np.float32) if is_half else a for a in arrays)))
        return result.astype(dtype) if is_half and result.dtype != bool else result


@pytest.mark.parametrize("op, dtype", cases(BINARY))
def test_binary_ops_on_every_pair_of_awkward_values(op, dtype, device, simd_target):
    a = b = awkward_values(dtype)
    if dtype in INTEGERS and op in ("floor_divide", "remainder", "fmod"):
        b = b[b != 0]
    x, y = flow.tensor(a, device=device), flow.tensor(b, device=device)
    assert_same(getattr(flow, op)(x[:, None], y), by_numpy(BINARY[op][0], a[:, None], b))


@pytest.mark.parametrize("op, dtype", cases(UNARY))
def test_unary_ops(op, dtype, device, simd_target):
    a = np.tile(awkward_values(dtype), 5)
    assert_same(getattr(flow.tensor(a, device=device), op)(), by_numpy(UNARY[op][0], a))


@pytest.mark.parametrize("dtype", ["float32", "float64"])
@pytest.mark.parametrize("op", ["floor_divide", "remainder", "fmod"])
def test_remainders_are_exact_beside_a_whole_quotient(op, dtype, device, simd_target):
    rng = np.random.default_rng(0)
    b = rng.standard_normal(3000).astype(dtype)
    a = b * rng.integers(-(2**18), 2**18, 3000).astype(dtype)
    a = np.stack([a, np.nextafter(a, np.inf), np.nextafter(a, -np.inf)])
    result = getattr(flow, op)(flow.tensor(a, device=device), flow.tensor(b, device=device))
    assert_same(result, BINARY[op][0](a, b))


@settings(max_examples=150)
@given(
    layout=layouts(10_000, min_size=0),
    dtypes=st.tuples(*[st.sampled_from(ORDERED)] * 2),
    data=st.data(),
)
def test_any_layouts_broadcast_and_promote(layout, dtypes, data, device):
    a, x = layout.make(dtypes[0], device)
    shape = [size if data.draw(st.booleans()) else 1 for size in a.shape]
    b = random_values(np.random.default_rng(1), shape[::-1], dtypes[1]).T
    y = flow.tensor(b, device=device)
    for result in (x + y, y + x):
        dtype = numpy_dtype(str(result.dtype).split(".")[1])
        wide = np.float32 if dtype.name in FLOATS[:2] else dtype
        with np.errstate(over="ignore"):
            assert_same(result, np.asarray(a.astype(wide) + b.astype(wide)).astype(dtype))


@pytest.mark.parametrize("dtype", ["int8", "float16", "float32", "complex128"])
def test_large_operands_with_ragged_edges(dtype, device):
    rng = np.random.default_rng(0)
    shape = (517, 1031) if device == "cpu" else (67, 131)
    a, b = random_values(rng, shape, dtype), random_values(rng, shape[::-1], dtype)
    x, y = flow.tensor(a, device=device), flow.tensor(b, device=device)
    for pick in (lambda t: t.T, lambda t: t[:, 3], lambda t: t[:1].T, lambda t: t[1, 2]):
        assert_same(x - pick(y), a - pick(b))


@pytest.mark.parametrize(
    "name",
    [
        "add",
        "sub",
        "mul",
        "truediv",
        "floordiv",
        "mod",
        "pow",
        "and",
        "or",
        "xor",
        "lshift",
        "rshift",
    ],
)
def test_operators_in_every_form(name, device):
    apply, apply_in_place = getattr(operator, f"__{name}__"), getattr(operator, f"__i{name}__")
    a = np.array([1, 2, 5], np.float32 if name == "truediv" else np.int64)
    x = flow.tensor(a, device=device)
    assert_same(apply(x, x[::-1]), apply(a, a[::-1]))
    assert_same(apply(x, 3), apply(a, 3))
    assert_same(apply(7, x), apply(7, a))
    assert apply_in_place(x, 2) is x
    assert_same(x, apply(a, 2))


def test_a_zero_quotient_has_its_sign(device):
    a, b = np.array([0.0, -0.0]), np.array([[np.inf], [-np.inf]])
    quotient = flow.tensor(a, device=device) // flow.tensor(b, device=device)
    assert_same(quotient.view(flow.int64), (a // b).view(np.int64))


def test_unary_and_reflected_operators(device):
    x = flow.tensor([-2, 3], device=device)
    results = [-x, +x, abs(x), ~x, 0 < x, 3 <= x, 3 == x, 3 != x]
    assert [r.tolist() for r in results] == [
        [2, -3], [-2, 3], [2, 3], [1, -4], [False, True], [False, True], [False, True],
        [True, False],
    ]  # fmt: skip


def test_alpha_and_rounding_mode(device):
    x = flow.tensor([7, -7], device=device)
    assert (x.add(x, alpha=2).tolist(), x.sub(1, alpha=3).tolist()) == ([21, -21], [4, -10])
    quotients = [x.div(2, rounding_mode=mode).tolist() for mode in (None, "floor", "trunc")]
    assert quotients == [[3.5, -3.5], [3, -4], [3, -3]]
    for call in (lambda: x.add(x, alpha=0.5), lambda: x.div(2, rounding_mode="up")):
        with pytest.raises(RuntimeError):
            call()


def test_a_number_never_loses_its_value_to_a_narrow_dtype(device):
    x = flow.tensor([44, 200], dtype=flow.uint8, device=device)
    assert [(x == 300).tolist(), (x < 300).tolist(), (x > -1).tolist()] == [
        [False] * 2,
        [True] * 2,
        [True] * 2,
    ]
    assert ((x // 256).tolist(), (x % flow.tensor(256)).tolist()) == ([0, 0], [44, 200])
    half = flow.tensor([0.1, math.inf, 2.0**-10], dtype=flow.float16, device=device)
    assert ((half == 0.1).tolist(), (half > 1e5).tolist()) == (
        [True, False, False],
        [False, True, False],
    )
    assert (half * 2**20)[2].item() == 1024
    assert (flow.tensor(2.0**-100, device=device) * 2.0**200).item() == 2.0**100
    for call in (
        lambda: x.clamp(min=300),
        lambda: flow.where(x > 0, x, -1),
        lambda: half.masked_fill(half > 0, 1e9),
    ):
        with pytest.raises(RuntimeError, match="without overflow"):
            call()


@pytest.mark.parametrize("dtype", INTEGERS[1:])
def test_integer_powers_wrap_and_round_towards_zero(dtype, device):
    a, b = awkward_values(dtype)[:, None], np.arange(9, dtype=dtype)
    assert_same(flow.tensor(a, device=device) ** flow.tensor(b, device=device), a**b)
    x = flow.tensor([1, -1, 2, 0], device=device)
    assert (x ** flow.tensor(-3)).tolist() == [1, -1, 0, 0]
    with pytest.raises(RuntimeError, match="negative integer powers"):
        x**-1


@pytest.mark.parametrize("dtype", COMPLEX)
def test_complex_arithmetic(dtype, device):
    rng = np.random.default_rng(0)
    a, b = (random_values(rng, 50, dtype) for _ in range(2))
    x, y = flow.tensor(a, device=device), flow.tensor(b, device=device)
    a, b, eps = widened(a), widened(b), flow.finfo(x.dtype).eps
    for result, exact in (
        (x * y, a * b),
        (x / y, a / b),
        (x.abs(), abs(a)),
        (x**3, a**3),
        (x**y, a**b),
    ):
        assert_near(result, exact, 40 * eps * abs(exact))
    large = flow.tensor([3 + 4j], dtype=x.dtype, device=device) * (flow.finfo(x.dtype).max / 8)
    assert ((large / large).item(), large.abs().isfinite().item()) == (1, True)
    x.imag.zero_()
    assert_same(x.real, a.real.astype(np.finfo(dtype).dtype))
    assert_same(x, a.real.astype(dtype))


def test_clamp_where_and_masked_fill(device):
    a = np.array([-2, 0.5, 3, np.nan], np.float32)
    x = flow.tensor(a, device=device)
    assert_same(x.clamp(0, 1), a.clip(0, 1))
    assert_same(x.clamp(2, 1), a.clip(2, 1))
    assert_same(x.clamp(min=x[::-1]), np.maximum(a, a[::-1]))
    assert_same(x.clamp_max(math.nan), a * np.nan)
    assert_same(flow.where(x[:, None] > 0, x, 9), np.where(a[:, None] > 0, a, 9))
    assert_same(x.where(x > 0, -x), np.abs(a))
    assert x.masked_fill_(x.isnan(), x[0]).tolist() == [-2, 0.5, 3, -2]
    assert (x > 1).masked_fill(x < 0, 256).tolist() == [True, False, True, True]
    for call in (x.clamp, lambda: flow.where(x, x, x), lambda: x.masked_fill(x > 0, x)):
        with pytest.raises(RuntimeError):
            call()


@pytest.mark.parametrize("equal_nan", [False, True])
def test_closeness(equal_nan, device):
    a = np.array([0, 1e-9, 1, 1.000001, 1.1, np.inf, -np.inf, np.nan])
    x = flow.tensor(a, device=device)
    assert_same(
        x[:, None].isclose(x, equal_nan=equal_nan), np.isclose(a[:, None], a, equal_nan=equal_nan)
    )
    assert (x.allclose(x, equal_nan=equal_nan), x.equal(x), x[:3].equal(x[:3])) == (
        equal_nan,
        False,
        True,
    )
    assert not x[:1].equal(x[0])
    big = flow.tensor([2**62, -(2**63)], device=device)
    assert big.isclose(2**62 + 1, rtol=0).tolist() == [False, False]


def test_round_to_decimals(device):
    x = flow.tensor([1.25, 1234.5678, 1e300], dtype=flow.float64, device=device)
    assert x.round(decimals=1).tolist() == [1.2, 1234.6, 1e300]
    assert (x.round(decimals=-2).tolist(), x.round(decimals=30).tolist()) == (
        [0, 1200, 1e300],
        x.tolist(),
    )


VIEWS = [
    lambda x: x,
    lambda x: x.T,
    lambda x: x[::-1],
    lambda x: x[:, :1],
    lambda x: x[1],
    lambda x: x[0, 0],
]


@pytest.mark.parametrize("target", VIEWS[:3])
@pytest.mark.parametrize("source", VIEWS)
@pytest.mark.parametrize("op", ["add_", "copy_"])
def test_an_input_that_overlaps_the_output_counts_as_a_copy(op, target, source, device):
    a = np.arange(70.0 * 70).reshape(70, 70) + 1
    x = flow.tensor(a, device=device)
    getattr(target(x), op)(source(x))
    target(a)[...] = source(a).copy() + (target(a) if op == "add_" else 0)
    assert_same(x, a)


def test_overlap_is_seen_across_storages_and_dtypes():
    a = np.ones(5000)
    flow.from_numpy(a[1:]).add_(flow.from_numpy(a[:-1]))
    assert a.tolist() == [1] + [2] * 4999
    x = flow.arange(5000, dtype=flow.int32)
    x.copy_(x.view(flow.int16)[:5000])
    assert_same(x, np.arange(5000, dtype=np.int32).view(np.int16)[:5000].astype(np.int32))


SAMPLES = [*samples()]
IN_PLACE = sorted(
    {name for name in vars(flow.Tensor) if name.endswith("_") and not name.startswith("_")}
    - {"detach_", "requires_grad_", "resize_", "resize_as_", "set_", "squeeze_", "unsqueeze_"}
    - {"swapaxes_", "swapdims_", "t_", "transpose_"}
)


@pytest.mark.parametrize("name", IN_PLACE)
def test_every_in_place_op_refuses_memory_that_cannot_be_written(name):
    sample = next(each for each in SAMPLES if name in (each.op.name, *each.op.aliases))
    frozen, *others = sample.arrays()
    expanded = flow.tensor(frozen[:1]).expand(frozen.shape)
    frozen.flags.writeable = False
    for target in (flow.from_numpy(frozen), expanded):
        (_, *positional), keywords = sample.bind([target, *map(flow.tensor, others)])
        with pytest.raises(RuntimeError, match="cannot write"):
            getattr(target, name)(*positional, **keywords)


@pytest.mark.parametrize(
    "call, message",
    [
        (lambda x: x.add_(0.5), "can't be cast"),
        (lambda x: x.div_(2), "can't be cast"),
        (lambda x: x.sqrt_(), "can't be cast"),
        (lambda x: x.mul_(x[None]), "cannot be broadcast"),
        (lambda x: x.copy_(x[:2]), "cannot be broadcast"),
        (lambda x: x + x[:2], "must match"),
        (lambda x: x.float() & x, "not defined for float32"),
        (lambda x: x.cfloat() < x, "not defined for complex64"),
        (lambda x: x - True, "bools"),
        (lambda x: -(x > 1), "bools"),
    ],
)
def test_a_refused_call_changes_nothing(call, message, device):
    x = flow.tensor([1, 2, 3], device=device)
    with pytest.raises(RuntimeError, match=message):
        call(x)
    assert x.tolist() == [1, 2, 3]


def test_any_nonzero_byte_is_true(device):
    x = flow.tensor([0, 1, 2, 128], dtype=flow.uint8, device=device).view(flow.bool)
    for result in (x & x[1], x + x, x == x[1], ~~x, x * x, flow.where(x, x, False), x ^ False):
        assert result.view(flow.uint8).tolist() == [0, 1, 1, 1]
    assert (x.nonzero().tolist(), x.argsort(descending=True).tolist()) == (
        [[1], [2], [3]],
        [1, 2, 3, 0],
    )


@pytest.mark.parametrize("dtype", ["complex64", "complex128"])
def test_a_complex_product_is_rounded_alike_at_every_position(dtype, device, simd_target):
    rng = np.random.default_rng(0)
    for length in range(1, 40):
        a, b = (rng.standard_normal((2, length, 2)) @ [1, 1j]).astype(dtype)
        expected = a.real * b.real - a.imag * b.imag + 1j * (a.real * b.imag + a.imag * b.real)
        product = flow.tensor(a, device=device) * flow.tensor(b, device=device)
        assert_same(product, expected.astype(dtype))
